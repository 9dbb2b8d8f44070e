import { expect, test } from 'vitest';
import { findingsOf } from '../../../lib/analysis/report/findings.ts';
import { analyseStudy } from '../../../lib/analysis/report/study.ts';
import { kruskalWallis } from '../../../lib/analysis/statistics/rank-tests.ts';
import { toSample } from '../../../lib/analysis/statistics/sample.ts';
import { createRandom } from '../../../lib/core/random.ts';
import { resolveSettings } from '../../../lib/core/settings.ts';

const EXPERIMENTS = 400;
const settings = resolveSettings({ preset: 'paradox' });

/** Four identical arms, one after another in the file: the order that would most mislead a replay. */
function experiment(seed) {
  const random = createRandom(seed);
  const outcomes = [];
  for (let player = 0; player < 80; player++) {
    const [strength, arm] = [random(), `arm ${Math.floor(player / 20)}`];
    let time = 0;
    do {
      const level = Math.floor(random() * 10);
      const result = random() < 0.5 + (strength - level / 10) / 2 ? 'win' : 'loss';
      time += random() < 0.25 ? 36_000_000 : 60_000;
      outcomes.push({
        player: `${player}`,
        level: `${level}`,
        result,
        time,
        seconds: Math.ceil(random() * 90),
        arm,
      });
    } while (random() < 0.75);
  }
  return { outcomes: [outcomes] };
}

test('about 5% of experiments with identical arms come out significant', { timeout: 180_000 }, async () => {
  const alarms = new Map();
  const note = (name, isAlarm) => alarms.set(name, (alarms.get(name) ?? 0) + Number(isAlarm));
  for (let seed = 0; seed < EXPERIMENTS; seed++) {
    const study = await analyseStudy(experiment(seed), {}, { settings });
    for (const { name, test } of [...study.measures, ...study.rates]) note(name, test?.p < 0.05);
    note('headline', findingsOf(study).significant.length > 0);
  }
  // Three standard errors either side of 20.
  for (const name of [
    'seconds',
    'attempted',
    'completed',
    'highestCompleted',
    'peakRating',
    'visits',
    'returned',
  ]) {
    expect(alarms.get(name), name).toBeGreaterThanOrEqual(7);
    expect(alarms.get(name), name).toBeLessThanOrEqual(33);
  }
  // Holm's correction errs on the safe side when measures are correlated.
  expect(alarms.get('headline')).toBeGreaterThan(3);
  expect(alarms.get('headline')).toBeLessThanOrEqual(26);
});

test.each([[[10, 300]], [[2, 100]]])(
  'rare returns hold each level of significance in arms of %j',
  (sizes) => {
    const random = createRandom(1);
    const visits = () => (random() < 0.01 ? 2 + Math.floor(random() * 3) : 1);
    const ps = Array.from(
      { length: 2000 },
      () => kruskalWallis(sizes.map((length) => toSample(Array.from({ length }, visits))))?.p ?? 1,
    );
    // The opening's correction looks as far into the tail as the second.
    expect(ps.filter((p) => p < 0.05).length).toBeLessThanOrEqual(100);
    expect(ps.filter((p) => p < 0.005).length).toBeLessThanOrEqual(15);
  },
);
