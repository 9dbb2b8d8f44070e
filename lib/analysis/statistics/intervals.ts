import { deviation, mean } from 'd3-array';
import { CONFIDENCE, NORMAL_CRITICAL, tCritical } from './distributions.ts';
import type { Sample } from './sample.ts';
import { wilsonBound } from './wilson.ts';

/** A 95% confidence interval. */
export interface Interval {
  low: number;
  high: number;
}

/** Student's. It takes two values that differ. */
export function meanInterval(values: Float64Array | readonly number[]): Interval | undefined {
  const [centre, spread] = [mean(values), deviation(values)];
  if (centre === undefined || !spread) return undefined;
  const margin = (tCritical(values.length - 1) * spread) / Math.sqrt(values.length);
  return { low: centre - margin, high: centre + margin };
}

/** The sign test's, which holds for any distribution. It takes six values. */
export function medianInterval(sample: Sample): Interval | undefined {
  const { length } = sample;
  // The binomial terms are kept as logarithms, since 2^-length underflows.
  let logTerm = -length * Math.LN2;
  let rank = 0;
  for (let tail = Math.exp(logTerm); tail <= (1 - CONFIDENCE) / 2; tail += Math.exp(logTerm)) {
    rank++;
    logTerm += Math.log((length - rank + 1) / rank);
  }
  const [low, high] = [sample[rank - 1], sample[length - rank]];
  return low === undefined || high === undefined ? undefined : { low, high };
}

/** Wilson's. */
export function shareInterval(successes: number, trials: number): Interval | undefined {
  if (trials === 0) return undefined;
  return {
    low: successes === 0 ? 0 : wilsonBound(successes, trials, -NORMAL_CRITICAL),
    high: successes === trials ? 1 : wilsonBound(successes, trials, NORMAL_CRITICAL),
  };
}
