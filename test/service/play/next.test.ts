import { beforeEach, describe, expect, it } from 'vitest';
import { createRandom } from '../../../lib/core/random.ts';
import { AwsError } from '../../../lib/local/runtime.ts';
import { useService } from '../../support/service.ts';

let intercept;
const service = useService({
  intercept: async (call, proceed) => {
    await intercept?.(call);
    return proceed();
  },
});
beforeEach(() => {
  intercept = undefined;
});

const catalogue = (length, rating) =>
  Array.from({ length }, (_, index) => ({ id: `l${index}`, rating: rating(index) }));

it('reflects the outcomes sent with it, though the queue has not moved', async () => {
  const game = await service.newGame(
    { preset: 'paradox' },
    catalogue(60, (index) => 900 + 30 * index),
  );
  const outcomes = [];
  const ratings = [];
  let release;
  const held = new Promise((resolve) => {
    release = resolve;
  });
  intercept = (call) => (call.function === 'rate-players' ? held : undefined);
  for (let turn = 0; turn <= 20; turn++) {
    const reply = await game.post('/next', { player: 'p', outcomes });
    expect(reply.confirmed).toEqual([]);
    ratings.push(reply.player.rating);
    if (turn < 20) outcomes.push({ id: `o${turn}`, player: 'p', level: reply.levels[0].id, result: 'win' });
  }
  expect(ratings.slice(1).every((rating, turn) => rating > ratings[turn])).toBe(true);
  expect(new Set(outcomes.map(({ level }) => level)).size).toBe(20);

  release();
  await game.drained();
  const reply = await game.post('/next', { player: 'p', outcomes });
  expect(reply.confirmed).toEqual(outcomes.map(({ id }) => id));
  expect(reply.player.rating).toBe(ratings[20]);
  expect(await game.get('/players', { id: 'p' })).toMatchObject({ wins: 20 });
});

it("rejects a conflicting outcome and another player's", async () => {
  const game = await service.newGame({}, [{ id: 'a' }]);
  await game.post('/next', { player: 'p', outcomes: [{ id: '1', level: 'a', result: 'win' }] });
  await game.drained();
  const outcomes = [
    { id: '1', player: 'p', level: 'a', result: 'loss' },
    { id: '2', player: 'q', level: 'a', result: 'loss' },
  ];
  const { rejected, confirmed } = await game.post('/next', { player: 'p', outcomes });
  expect(confirmed).toEqual([]);
  expect(rejected.map(({ reason }) => reason.split(':')[0])).toEqual(['conflict', 'player']);
});

it('answers 503, and rejects nothing, when the queue cannot be reached', async () => {
  const game = await service.newGame({}, [{ id: 'a' }]);
  intercept = ({ service: name }) => {
    if (name === 'sqs') throw new AwsError('InternalError', 'down', 500);
  };
  const outcomes = [{ id: '1', player: 'p', level: 'a', result: 'win' }];
  expect((await game.call('POST', '/next', { player: 'p', outcomes })).status).toBe(503);
  expect((await game.call('POST', '/outcomes', { outcomes })).status).toBe(503);
});

it('skips a level that another device has reported, and counts both plays', async () => {
  const game = await service.newGame(
    { preset: 'paradox' },
    catalogue(8, () => 1200),
  );
  const [{ id: level }] = (await game.post('/next', { player: 'p', count: 5 })).levels;
  await game.post('/outcomes', { outcomes: [{ id: 'b1', player: 'p', level, result: 'win' }] });
  await game.drained();
  const { levels } = await game.post('/next', {
    player: 'p',
    count: 8,
    outcomes: [{ id: 'a1', level, result: 'win' }],
  });
  expect(levels.map(({ id }) => id)).toHaveLength(7);
  expect(levels.map(({ id }) => id)).not.toContain(level);
  await game.drained();
  expect(await game.get('/levels', { id: level })).toMatchObject({ wins: 2 });
});

describe('in a pool too large to read whole', () => {
  it('serves from the narrowest window that holds a level', async () => {
    const random = createRandom(3);
    const levels = catalogue(450, (index) => (index % 3 ? 1900 : 1000) + 150 * random());
    const game = await service.newGame({ preset: 'paradox' }, levels);
    for (const rating of [300, 1200, 1500, 1750, 1900, 2100, 3000]) {
      await game.put({ preset: 'paradox', playerStart: { rating } });
      const reply = await game.post('/next', { player: `p${rating}` });
      const desired = 1 - 1 / (1 + Math.exp(-0.005 * (rating - 1900)));
      const steps = (level) =>
        Math.ceil(Math.abs(1 / (1 + 10 ** ((level.rating - rating) / 400)) - desired) / 0.05);
      expect(steps(reply.levels[0])).toBe(Math.min(...levels.map(steps)));
      expect(reply.window).toBeCloseTo(0.05 * steps(reply.levels[0]), 9);
    }
  });

  it('spreads players over equal levels, and repeats none before all 1,400 are seen', {
    timeout: 180_000,
  }, async () => {
    const game = await service.newGame(
      { preset: 'paradox' },
      catalogue(1400, () => 1500),
    );
    const picks = await Promise.all(
      Array.from({ length: 60 }, (_, player) => game.post('/next', { player: `q${player}` })),
    );
    // Sixty fair draws from 1,400 repeat 1.3 times on average; from the bucket's first pages alone, 17 times.
    expect(new Set(picks.map(({ levels }) => levels[0].id)).size).toBeGreaterThan(52);

    const seen = new Set();
    let outcomes = [];
    for (let round = 0; round < 14; round++) {
      const { levels } = await game.post('/next', { player: 'p', count: 100, outcomes });
      for (const { id } of levels) seen.add(id);
      outcomes = levels.map(({ id }) => ({ id, level: id, result: 'skip' }));
      await game.drained();
    }
    expect(seen.size).toBe(1400);
    expect((await game.post('/next', { player: 'p', outcomes })).levels).toHaveLength(1);
  });
});
