// Notices that a level is no longer what its rating says. It is Page's cumulative sum test, once in each direction:
// the log of how much likelier the latest run of outcomes would be, were the level harder, or easier.
import { nearest } from '../../arithmetic.ts';

/** The sums for harder and for easier, in hundredths. */
export type Suspicion = readonly [harder: number, easier: number];

/** The change that the test looks for, in logits. It also finds one of over half this, more slowly. */
const SHIFT = 1.25;
const ODDS = Math.exp(SHIFT);
/** A sum that starts from 0 gets this far by chance at most once in e^9, or 8,000, times. */
const ALARM = 900;
const UNIT = 100;

/**
 * Adds an outcome. `forecast` is the level's chance of beating the player, and `share` how much the attempt counts.
 * Squared, the guard's shares sum to under three attempts, which keeps any one player far short of the alarm.
 */
export function addSuspicion(
  sums: Suspicion | undefined,
  forecast: number,
  score: number,
  share: number,
): Suspicion {
  const scale = share * share * UNIT;
  const harder = score * SHIFT - Math.log(1 + forecast * (ODDS - 1));
  const easier = (1 - score) * SHIFT - Math.log(ODDS - forecast * (ODDS - 1));
  return [
    Math.max(0, (sums?.[0] ?? 0) + nearest(scale * harder)),
    Math.max(0, (sums?.[1] ?? 0) + nearest(scale * easier)),
  ];
}

/** How much harder the level has been shown to be, in logits: 0 until either sum raises the alarm. */
export function provenShift(sums: Suspicion): number {
  if (sums[0] >= ALARM) return SHIFT;
  return sums[1] >= ALARM ? -SHIFT : 0;
}
