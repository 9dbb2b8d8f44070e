import { deviation, mean, sum } from 'd3-array';
import { square } from '../../core/arithmetic.ts';
import { type TestResult, tTwoSided } from './distributions.ts';
import {
  approximately,
  greatestCommonDivisor,
  isAsExtreme,
  LEAST_EXPECTED,
  MAX_EXACT_STEPS,
  type PValue,
  sampledP,
} from './p-values.ts';
import { createDealer, poolRanks } from './permutation.ts';
import { type RankStatistic, rankP, rankSumP, rankSumStatistic } from './rank-tests.ts';
import { type Sample, toSample, ValueWalk } from './sample.ts';

const NOBODY = toSample([]);

/** Student's test of the differences within pairs. Undefined unless they vary. */
export function pairedT(differences: readonly number[]): TestResult | undefined {
  const spread = deviation(differences);
  if (!spread) return undefined;
  const statistic = ((mean(differences) ?? 0) * Math.sqrt(differences.length)) / spread;
  const df = differences.length - 1;
  return { statistic, df, p: tTwoSided(statistic, df) };
}

/** The sum of the ranks of the rises, among the differences that are not zero. */
function signedRankStatistic(differences: readonly number[]): RankStatistic & { ranks: number[] } {
  const rises = toSample(differences.filter((value) => value > 0));
  const falls = toSample(differences.filter((value) => value < 0).map(Math.abs));
  const ranks: number[] = [];
  let [distance, commonest] = [0, 0];
  for (const walk = new ValueWalk([rises, falls]); walk.advance(); ) {
    const { counts, total } = walk;
    const rank = ranks.length + (total + 1) / 2;
    distance += ((counts[0] ?? 0) - total / 2) * rank;
    commonest = Math.max(commonest, total);
    for (let tie = 0; tie < total; tie++) ranks.push(rank);
  }
  const isNormal = ranks.length - commonest >= LEAST_EXPECTED;
  return { ranks, distance, variance: sum(ranks, square) / 4, isNormal };
}

/** Follows the chance of each sum, as each difference rises or falls on the toss of a coin. */
function exactSignedRankP(ranks: readonly number[], distance: number): number | undefined {
  const unit = ranks.reduce((divisor, rank) => greatestCommonDivisor(divisor, 2 * rank), 0) / 2;
  const most = sum(ranks) / unit;
  if (ranks.length * most > MAX_EXACT_STEPS) return undefined;
  const chances = new Float64Array(most + 1).fill(1, 0, 1);
  for (const rank of ranks) {
    for (let total = most, step = rank / unit; total >= 0; total--)
      chances[total] =
        ((chances[total] as number) + (total < step ? 0 : (chances[total - step] as number))) / 2;
  }
  return Math.min(
    1,
    sum(chances, (chance, total) => (isAsExtreme((total - most / 2) * unit, distance) ? chance : 0)),
  );
}

/**
 * Compares two conditions where some people met both, giving `differences`, and others met only `a` or only `b`.
 * The statistic is Wilcoxon's signed-rank sum of the former plus his rank sum of the latter. The two are independent,
 * and with either kind of people alone it is that kind's own test. Undefined when nothing differs.
 */
export function partlyPairedRanks(
  differences: readonly number[],
  a: Sample = NOBODY,
  b: Sample = NOBODY,
): PValue | undefined {
  const [paired, unpaired] = [signedRankStatistic(differences), rankSumStatistic(a, b)];
  if (paired.variance === 0) return unpaired.variance > 0 ? rankSumP(a, b, unpaired) : undefined;
  const distance = paired.distance + unpaired.distance;
  const test = approximately(rankP(distance, paired.variance + unpaired.variance));
  if ((paired.variance > unpaired.variance ? paired : unpaired).isNormal) return test;
  const exact = unpaired.variance === 0 ? exactSignedRankP(paired.ranks, distance) : undefined;
  if (exact !== undefined) return { ...test, p: exact, method: 'exact' };
  const p = sampledP(distance, (random) => {
    const deal = unpaired.variance > 0 ? createDealer(poolRanks([a, b]), random) : undefined;
    return () => sum(paired.ranks, (rank) => (random() < 0.5 ? rank : -rank)) / 2 + (deal?.()[0] ?? 0);
  });
  return { ...test, p, method: 'sampled' };
}
