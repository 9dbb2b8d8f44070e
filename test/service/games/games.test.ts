import { DynamoDBClient, ScanCommand } from '@aws-sdk/client-dynamodb';
import { expect, it, vi } from 'vitest';
import { useService } from '../../support/service.ts';

let skew = 0;
const service = useService({ now: () => Date.now() + skew });

const outcome = (id, player, level) => ({ id: String(id), player, level, result: 'win' });

async function scan() {
  const { aws } = service.runtime;
  return (await new DynamoDBClient(aws).send(new ScanCommand({ TableName: aws.table }))).Items;
}

it('deletes a game at once, and purges its items later', async () => {
  const game = await service.newGame({}, [{ id: 'a', data: 1 }]);
  const { key } = await game.post('/keys', { role: 'server' });
  await game.post('/outcomes', {
    outcomes: [outcome(1, 'p', 'a'), outcome(2, 'p', 'b'), outcome(1, 'q', 'a')],
  });
  await game.drained();

  expect((await game.call('DELETE', '')).status).toBe(204);
  expect((await game.call('GET', '')).status).toBe(404);
  await game.put({});
  expect(await game.all('/players')).toEqual([]);
  expect((await game.withKey(key).call('GET', '')).status).toBe(401);

  skew += 121_000;
  await game.post('/outcomes', { outcomes: [outcome(1, 'new', 'new')] });
  // What is left: the mark of the deletion, and the new game with its one outcome.
  const expected = [
    'census',
    'level',
    'levelEdit',
    'migration',
    'ordinals',
    'outcome',
    'player',
    'settings',
    'settings',
  ];
  await vi.waitFor(
    async () =>
      expect(
        (await scan())
          .map(({ type }) => type.S)
          .filter((type) => type !== 'terms')
          .sort(),
      ).toEqual(expected),
    { timeout: 20_000 },
  );
});

it('numbers its settings, and takes back what it gave', async () => {
  const game = await service.newGame({ preset: 'paradox' });
  const first = await game.get('');
  expect(first).toMatchObject({ preset: 'paradox', window: 0.05, version: 1 });
  expect(await game.put(first)).toEqual(first);
  expect(await game.put({ ...first, desiredWinRate: 0 })).toMatchObject({ desiredWinRate: 0, version: 2 });
  await game.post('/outcomes', { outcomes: [outcome(1, 'p', 'a')] });
  await game.drained();
  expect(await game.all('/outcomes', { player: 'p' })).toMatchObject([
    { settings: 2, key: 'admin', sequence: 1 },
  ]);
});

it('pages through players, levels and a log without gaps or repeats', async () => {
  const game = await service.newGame();
  const names = Array.from({ length: 23 }, (_, index) => `n${index}`).sort();
  await game.post('/outcomes', {
    outcomes: names.flatMap((name) => [outcome(name, 'n0', name), outcome('x', name, name)]),
  });
  await game.drained();
  for (const limit of [1, 5, 23, 500]) {
    const ids = async (path, query) => (await game.all(path, { ...query, limit })).map(({ id }) => id).sort();
    expect(await ids('/players')).toEqual(names);
    expect(await ids('/levels')).toEqual(names);
    expect(await ids('/outcomes', { player: 'n0' })).toEqual([...names, 'x']);
  }
});

it('keeps a learned rating and omitted fields through a catalogue edit', async () => {
  const levels = [{ id: 'a', rating: 1700, skills: ['fold'], data: { size: 3 } }];
  const game = await service.newGame({}, levels);
  await game.post('/outcomes', { outcomes: [outcome(1, 'p', 'a')] });
  await game.drained();
  const learned = await game.get('/levels', { id: 'a' });
  expect(learned.rating).toBeLessThan(1700);

  expect(await game.post('/levels', { levels })).toEqual({ added: 0, edited: 0, unchanged: 1 });
  expect(await game.post('/levels', { levels: [{ id: 'a', active: false }] })).toMatchObject({ edited: 1 });
  expect(await game.get('/levels', { id: 'a' })).toEqual({ ...learned, active: false });
  expect((await game.post('/next', { player: 'q' })).levels).toEqual([]);
});

it("names a player nowhere outside the player's own partition", async () => {
  const game = await service.newGame();
  await game.post('/outcomes', { outcomes: [outcome('from-secret-name', 'secret-name', 'a')] });
  await game.drained();
  const naming = (await scan()).filter((item) => JSON.stringify(item).includes('secret-name'));
  expect(naming.map(({ type }) => type.S).sort()).toEqual(['outcome', 'player']);
  expect(new Set(naming.map(({ pk }) => pk.S)).size).toBe(1);
});
