import { expect, test } from 'vitest';
import { compileRules } from '../../../lib/core/compile-rules.ts';
import { createLevel } from '../../../lib/core/level.ts';
import { resolveSettings } from '../../../lib/core/settings.ts';
import { createFlagger } from '../../../lib/service/console/flags.ts';
import { useService } from '../../support/service.ts';

const service = useService();
const range = (count, make) => Array.from({ length: count }, (_, n) => make(n));

// With no deviation anywhere, a forecast is Elo's: 1 / (1 + 10 ** (difference / 400)).
const SETTLED = {
  preset: 'paradox',
  frozenLevels: true,
  playerStart: { rating: 1500, deviation: 0 },
  levelStart: { deviation: 0 },
  desiredWinRate: 0.5,
};

async function play(game, outcomes) {
  await game.post('/outcomes', { outcomes: outcomes.map((outcome, n) => ({ id: String(n), ...outcome })) });
  await game.drained();
}

test('flags levels, and bins rated outcomes by their forecast', async () => {
  const game = await service.newGame(SETTLED, [
    { id: 'even', rating: 1500 },
    { id: 'hard', rating: 2000 },
    { id: 'easy', rating: 1000 },
    { id: 'ignored', rating: 1500 },
    { id: 'withdrawn', rating: 3000, active: false },
  ]);
  await play(game, [
    ...range(10, (n) => ({ player: `p${n}`, level: 'even', result: n < 7 ? 'win' : 'loss' })),
    ...range(10, (n) => ({ player: `p${n}`, level: 'hard', result: 'loss' })),
    ...range(10, (n) => ({ player: `p${n}`, level: 'easy', result: 'done' })),
  ]);
  const { levels, calibration, players } = await game.get('/overview');
  expect(Object.fromEntries(levels.items.map(({ id, flags }) => [id, flags]))).toEqual({
    even: [],
    hard: ['tooHard'],
    easy: ['tooEasy'],
    ignored: ['starved'],
    withdrawn: [],
  });
  expect(calibration.items).toEqual([
    { outcomes: 10, forecast: expect.closeTo(1 / (1 + 10 ** 1.25), 2), observed: 0 },
    { outcomes: 10, forecast: expect.closeTo(0.5), observed: 0.7 },
  ]);
  expect([levels.complete, players.complete, calibration.complete]).toEqual([true, true, true]);
});

test('picks say what `next` would serve, given the levels that each player has seen', async () => {
  const game = await service.newGame(SETTLED, [
    { id: 'even', rating: 1500 },
    { id: 'hard', rating: 1900 },
  ]);
  await play(game, [
    { player: 'saw even', level: 'even', result: 'skip' },
    { player: 'saw hard', level: 'hard', result: 'skip' },
  ]);
  const { picks } = await game.get('/overview');
  expect(picks.items.toSorted((a, b) => a.winProbability - b.winProbability)).toMatchObject([
    { player: 'saw even', fit: 'tooHard', winProbability: expect.closeTo(1 / 11) },
    { player: 'saw hard', fit: 'fits', winProbability: expect.closeTo(0.5) },
  ]);
  expect((await game.get('/overview', { pool: 'empty' })).picks.items).toMatchObject([
    { fit: 'nothing' },
    { fit: 'nothing' },
  ]);
});

test('judges only what is rated and matched, in every pool, and puts a wall first', async () => {
  const pools = { default: {}, tasks: {}, expert: { minRating: 3000 } };
  const game = await service.newGame({ tutorial: ['wall'], pools }, [
    ...range(20, (n) => ({ id: `t${n}`, pool: 'tasks', retireAfter: 5 })),
    { id: 'even', rating: 1300 },
    { id: 'boss', pool: 'expert', rating: 3000 },
  ]);
  await play(game, [
    ...range(12, (n) => ({ player: `p${n}`, level: 'wall', result: 'loss' })),
    ...range(12, (n) => ({ player: `p${n}`, level: 'even', result: n % 3 ? 'win' : 'loss' })),
  ]);
  const overview = await game.get('/overview');
  expect(overview.pools.map(({ pool }) => pool)).toEqual(['default', 'expert', 'tasks']);
  expect(overview.levels.items[0]).toMatchObject({ id: 'wall', flags: ['tooHard'] });
  expect(overview.levels.items.filter(({ flags }) => flags.length > 0)).toHaveLength(1);
  expect(overview.pool).toBe('default');
  expect(await game.get('/overview', { pool: 'tasks' })).toMatchObject({
    judged: false,
    picks: { items: [] },
  });
  expect((await game.get('/overview', { pool: 'expert' })).picks).toMatchObject({ items: [], locked: 12 });
});

