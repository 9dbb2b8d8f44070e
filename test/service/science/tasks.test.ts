import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { useService } from '../../support/service.ts';

const service = useService();

const tasks = (length, fields) =>
  Array.from({ length }, (_, index) => ({ id: `t${index}`, pool: 'science', ...fields }));
const science = { pools: { science: { policy: 'fewest-results' } } };
const done = (player, level, fields) => ({ id: level, player, level, result: 'done', ...fields });

it('serves the last task alone, then says that nothing is left, and keeps a late result', async () => {
  const game = await service.newGame(science, tasks(20, { retireAfter: 1 }));
  await game.post('/outcomes', { outcomes: tasks(19).map(({ id }) => done('p', id)) });
  await game.drained();
  expect((await game.post('/next', { player: 'q', count: 5 })).levels).toMatchObject([
    { id: 't19', pool: 'science', reason: 'fewest-results', repeat: false },
  ]);

  await game.post('/outcomes', {
    outcomes: [done('q', 't19'), done('late', 't19', { data: { answer: 3 } })],
  });
  await game.drained();
  expect(await game.post('/next', { player: 'r' })).toMatchObject({ levels: [], empty: 'nothing-left' });
  expect(await game.get('/levels', { id: 't19' })).toMatchObject({ done: 2, retired: true, rating: 1500 });
  expect(await game.all('/outcomes', { player: 'late' })).toMatchObject([
    { data: { answer: 3 }, rated: false },
  ]);
});

it('retires a task when its limit is lowered, and brings it back when the limit is lifted', async () => {
  const game = await service.newGame(science, tasks(1, { retireAfter: 4 }));
  const outcomes = [
    ...['a', 'b', 'c'].map((player) => done(player, 't0')),
    done('d', 't0', { result: 'skip' }),
  ];
  await game.post('/outcomes', { outcomes });
  await game.drained();
  const servedWith = async (retireAfter) => {
    await game.post('/levels', { levels: [{ id: 't0', retireAfter }] });
    return (await game.post('/next', { player: 'p' })).levels.length;
  };
  expect([await servedWith(4), await servedWith(3), await servedWith(null)]).toEqual([1, 0, 1]);
});

it('gives players who ask together different tasks, when each task needs one result', async () => {
  const game = await service.newGame({ ...science, seed: 1 }, tasks(100, { retireAfter: 1 }));
  const replies = await Promise.all(
    Array.from({ length: 30 }, (_, player) => game.post('/next', { player: `p${player}` })),
  );
  // Thirty independent draws from a hundred would all differ once in 130 tries.
  expect(new Set(replies.map(({ levels }) => levels[0].id)).size).toBe(30);
});

it('grades a done outcome once', async () => {
  const game = await service.newGame({ ...science, preset: 'paradox' }, tasks(1, { retireAfter: 2 }));
  await game.post('/outcomes', { outcomes: [done('p', 't0')] });
  await game.drained();
  const grade = { player: 'p', id: 't0', result: 'win' };
  const grades = [grade, { ...grade, result: 'loss' }, { ...grade, id: 'unknown' }];
  for (const _attempt of [1, 2]) {
    const { accepted, rejected } = await game.post('/grades', { grades });
    expect([accepted, ...rejected.map(({ reason }) => reason.split(':')[0])]).toEqual([1, 'conflict', 'id']);
    await game.drained();
  }
  expect((await game.get('/players', { id: 'p' })).rating).toBeCloseTo(1662.31, 2);
  expect(await game.get('/levels', { id: 't0' })).toMatchObject({
    wins: 1,
    losses: 0,
    done: 1,
    retired: false,
  });
  expect(await game.all('/outcomes', { player: 'p' })).toMatchObject([
    { result: 'done' },
    { grades: 't0', rated: true },
  ]);
});

const puzzles = `${process.env.LEVELMATCH_DATA}/lichess-puzzles.csv`;

// Needs LEVELMATCH_DATA to name a folder with 5,000 puzzles of the lichess.org open database.
it.skipIf(!existsSync(puzzles))(
  'serves real puzzles from the narrowest window, at every rating',
  { timeout: 0 },
  async () => {
    const game = await service.newGame();
    const { url, adminKey } = service.runtime;
    const options = ['--levels', '--url', url, '--key', adminKey, '--game', game.name];
    await promisify(execFile)(process.execPath, ['dist/bin/levelmatch.js', 'import', puzzles, ...options]);
    const levels = await game.all('/levels');
    expect(levels).toHaveLength(5000);

    for (let rating = 600; rating <= 2800; rating += 50) {
      for (const given of [{}, { desiredWinRate: 0.7 }]) {
        await game.put({ preset: 'paradox', playerStart: { rating }, ...given });
        const desired = given.desiredWinRate ?? 1 - 1 / (1 + Math.exp(-0.005 * (rating - 1900)));
        const steps = (level) =>
          Math.max(1, Math.ceil(Math.abs(1 / (1 + 10 ** ((level.rating - rating) / 400)) - desired) / 0.05));
        const [served] = (await game.post('/next', { player: `p${rating}` })).levels;
        expect(steps(served)).toBe(Math.min(...levels.map(steps)));
      }
    }
  },
);
