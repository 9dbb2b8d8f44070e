import { sum } from 'd3-array';
import { createRandom, type Random } from '../../core/random.ts';
import type { TestResult } from './distributions.ts';

/**
 * The normal and chi-squared approximations need each group to expect this many values other than the commonest.
 * With fewer, one unusual player in a small arm passes for a difference. This is Cochran's rule for counts, doubled
 * because a correction for many tests looks further into the tail.
 */
export const LEAST_EXPECTED = 10;

/** `uncommon` is the share of all values that differ from the commonest. */
export const suitsApproximation = (groupSize: number, uncommon: number): boolean =>
  groupSize * uncommon >= LEAST_EXPECTED;

export const MAX_DRAWS = 49_999;
/** Stopping here leaves p with a standard error under 5% of its size. */
export const ENOUGH_HITS = 500;
/** The most steps to spend on an exact distribution, before sampling it instead. */
export const MAX_EXACT_STEPS = 1e8;
/** Values that are equal but for rounding must count as equal. */
const TOLERANCE = 1e-7;

export interface PValue {
  p: number;
  /** `sampled` is the exact test, estimated from random permutations. */
  method: 'approximate' | 'exact' | 'sampled';
  /** What the approximation gives, whether or not it holds. */
  pApproximate: number;
}

export type GroupTest = TestResult & PValue;

export const approximately = (p: number): PValue => ({ p, method: 'approximate', pApproximate: p });

export const isAsExtreme = (value: number, observed: number): boolean =>
  Math.abs(value) >= Math.abs(observed) * (1 - TOLERANCE) - TOLERANCE;

/**
 * The share of draws that lie as far from zero as `observed`. It stops early once p is plainly large, which keeps
 * it valid (Besag and Clifford's sequential test). The seed is fixed, so the same data give the same p.
 */
export function sampledP(observed: number, sampler: (random: Random) => () => number): number {
  const draw = sampler(createRandom(1));
  let hits = 0;
  for (let draws = 1; draws <= MAX_DRAWS; draws++) {
    if (isAsExtreme(draw(), observed) && ++hits === ENOUGH_HITS) return hits / draws;
  }
  return (hits + 1) / (MAX_DRAWS + 1);
}

/**
 * The chance of a count that is no likelier than `observed`: the two-sided p of R's `fisher.test` and `binom.test`.
 * `ratio` gives the chance of `count + 1` over that of `count`.
 */
export function noLikelierP(
  observed: number,
  [least, most]: [number, number],
  ratio: (count: number) => number,
): number {
  const logs = new Float64Array(most - least + 1);
  for (let at = 1; at < logs.length; at++)
    logs[at] = (logs[at - 1] as number) + Math.log(ratio(least + at - 1));
  const peak = logs.reduce((a, b) => Math.max(a, b));
  const limit = (logs[observed - least] as number) + TOLERANCE;
  return (
    sum(logs, (log) => (log <= limit ? Math.exp(log - peak) : 0)) / sum(logs, (log) => Math.exp(log - peak))
  );
}

export function greatestCommonDivisor(a: number, b: number): number {
  return b === 0 ? Math.abs(a) : greatestCommonDivisor(b, a % b);
}
