import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { equalShares, fitsWeights } from '../../../lib/analysis/statistics/count-tests.ts';
import { holm } from '../../../lib/analysis/statistics/holm.ts';
import { meanInterval, medianInterval, shareInterval } from '../../../lib/analysis/statistics/intervals.ts';
import { pairedT, partlyPairedRanks } from '../../../lib/analysis/statistics/paired-tests.ts';
import { kruskalWallis, rankSum } from '../../../lib/analysis/statistics/rank-tests.ts';
import { quantile, toSample } from '../../../lib/analysis/statistics/sample.ts';
import { createRandom } from '../../../lib/core/random.ts';
import reference from './reference.json';

vi.setConfig({ testTimeout: 60_000 });

/** To eight significant digits, however small the value. */
function expectDigits(actual, expected) {
  expect(actual).toHaveLength(expected.length);
  for (const [index, value] of expected.entries()) {
    expect(Math.abs(actual[index] - value)).toBeLessThanOrEqual(
      Math.max(1e-8 * Math.abs(value), value ? 0 : 1e-12),
    );
  }
}
const triple = ({ statistic, df, p, pApproximate = p }) => [statistic, df, pApproximate];
const ends = ({ low, high }) => [low, high];
const shares = (...groups) => equalShares(groups.map(([successes, trials]) => ({ successes, trials })));

describe(`as ${reference.version}`, () => {
  test.each(reference.ranks)('$name', (expected) => {
    const samples = expected.groups.map(toSample);
    expectDigits(triple(kruskalWallis(samples)), expected.kruskal);
    const ps = expected.pairs.map(([a, b, w, p]) => {
      const result = rankSum(samples[a], samples[b]);
      const pairs = samples[a].length * samples[b].length;
      expectDigits(
        [result.u, result.pApproximate, result.effect],
        [Math.min(w, pairs - w), p, (2 * w) / pairs - 1],
      );
      return result.pApproximate;
    });
    expectDigits(holm(ps), expected.holm);
    const last = samples.at(-1);
    expectDigits(
      [0.1, 0.25, 0.5, 0.75, 0.9].map((share) => quantile(last, share)),
      expected.quantiles,
    );
    if (expected.meanInterval) expectDigits(ends(meanInterval(last)), expected.meanInterval);
  });

  test('ample data keep the approximate p', () => {
    const { groups, kruskal, pairs } = reference.ranks.find(({ name }) => name === 'many ties');
    const samples = groups.map(toSample);
    expectDigits([kruskalWallis(samples).p, rankSum(samples[0], samples[1]).p], [kruskal[2], pairs[0][3]]);
    expectDigits([shares([12, 40], [25, 45]).p], [reference.twoShares[2]]);
  });

  test('paired tests', () => {
    expectDigits([partlyPairedRanks(reference.differences).pApproximate], [reference.signedRank[1]]);
    expectDigits(triple(pairedT(reference.differences)), reference.pairedT);
  });

  test('counts', () => {
    expectDigits(triple(shares([12, 40], [25, 45])), reference.twoShares);
    expectDigits(triple(shares([79, 110], [99, 130], [116, 153])), reference.threeShares);
    const counts = [
      [1000, 1],
      [2600, 2],
      [1400, 1],
      [0, 0],
    ].map(([count, weight]) => ({ count, weight }));
    expectDigits(triple(fitsWeights(counts)), reference.weights);
    expectDigits(ends(shareInterval(3, 20)), reference.wilson);
  });

  test("the median's interval", () => {
    const upTo = (length) => toSample(Array.from({ length }, (_, index) => index + 1));
    expect([6, 9, 20, 100, 5000].map((n) => medianInterval(upTo(n)).low)).toEqual(reference.medianRanks);
    expect(medianInterval(upTo(20)).high).toBe(15);
    expect(medianInterval(upTo(5))).toBeUndefined();
  });

  test.skipIf(!process.env.LEVELMATCH_DATA)('on the Cookie Cats experiment', () => {
    const text = readFileSync(join(process.env.LEVELMATCH_DATA, 'cookie-cats.csv'), 'utf8');
    const rows = text
      .trim()
      .split('\n')
      .map((line) => line.trim().split(','));
    const arms = ['gate_30', 'gate_40'].map((arm) => rows.filter((row) => row[1] === arm));
    const [a, b] = arms.map((arm) => toSample(arm.map((row) => Number(row[2]))));
    const retention = (column) =>
      shares(...arms.map((arm) => [arm.filter((row) => row[column] === '1').length, arm.length]));
    expectDigits(triple(kruskalWallis([a, b])), [3.83447233038, 1, 0.0502087927117]);
    expectDigits([rankSum(a, b).u, rankSum(a, b).p], [44_700 * 45_489 - 1_024_331_250.5, 0.0502088077204]);
    expectDigits(triple(retention(3)), [3.1591007878782, 1, 0.0755047621031]);
    expectDigits(triple(retention(4)), [9.95908679955917, 1, 0.00160057426791]);
    expectDigits(
      triple(fitsWeights(arms.map(({ length }) => ({ count: length, weight: 1 })))),
      [6.90240494960583, 1, 0.00860798781084],
    );
  });
});

test('a test that cannot be made has no result', () => {
  const [same, none] = [toSample([2, 2]), toSample([])];
  expect(kruskalWallis([same, same])).toBeUndefined();
  expect(kruskalWallis([toSample([1, 2]), none])).toBeUndefined();
  expect(rankSum(same, same)).toEqual({ u: 2, effect: 0 });
  expect(rankSum(same, none)).toBeUndefined();
  expect([partlyPairedRanks([0, 0]), pairedT([1, 1]), shares([3, 3], [4, 4])]).toEqual([
    undefined,
    undefined,
    undefined,
  ]);
  expect(holm([0.01, undefined, 0.04])).toEqual([0.02, undefined, 0.04]);
});

test('a player in an arm of no weight fails the sample ratio', () => {
  expect(
    fitsWeights([
      { count: 1, weight: 0 },
      { count: 9, weight: 1 },
    ]).p,
  ).toBe(0);
});

test('the effect is the balance of pairs won and lost', () => {
  const values = fc.array(fc.integer({ min: -3, max: 3 }), { minLength: 1 });
  const property = fc.property(values, values, (a, b) => {
    const balance = a.flatMap((x) => b.map((y) => Math.sign(x - y))).reduce((sum, sign) => sum + sign);
    expect(rankSum(toSample(a), toSample(b)).effect).toBeCloseTo(balance / (a.length * b.length), 12);
  });
  fc.assert(property, { seed: 1 });
});

test("the effect's interval holds the truth 95% of the time", () => {
  const random = createRandom(1);
  // An exponential with twice the mean is the larger two times in three.
  const draw = (length, mean) => toSample(Array.from({ length }, () => -mean * Math.log(1 - random())));
  const intervals = Array.from({ length: 2000 }, () => rankSum(draw(30, 2), draw(50, 1)).effectInterval);
  const held = intervals.filter(({ low, high }) => low < 1 / 3 && high > 1 / 3).length;
  expect(Math.abs(held / 2000 - 0.95)).toBeLessThan(0.015);
});
