// Anyone can make a crowd of guests, so strangers who all report the same result are not believed for long.
// Honest players do not agree like that: even on a level that has turned 400 points harder, one now and then wins.
import { nearest } from '../../arithmetic.ts';

/**
 * Minus the log of the chance of the strangers' unbroken run of results, in hundredths, even had the level changed
 * that much in its favour. It is negative for a run of the level's defeats.
 */
export type Run = number;

/** A player with fewer results than this has no record to be judged by. */
export const STRANGER_ATTEMPTS = 5;
/** What 400 points do to a newcomer's odds. */
const ODDS = Math.exp(2);
/** It is reached well before the test for a change would raise its alarm. */
const TOO_UNANIMOUS = 150;
/** Not nothing, so that a level that only newcomers play is followed in the end. */
const GANG_SHARE = 0.1;
const UNIT = 100;
/** Partial credit this far from both a win and a loss breaks a run. */
const PARTIAL = 0.1;

/** Adds a stranger's outcome. `forecast` is the level's chance of beating them, and `score` whether it did. */
export function extendRun(run: Run, forecast: number, score: number): Run {
  if (score > PARTIAL && score < 1 - PARTIAL) return 0;
  const side = score > 0.5 ? 1 : -1;
  const chance = side > 0 ? forecast : 1 - forecast;
  const rarity = nearest(UNIT * Math.log(1 + (1 - chance) / (ODDS * chance)));
  return side * Math.min(TOO_UNANIMOUS, Math.max(0, side * run) + rarity) || 0;
}

/** How much the outcome counts that took the run from `before` to `after`. */
export function runShare(before: Run, after: Run): number {
  return after === before && Math.abs(before) === TOO_UNANIMOUS ? GANG_SHARE : 1;
}
