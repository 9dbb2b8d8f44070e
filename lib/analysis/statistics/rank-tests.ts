import { sum } from 'd3-array';
import { square } from '../../core/arithmetic.ts';
import { chiSquaredResult, NORMAL_CRITICAL, normalTwoSided, type TestResult } from './distributions.ts';
import type { Interval } from './intervals.ts';
import { type Sample, ValueWalk } from './sample.ts';

/**
 * Kruskal and Wallis's H, corrected for ties, as R's `kruskal.test`. Empty samples are left out.
 * Undefined unless there are two samples and two distinct values.
 */
export function kruskalWallis(all: readonly Sample[]): TestResult | undefined {
  const samples = all.filter(({ length }) => length > 0);
  const size = sum(samples, ({ length }) => length);
  // Ranks are counted from the middle one, which avoids subtracting two huge sums.
  const rankSums = samples.map(() => 0);
  let squares = 0;
  let below = 0;
  for (const walk = new ValueWalk(samples); walk.advance(); ) {
    const { counts, total } = walk;
    const rank = below + (total - size) / 2;
    for (let index = 0; index < counts.length; index++) {
      rankSums[index] = (rankSums[index] ?? 0) + (counts[index] ?? 0) * rank;
    }
    squares += total * square(rank);
    below += total;
  }
  if (samples.length < 2 || squares === 0) return undefined;
  const between = sum(samples, ({ length }, index) => (rankSums[index] ?? 0) ** 2 / length);
  return chiSquaredResult(((size - 1) * between) / squares, samples.length - 1);
}

export interface RankSumResult {
  /** The smaller of the two. */
  u: number;
  /** Undefined when all values are equal. */
  p: number | undefined;
  /** The rank-biserial correlation, positive when the first sample tends to be the higher. */
  effect: number;
  effectInterval: Interval | undefined;
}

/** The two-sided p of a rank statistic that is `distance` from its mean, with a continuity correction. */
export function rankP(distance: number, variance: number): number | undefined {
  return variance > 0
    ? normalTwoSided(Math.max(0, Math.abs(distance) - 0.5) / Math.sqrt(variance))
    : undefined;
}

/** Wilcoxon's rank-sum test, as R's `wilcox.test(exact = FALSE)`. Undefined if either sample is empty. */
export function rankSum(a: Sample, b: Sample): RankSumResult | undefined {
  const pairs = a.length * b.length;
  if (pairs === 0) return undefined;
  const size = a.length + b.length;
  let [belowA, belowB, u, squares, squaresA, squaresB] = [0, 0, 0, 0, 0, 0];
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
  }

  const share = u / pairs;
  const effect = 2 * share - 1;
  // DeLong et al. 1988. Fisher's transformation keeps the interval inside -1..1.
  const variance =
    (squaresA / (pairs * b.length) - share ** 2) / (a.length - 1) +
    (squaresB / (pairs * a.length) - (1 - share) ** 2) / (b.length - 1);
  const margin = (NORMAL_CRITICAL * 2 * Math.sqrt(variance)) / (1 - effect ** 2);
  const [low, high] = [Math.tanh(Math.atanh(effect) - margin), Math.tanh(Math.atanh(effect) + margin)];
  return {
    u: Math.min(u, pairs - u),
    p: rankP(u - pairs / 2, (pairs * squares) / (size * (size - 1))),
    effect,
    effectInterval: Number.isFinite(margin) && margin > 0 ? { low, high } : undefined,
  };
}
