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
  const game = await service.newGame(SETTLED, levels);
  await play(
    game,
    range(41, () => ({ player: 'ann', level: 'l0', result: 'skip' })),
  );
  const before = await game.get('/overview');
  expect(before.levels.items).toHaveLength(500);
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
