// The little that selection remembers of the order of a player's plays. Levels are named by their ordinals.
import type { Result } from '../outcome.ts';

/** Their last few levels, then a few before those that they lost. The latest is first, and a loss is `~ordinal`. */
export type Plays = readonly number[];

/** This many levels count as just played. */
const JUST_PLAYED = 3;
const PLAYS_KEPT = 7;
const SKIPS_KEPT = 16;

const ordinalOf = (entry: number): number => (entry < 0 ? ~entry : entry);

export function addPlay(plays: Plays | undefined, ordinal: number, result: Result): Plays {
  const next = [result === 'loss' ? ~ordinal : ordinal];
  for (const entry of plays ?? []) {
    if (next.length < (entry < 0 ? PLAYS_KEPT : JUST_PLAYED) && ordinalOf(entry) !== ordinal)
      next.push(entry);
  }
  return next;
}

export function lastPlayed(plays: Plays | undefined): number | undefined {
  return plays?.[0] === undefined ? undefined : ordinalOf(plays[0]);
}

export function wasJustPlayed(plays: Plays, ordinal: number): boolean {
  const place = plays.findIndex((entry) => ordinalOf(entry) === ordinal);
  return place >= 0 && place < JUST_PLAYED;
}

export function wasLost(plays: Plays, ordinal: number): boolean {
  return plays.includes(~ordinal);
}

/** Whether they lost one of their last `count` levels, or without it any that is remembered. */
export function hasLost(plays: Plays, count = PLAYS_KEPT): boolean {
  return plays.some((entry, place) => entry < 0 && place < count);
}

/** The levels that they have skipped since their last result, latest first. */
export function addSkip(skipped: readonly number[] | undefined, ordinal: number): readonly number[] {
  return [ordinal, ...(skipped ?? []).filter((other) => other !== ordinal)].slice(0, SKIPS_KEPT);
}
