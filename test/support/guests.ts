/** A game with a public key, and by default three levels. `door` calls with that key. */
export async function newPublicGame(
  service,
  settings = {},
  levels = [{ id: 'a' }, { id: 'b' }, { id: 'c' }],
) {
  const game = await service.newGame(settings, levels);
  const { key } = await game.post('/keys', { role: 'public' });
  const door = game.withKey(key);
  async function newGuest() {
    const session = await door.post('/guests', {});
    return { ...session, ...game.withKey(session.token) };
  }
  /** The ids in a player's log, in the order that they were rated. */
  async function logOf(player) {
    await game.drained();
    const log = await game.all('/outcomes', { player });
    return log.sort((a, b) => a.sequence - b.sequence).map(({ id }) => id);
  }
  return { game, key, door, newGuest, logOf };
}
