import { deviation, mean } from 'd3-array';
import { type TestResult, tTwoSided } from './distributions.ts';
import { rankP } from './rank-tests.ts';
import { toSample, ValueWalk } from './sample.ts';

/** Student's test of the differences within pairs. Undefined unless they vary. */
export function pairedT(differences: readonly number[]): TestResult | undefined {
  const spread = deviation(differences);
  if (!spread) return undefined;
  const statistic = ((mean(differences) ?? 0) * Math.sqrt(differences.length)) / spread;
  const df = differences.length - 1;
  return { statistic, df, p: tTwoSided(statistic, df) };
}

/**
 * Wilcoxon's signed-rank test of the differences within pairs, as R's `wilcox.test(exact = FALSE)`.
 * Zeros are left out, and it is undefined when there is nothing else. `v` sums the ranks of the rises.
 */
export function signedRank(differences: readonly number[]): { v: number; p: number } | undefined {
  const rises = toSample(differences.filter((value) => value > 0));
  const falls = toSample(differences.filter((value) => value < 0).map(Math.abs));
  let [below, v, variance] = [0, 0, 0];
  for (const walk = new ValueWalk([rises, falls]); walk.advance(); ) {
    const { counts, total } = walk;
    const rank = below + (total + 1) / 2;
    v += (counts[0] ?? 0) * rank;
    variance += (total * rank ** 2) / 4;
    below += total;
  }
  const p = rankP(v - (below * (below + 1)) / 4, variance);
  return p === undefined ? undefined : { v, p };
}