test('names the cheats, and neither the honest nor the merely careless', async () => {
  const labels = ['sand', 'coral', 'kelp'];
  const gold = range(15, (n) => ({ id: `g${n}`, gold: labels[n % 3] }));
  const game = await service.newGame({ pools: { default: { consensus: { labels } } } }, gold);
  const volunteers = {
    honest: (n) => ({ answer: labels[n % 3] }),
    careless: (n) => ({ answer: labels[(n + Number(n > 8)) % 3] }),
    slow: (n) => ({ answer: labels[n % 3], seconds: 60 }),
    hasty: (n) => ({ answer: labels[n % 3], seconds: 0.5 }),
    lazy: () => ({ answer: 'sand' }),
    liar: (n) => ({ answer: labels[(n + 1) % 3] }),
  };
  await play(
    game,
    Object.entries(volunteers).flatMap(([player, act]) =>
      gold.map(({ id }, n) => ({ player, level: id, result: 'done', seconds: 9, ...act(n) })),
    ),
  );
  const signs = async () =>
    Object.fromEntries(
      (await game.get('/suspects')).items.map(({ id, signs }) => [id, signs.map(({ sign }) => sign)]),
    );
  expect(await signs()).toEqual({
    hasty: ['tooFast'],
    lazy: ['wrongOnGold', 'oneAnswer'],
    liar: ['wrongOnGold'],
  });
  expect((await game.all('/players', { state: 'suspect' })).map(({ id }) => id).sort()).toEqual([
    'lazy',
    'liar',
  ]);
  await game.post('/repair/ban', { player: 'liar', banned: true });
  expect(await signs()).not.toHaveProperty('liar');
});

test('a graded task is one result', () => {
  const rules = compileRules(resolveSettings({}), 1);
  const tally = { wins: 1, losses: 0, skips: 0, done: 1, graded: 1 };
  const level = { ...createLevel(rules, 'task', 0), tally };
  expect(createFlagger(rules, [], [level], 0)(level).results).toBe(1);
});

test("an empty game has a curve, and it is the game's own", async () => {
  const game = await service.newGame({ preset: 'paradox' });
  const { curve, players, picks } = await game.get('/overview');
  expect([players.items, picks.items]).toEqual([[], []]);
  expect(curve.length).toBeGreaterThan(10);
  for (const { rating, desiredWinRate } of curve) {
    expect(desiredWinRate).toBeCloseTo(1 / (1 + Math.exp(0.005 * (rating - 1900))));
  }
});

test('a large game is sampled, yet a fitting level outside the sample counts', async () => {
  const levels = range(510, (n) => ({ id: `l${n}`, rating: 2500 }));
  const game = await service.newGame({ ...SETTLED, pools: { default: {}, small: {} } }, [
    ...levels,
    ...range(6, (n) => ({ id: `s${n}`, pool: 'small' })),
  ]);
  await play(
    game,
    range(41, () => ({ player: 'ann', level: 'l0', result: 'skip' })),
  );
  const before = await game.get('/overview');
  expect(before.levels.items).toHaveLength(500);
  expect(before.levels.items.filter(({ pool }) => pool === 'small')).toHaveLength(6);
  expect([before.levels.complete, before.calibration.complete]).toEqual([false, false]);
  expect(before.picks.items).toMatchObject([{ fit: 'tooHard' }]);

  const { id } = levels.findLast((level) => !before.levels.items.some((item) => item.id === level.id));
  await game.post('/levels', { levels: [{ id, rating: 1500 }] });
  const after = await game.get('/overview', { level: id });
  expect(after.level).toMatchObject({ id, rating: 1500 });
  expect(after.picks.items).toMatchObject([{ fit: 'fits' }]);
});

test('the console page needs no key, is compressed, and allows only its own script', async () => {
  const response = await fetch(`${service.runtime.url}/console/`);
  expect(response.url).toBe(`${service.runtime.url}/console`);
  expect(response.headers.get('content-encoding')).toBe('gzip');
  expect(response.headers.get('content-security-policy')).toMatch(
    /^default-src 'none'; script-src 'sha256-[^' ]+';/,
  );
  const plain = await fetch(response.url, { headers: { 'accept-encoding': 'identity' } });
  expect(await plain.text()).toBe(await response.text());
  expect((await fetch(response.url, { method: 'POST' })).status).toBe(404);
});
