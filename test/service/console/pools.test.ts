import { describe, expect, it } from 'vitest';
import { Table } from '../../../lib/service/platform/table.ts';
import { Census } from '../../../lib/service/play/store/census.ts';
import { resultsPerDay, withResults } from '../../../lib/service/play/store/pool-counts.ts';
import { MemoryTable } from '../../support/memory-table.ts';
import { countPools } from '../../support/pools.ts';
import { useService } from '../../support/service.ts';

const range = (count, make) => Array.from({ length: count }, (_, n) => make(n));
const HOUR = 3_600_000;

describe('through the API', () => {
  const service = useService();

  it('counts and lists the levels of each pool and state, as they retire, move and are withdrawn', async () => {
    const game = await service.newGame(
      { pools: { training: {}, tasks: {}, photos: { consensus: { labels: ['x', 'y'] } } } },
      [
        ...range(5, (n) => ({ id: `l${n}`, pool: 'training' })),
        ...range(30, (n) => ({ id: `t${n}`, pool: 'tasks', retireAfter: 2 })),
        ...range(4, (n) => ({ id: `p${n}`, pool: 'photos', gold: n === 0 ? 'x' : undefined })),
      ],
    );
    const plays = [
      ...range(3, () => ({ level: 't0' })),
      { level: 't1' },
      { level: 'l0', result: 'win' },
      { level: 'p1', answer: 'x' },
    ];
    await game.post('/outcomes', {
      outcomes: plays.map((play, n) => ({ id: '1', player: `v${n}`, result: 'done', ...play })),
    });
    await game.drained();
    await game.post('/decisions', { decisions: [{ level: 'p2', answer: 'y' }] });
    await game.post('/levels', {
      levels: [
        { id: 'l1', active: false },
        { id: 't2', pool: 'training' },
        { id: 't0', active: false },
      ],
    });

    const levels = await game.all('/levels');
    const { items } = await game.get('/pools');
    expect(items).toMatchObject(countPools(levels));
    expect(items).toMatchObject([
      { pool: 'photos', gold: 1, tasks: { unstarted: 1, open: 1, agreed: 0, disputed: 0, decided: 1 } },
      {
        pool: 'tasks',
        levels: 29,
        active: 28,
        retired: 1,
        results: 4,
        target: { wanted: 58, gathered: 3 },
        resultsToGo: 55,
      },
      { pool: 'training', levels: 6, active: 5, withdrawn: 1, results: 1 },
    ]);
    const ids = async (query) =>
      (await game.all('/levels', { ...query, limit: 7 })).map(({ id }) => id).sort();
    expect(await ids({ pool: 'tasks' })).toEqual(
      levels
        .filter(({ pool }) => pool === 'tasks')
        .map(({ id }) => id)
        .sort(),
    );
    expect(await ids({ pool: 'photos', state: 'active' })).toEqual(['p0', 'p1', 'p3']);
    expect(await ids({ state: 'retired' })).toEqual(['p2', 't0']);
    expect(await ids({ state: 'withdrawn' })).toEqual(['l1']);
  });
});

it('counts levels in every tier of the census, from reads that stay bounded', async () => {
  const memory = new MemoryTable();
  const census = Census.of(new Table(memory, 'table'));
  memory.put({ Item: { pk: { S: 'ordinals#u' }, sk: { S: 'main' }, used: { N: '1000000' } } });
  // On each side of where a tier ends.
  const ordinals = [240, 263, 264, 6143, 6144, 6145, 147_455, 147_456, 999_998, 999_999];
  await Promise.all(ordinals.map((ordinal) => census.record('u', ordinal, 35, 'a 0 1 0')));
  await Promise.all(ordinals.map((ordinal) => census.record('u', ordinal, 36, 'b 0 2 0')));
  await Promise.all(ordinals.map((ordinal) => census.record('u', ordinal, 35, 'a 0 1 0')));
  memory.meter.read = 0;
  expect([...(await census.count('u'))]).toMatchObject([['b', { levels: 10, active: 10, results: 20 }]]);
  expect(memory.meter.read).toBeLessThan(600);
});

it('gives a steady rate from the first hour, and forgets a day in the news', () => {
  let pace;
  const start = Date.UTC(2027, 0, 1);
  const run = (from, hours, perHour) => {
    for (let step = 0; step < hours * 12; step++)
      pace = withResults(pace, perHour / 12, start + from * HOUR + (step * HOUR) / 12);
    return resultsPerDay(pace, start + (from + hours) * HOUR) / 24;
  };
  expect(run(0, 1, 60) / 60).toBeCloseTo(1, 1);
  expect(run(1, 47, 60) / 60).toBeCloseTo(1, 1);
  expect(run(48, 24, 1200)).toBeGreaterThan(700);
  expect(run(72, 7 * 24, 60) / 60).toBeCloseTo(1, 1);
});
