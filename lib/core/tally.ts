import type { QueuedOutcome } from './outcome.ts';

/** How often each result has come up, for a player or a level. */
export interface Tally {
  wins: number;
  losses: number;
  skips: number;
  done: number;
  /** The wins and losses that are grades of `done` outcomes, and not plays of their own. */
  graded?: number | undefined;
  /** A player's wins and losses in the tutorial. */
  unrated?: number | undefined;
}

export const EMPTY_TALLY: Tally = {
  wins: 0,
  losses: 0,
  skips: 0,
  done: 0,
  graded: undefined,
  unrated: undefined,
};

export function addResult(tally: Tally, { result, grades }: QueuedOutcome, isRated = true): Tally {
  return {
    wins: tally.wins + (result === 'win' ? 1 : 0),
    losses: tally.losses + (result === 'loss' ? 1 : 0),
    skips: tally.skips + (result === 'skip' ? 1 : 0),
    done: tally.done + (result === 'done' ? 1 : 0),
    graded: grades === undefined ? tally.graded : (tally.graded ?? 0) + 1,
    unrated: isRated || result === 'skip' || result === 'done' ? tally.unrated : (tally.unrated ?? 0) + 1,
  };
}

/** Plays, apart from skips. */
export function countResults(tally: Tally): number {
  return tally.wins + tally.losses + tally.done - (tally.graded ?? 0);
}
