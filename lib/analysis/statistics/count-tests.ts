import { min, sum } from 'd3-array';
import { chiSquaredResult } from './distributions.ts';
import { approximately, type GroupTest, noLikelierP, suitsApproximation } from './p-values.ts';
import { permutationTest } from './permutation.ts';
import type { Sample } from './sample.ts';

export interface Share {
  successes: number;
  trials: number;
}

function fisherP(a: Share, b: Share): number {
  const successes = a.successes + b.successes;
  return noLikelierP(
    a.successes,
    [Math.max(0, successes - b.trials), Math.min(a.trials, successes)],
    (count) =>
      ((successes - count) * (a.trials - count)) / ((count + 1) * (b.trials - successes + count + 1)),
  );
}

/**
 * Pearson's test that groups have the same share, as R's `chisq.test`: with Yates's correction for two groups.
 * Where that does not hold, p is Fisher's for two groups, and the permutation test's for more.
 * Undefined unless there are two groups, a success and a failure.
 */
export function equalShares(all: readonly Share[]): GroupTest | undefined {
  const groups = all.filter(({ trials }) => trials > 0);
  const size = sum(groups, ({ trials }) => trials);
  const share = sum(groups, ({ successes }) => successes) / size;
  const [a, b, other] = groups;
  if (!a || !b || share === 0 || share === 1) return undefined;
  const correction = other ? 0 : 0.5;
  const statistic = sum(
    groups,
    ({ successes, trials }) =>
      Math.max(0, Math.abs(successes - trials * share) - correction) ** 2 / (trials * share * (1 - share)),
  );
  const chiSquared = chiSquaredResult(statistic, groups.length - 1);
  const test = { ...chiSquared, ...approximately(chiSquared.p) };
  if (suitsApproximation(min(groups, ({ trials }) => trials) ?? 0, Math.min(share, 1 - share))) return test;
  if (!other) return { ...test, p: fisherP(a, b), method: 'exact' };
  // On zeros and ones, Kruskal and Wallis's H is Pearson's statistic times (n − 1)/n.
  const samples = groups.map(
    ({ successes, trials }) => new Float64Array(trials).fill(1, trials - successes) as Sample,
  );
  return { ...test, ...permutationTest(samples, (statistic * (size - 1)) / size) };
}

function binomialP(count: number, trials: number, chance: number): number {
  if (chance === 0 || chance === 1) return Number(count === trials * chance);
  return noLikelierP(count, [0, trials], (at) => ((trials - at) * chance) / ((at + 1) * (1 - chance)));
}

/**
 * Pearson's test that counts follow their weights. Where it does not hold, p is the least of each group's binomial
 * test, with Bonferroni's correction for three groups or more. Undefined unless there are two groups and a count.
 */
export function fitsWeights(all: readonly { count: number; weight: number }[]): GroupTest | undefined {
  const groups = all.filter(({ count, weight }) => count > 0 || weight > 0);
  const [size, weights] = [sum(groups, ({ count }) => count), sum(groups, ({ weight }) => weight)];
  if (groups.length < 2 || size === 0) return undefined;
  const parts = groups.map(({ count, weight }) => ({ count, chance: weight > 0 ? weight / weights : 0 }));
  const statistic = sum(parts, ({ count, chance }) => (count - chance * size) ** 2 / (chance * size));
  const chiSquared = chiSquaredResult(statistic, groups.length - 1);
  const test = { ...chiSquared, ...approximately(chiSquared.p) };
  if (parts.every(({ chance }) => suitsApproximation(size, chance))) return test;
  const least = min(parts, ({ count, chance }) => binomialP(count, size, chance)) ?? 1;
  return { ...test, p: Math.min(1, least * (groups.length > 2 ? groups.length : 1)), method: 'exact' };
}
