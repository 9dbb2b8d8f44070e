import { expect, test, vi } from 'vitest';
import { levelAccuracy } from '../../../lib/analysis/simulation/accuracy.ts';
import { Simulation, simulate } from '../../../lib/analysis/simulation/simulate.ts';
import { resolveSettings } from '../../../lib/core/settings.ts';

vi.setConfig({ testTimeout: 60_000 });

const paradox = (changes = {}) => resolveSettings({ preset: 'paradox', ...changes });
const SMALL = { players: 100, poolSize: 20 };

test('measures error, spread and drift on the levels that were played', () => {
  const levels = [
    [1400, 1330, 1],
    [1600, 1730, 1],
    [2000, 1500, 0],
  ];
  const accuracy = levelAccuracy(
    levels.map(([trueRating, rating, plays]) => ({ trueRating, rating, plays })),
  );
  expect(accuracy).toEqual({
    error: Math.sqrt(10_900),
    centredError: 100,
    spread: 2,
    drift: 30,
    coverage: 2 / 3,
  });
});

test('a seed fixes the run, and other settings meet the same levels', () => {
  const first = simulate(paradox(), SMALL);
  const truth = ({ ratings }) => ratings.map(({ trueRating }) => trueRating);
  expect(simulate(paradox(), SMALL)).toEqual(first);
  expect(truth(simulate(paradox({ desiredWinRate: 0.5 }), SMALL))).toEqual(truth(first));
  expect(truth(simulate(paradox(), { ...SMALL, seed: 2 }))).not.toEqual(truth(first));
});

test('players win as often as Elo says, and more once they learn', () => {
  const winRate = (learning) => {
    const world = { players: 300, playerSpread: 0, learning, patience: 20 };
    const { winRate, assumedEngagement } = simulate(paradox(), world, [{ id: 'a', rating: 1700 }]);
    expect(assumedEngagement.completed.mean / assumedEngagement.attempted.mean).toBeCloseTo(
      winRate.actual,
      1,
    );
    return winRate.actual;
  };
  expect(winRate(0)).toBeCloseTo(1 / (1 + 10 ** 0.5), 5);
  expect(winRate(400)).toBeGreaterThan(0.4);
});

test('counts hopeless picks by forecast and by truth, and repeats', () => {
  // 1500 against 1700 is a 24% chance.
  const rates = (desiredWinRate, playerSpread) => {
    const settings = paradox({ desiredWinRate, frozenLevels: true, playerStart: { deviation: 0 } });
    return simulate(settings, { players: 200, playerSpread, learning: 0 }, [{ id: 'a', rating: 1700 }]);
  };
  const { winRate, outcomes } = rates(0.7, 0);
  expect(winRate).toMatchObject({ hopeless: 1, trulyHopeless: 1, repeats: (outcomes - 200) / outcomes });
  expect(rates(0.3, 0).winRate).toMatchObject({ hopeless: 0, trulyHopeless: 0 });
  expect(rates(0.7, 300).winRate.trulyHopeless).toBeLessThan(0.8);
});

test('players leave sooner when bored or frustrated', () => {
  const stay = (rating) =>
    simulate(paradox(), { players: 200 }, [{ id: 'a', rating }]).assumedEngagement.attempted.mean;
  expect(Math.max(stay(500), stay(2500))).toBeLessThan(0.8 * stay(1300));
});

test('frozen levels keep the error that they were seeded with', () => {
  const errorWith = (seedError) =>
    simulate(paradox({ frozenLevels: true }), { ...SMALL, seedError }).levels.error;
  expect(errorWith(0)).toBe(0);
  expect(errorWith(100)).toBeGreaterThan(60);
  expect(errorWith(100)).toBeLessThan(140);
});

test('plays tutorials first, retries lost levels and keeps to the order of time', () => {
  const records = [
    ...new Simulation(paradox({ tutorial: ['intro'] }), { ...SMALL, retry: 1, days: 0.01 }).run(),
  ];
  const last = new Map();
  for (const { outcome } of records) {
    const before = last.get(outcome.player) ?? { level: 'intro', result: 'loss' };
    expect(outcome.level === before.level).toBe(before.result === 'loss');
    last.set(outcome.player, outcome);
  }
  const times = records.map(({ receivedAt }) => receivedAt);
  expect(times).toEqual(times.toSorted((a, b) => a - b));
});
