import fc from 'fast-check';
import { expect, test } from 'vitest';
import { equalShares, fitsWeights } from '../../../lib/analysis/statistics/count-tests.ts';
import { partlyPairedRanks } from '../../../lib/analysis/statistics/paired-tests.ts';
import { kruskalWallis, rankSum } from '../../../lib/analysis/statistics/rank-tests.ts';
import { toSample } from '../../../lib/analysis/statistics/sample.ts';
import reference from './exact.json';

function expectExact({ p, method }, expected) {
  expect(method).toBe('exact');
  expect(p / expected).toBeCloseTo(1, 7);
}

/** Within three of its standard errors. */
function expectSampled({ p, method }, expected) {
  expect(method).toBe('sampled');
  expect(Math.abs(p / expected - 1)).toBeLessThan(0.135);
}

const shares = (...groups) => equalShares(groups.map(([successes, trials]) => ({ successes, trials })));

test.each(reference.enumerated)('two small groups get the exact p of $p', ({ groups, p }) => {
  const [a, b] = groups.map(toSample);
  for (const result of [kruskalWallis([a, b]), rankSum(a, b), rankSum(b, a)]) expectExact(result, p);
  expect(rankSum(a, b).effectInterval).toBeUndefined();
});

test.each(reference.shuffled)('three groups get the permutation p of $p', ({ groups, p }) => {
  expectSampled(kruskalWallis(groups.map(toSample)), p);
});

test.each(reference.fisher)("the shares $shares get Fisher's p", ({ shares: [a, m, b, n], p }) => {
  expectExact(shares([a, m], [b, n]), p);
  expectExact(shares([n - b, n], [m - a, m]), p);
});

test('three sparse shares get the permutation p', () => {
  expectSampled(shares([2, 10], [3, 200], [1, 100]), reference.threeShares);
});

test('two players in an arm of one in a hundred raise no alarm', () => {
  const counts = [
    { count: 2, weight: 1 },
    { count: 18, weight: 99 },
  ];
  expectExact(fitsWeights(counts), reference.binomial);
});

test.each(reference.signed)('the differences $differences get the exact p', ({ differences, p }) => {
  expectExact(partlyPairedRanks(differences), p);
});

test('pairs and unpaired players are tested together', () => {
  const { differences, groups, p } = reference.partly;
  expectSampled(partlyPairedRanks(differences, ...groups.map(toSample)), p);
});

test('of all the ways to split any few values, at most a share p get a p that small', () => {
  const values = fc.array(fc.integer({ min: 0, max: 4 }), { minLength: 4, maxLength: 9 });
  const property = fc.property(values, fc.integer({ min: 1, max: 3 }), (all, size) => {
    const splits = Array.from({ length: 2 ** all.length }, (_, mask) =>
      [1, 0].map((side) => toSample(all.filter((_, at) => ((mask >> at) & 1) === side))),
    ).filter(([a]) => a.length === size);
    const ps = splits.map((samples) => kruskalWallis(samples)?.p ?? 1);
    for (const p of ps) expect(ps.filter((other) => other <= p + 1e-9).length / ps.length).toBeCloseTo(p, 9);
  });
  fc.assert(property, { seed: 1, numRuns: 40 });
});
