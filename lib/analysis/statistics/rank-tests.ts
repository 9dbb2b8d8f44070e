import { min, sum } from 'd3-array';
import { square } from '../../core/arithmetic.ts';
import { chiSquaredResult, NORMAL_CRITICAL, normalTwoSided } from './distributions.ts';
import type { Interval } from './intervals.ts';
import { approximately, type GroupTest, type PValue, suitsApproximation } from './p-values.ts';
import { permutationTest } from './permutation.ts';
import { type Sample, ValueWalk } from './sample.ts';

export interface KruskalResult extends GroupTest {
  /** Each sample's mean rank, counted from the middle rank. It is what the test compares. */
  meanRanks: (number | undefined)[];
}

/**
 * Kruskal and Wallis's H, corrected for ties. Its p is that of R's `kruskal.test` where that holds, and the
 * permutation test's elsewhere. Undefined unless two samples have values, and two values differ.
 */
export function kruskalWallis(samples: readonly Sample[]): KruskalResult | undefined {
  const filled = samples.filter(({ length }) => length > 0);
  const size = sum(samples, ({ length }) => length);
  // Ranks are counted from the middle one, which avoids subtracting two huge sums.
  const rankSums = samples.map(() => 0);
  let squares = 0;
  let below = 0;
  let commonest = 0;
  for (const walk = new ValueWalk(samples); walk.advance(); ) {
    const { counts, total } = walk;
    const rank = below + (total - size) / 2;
    for (let index = 0; index < counts.length; index++) {
      rankSums[index] = (rankSums[index] ?? 0) + (counts[index] ?? 0) * rank;
    }
    squares += total * square(rank);
    below += total;
    commonest = Math.max(commonest, total);
  }
  if (filled.length < 2 || squares === 0) return undefined;
  const meanRanks = samples.map(({ length }, index) =>
    length > 0 ? (rankSums[index] ?? 0) / length : undefined,
  );
  const between = sum(samples, ({ length }, index) => length * square(meanRanks[index] ?? 0));
  const test = chiSquaredResult(((size - 1) * between) / squares, filled.length - 1);
  const holds = suitsApproximation(min(filled, ({ length }) => length) ?? 0, 1 - commonest / size);
  return {
    ...test,
    ...approximately(test.p),
    ...(!holds && permutationTest(filled, test.statistic)),
    meanRanks,
  };
}

/** A sum of ranks, ready for a test. */
export interface RankStatistic {
  /** From its mean when nothing differs. */
  distance: number;
  variance: number;
  /** Whether it is close enough to normal. */
  isNormal: boolean;
}

export interface RankSumResult extends Partial<PValue> {
  /** The smaller of the two. */
  u: number;
  /** The rank-biserial correlation, positive when the first sample tends to be the higher. */
  effect: number;
  effectInterval: Interval | undefined;
}

/** The two-sided p of a rank statistic that is `distance` from its mean, with a continuity correction. */
export function rankP(distance: number, variance: number): number {
  return normalTwoSided(Math.max(0, Math.abs(distance) - 0.5) / Math.sqrt(variance));
}

/** Wilcoxon's rank sum of `a`, and the sample variance of the share of pairs in which `a` is the higher. */
export function rankSumStatistic(a: Sample, b: Sample): RankStatistic & { shareVariance: number } {
  const pairs = a.length * b.length;
  const size = a.length + b.length;
  let [belowA, belowB, u, squares, squaresA, squaresB, commonest] = [0, 0, 0, 0, 0, 0, 0];
  for (const walk = new ValueWalk([a, b]); walk.advance(); ) {
    const { counts, total } = walk;
    const inA = counts[0] ?? 0;
    const inB = total - inA;
    u += inA * (belowB + inB / 2);
    squares += total * square(belowA + belowB + (total - size) / 2);
    squaresA += inA * square(belowB + inB / 2);
    squaresB += inB * square(belowA + inA / 2);
    belowA += inA;
    belowB += inB;
    commonest = Math.max(commonest, total);
  }
  const share = u / pairs;
  return {
    distance: u - pairs / 2,
    variance: pairs > 0 ? (pairs * squares) / (size * (size - 1)) : 0,
    isNormal: suitsApproximation(Math.min(a.length, b.length), 1 - commonest / size),
    // DeLong et al. 1988.
    shareVariance:
      (squaresA / (pairs * b.length) - share ** 2) / (a.length - 1) +
      (squaresB / (pairs * a.length) - (1 - share) ** 2) / (b.length - 1),
  };
}

export function rankSumP(a: Sample, b: Sample, { distance, variance, isNormal }: RankStatistic): PValue {
  const test = approximately(rankP(distance, variance));
  return isNormal ? test : { ...test, ...permutationTest([a, b], square(distance) / variance) };
}

/**
 * Wilcoxon's rank-sum test: R's `wilcox.test(exact = FALSE)` where that holds, and the permutation test elsewhere.
 * Undefined if either sample is empty. It has no p when all values are equal.
 */
export function rankSum(a: Sample, b: Sample): RankSumResult | undefined {
  const pairs = a.length * b.length;
  if (pairs === 0) return undefined;
  const statistic = rankSumStatistic(a, b);
  const { distance, isNormal, shareVariance } = statistic;
  const effect = (2 * distance) / pairs;
  // Fisher's transformation keeps the interval inside -1..1. It is an approximation too, and fails with the test's.
  const margin = (NORMAL_CRITICAL * 2 * Math.sqrt(shareVariance)) / (1 - effect ** 2);
  const [low, high] = [Math.tanh(Math.atanh(effect) - margin), Math.tanh(Math.atanh(effect) + margin)];
  return {
    u: pairs / 2 - Math.abs(distance),
    effect,
    effectInterval: isNormal && Number.isFinite(margin) && margin > 0 ? { low, high } : undefined,
    ...(statistic.variance > 0 && rankSumP(a, b, statistic)),
  };
}
