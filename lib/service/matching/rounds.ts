import { retry } from '../platform/retry.ts';
import type { Lobby } from './lobby.ts';
import { type Registration, type Round, RoundStore } from './store.ts';

type Given = Omit<Registration, 'registeredAt'>;

function objectionTo({ platform, capacity, closed }: Given, stored: Round): string | undefined {
  if (platform !== stored.platform) return 'platform: a round cannot change its platform';
  if (closed) return undefined;
  if (stored.closed) return 'id: this round is closed, and the next one needs an id of its own';
  return capacity < stored.lineup.size
    ? `capacity: ${stored.lineup.size} players are already seated`
    : undefined;
}

/** Adds, edits or closes a round. Gives the round, or why not. */
export async function registerRound(lobby: Lobby, given: Given): Promise<Round | string> {
  const round = await retry('registering a round', async () => {
    const stored = await lobby.round(lobby.hash(given.id));
    const edited = { ...stored, ...given, registeredAt: Date.now(), writes: stored?.writes ?? 0 };
    if (stored && given.closed) edited.capacity = stored.capacity;
    return (
      (stored && objectionTo(given, stored)) ??
      RoundStore.of(lobby.table).write(lobby.game.uid, edited, stored?.seats() ?? [])
    );
  });
  if (typeof round !== 'string' && round.closed)
    await leaveRound(
      lobby,
      round,
      round.seats().map(({ player }) => player),
    );
  return round;
}

/** Frees the seats that these players have in this round, and touches no other. */
export async function leaveRound(lobby: Lobby, { hash }: Round, players: readonly string[]): Promise<void> {
  await lobby.withdraw(
    Array.from(new Set(players), (player) => lobby.hash(player)),
    ({ isSeated, round }) => isSeated && round?.hash === hash,
  );
}
