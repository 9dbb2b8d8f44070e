import type { Bitmap } from './bitmap.ts';
import type { Profile } from './components/profile.ts';
import type { Volunteer } from './consensus/volunteer.ts';
import type { Estimate } from './rating/model.ts';
import type { Recent } from './recent.ts';
import type { Rules } from './rules.ts';
import type { Progress } from './selection/curves.ts';
import type { Plays } from './selection/history.ts';
import type { Seen } from './selection/seen.ts';
import { countResults, EMPTY_TALLY, type Tally } from './tally.ts';

export interface Run {
  number: number;
  losses: number;
}

export const FIRST_RUN: Run = { number: 1, losses: 0 };

export interface Player {
  id: string;
  /** How many outcomes have been applied. */
  sequence: number;
  estimate: Estimate;
  tally: Tally;
  /** The steps of the tutorial that are behind them. */
  tutorial: Bitmap;
  /** One entry for each pool that they have played in. */
  seen: readonly Seen[];
  /** The ordinal of the level that they played last, the tutorial aside. */
  lastLevel?: number | undefined;
  /** Absent until they have played a level that is not a task. */
  plays?: Plays | undefined;
  /** Kept only while they skip levels that stay in their pool. */
  skipped?: readonly number[] | undefined;
  /** The skills of the game's chain that they have shown. */
  skills?: readonly string[] | undefined;
  /** Kept only in a game whose runs end. */
  run?: Run | undefined;
  /** They play on, but move no level and teach the model nothing. */
  excluded?: true | undefined;
  /** The service refuses their play. They are `excluded` too, for whatever is already queued. */
  banned?: true | undefined;
  /** Absent until an outcome reports gameplay components. */
  profile?: Profile | undefined;
  /** Their record in each pool with consensus. */
  volunteer?: readonly (readonly [pool: string, record: Volunteer])[] | undefined;
  /** The latest gold levels that they have answered. */
  gold?: Recent | undefined;
}

export function createPlayer(rules: Rules, id: string): Player {
  return {
    id,
    sequence: 0,
    estimate: rules.model.firstPlayer(rules.terms, rules.settings.playerStart),
    tally: EMPTY_TALLY,
    tutorial: '',
    seen: [],
    lastLevel: undefined,
    plays: undefined,
    skipped: undefined,
    skills: undefined,
    run: undefined,
    excluded: undefined,
    banned: undefined,
    profile: undefined,
    volunteer: undefined,
    gold: undefined,
  };
}

/** The results that their rating rests on. */
export function countRated({ tally }: Player): number {
  return tally.wins + tally.losses - (tally.unrated ?? 0);
}

export function progressOf({ estimate, tally }: Player): Progress {
  return { rating: estimate.rating, played: countResults(tally) };
}

/**
 * Someone may be stored long before they play, to hold an enrolment or an exclusion. Until their first outcome
 * they start from what the game knows now, like anyone new.
 */
export function startPlayer(rules: Rules, id: string, stored: Player | undefined): Player {
  if (stored && stored.sequence > 0) return stored;
  const fresh = createPlayer(rules, id);
  return stored ? { ...stored, estimate: fresh.estimate } : fresh;
}

/** A spread would take most of an outcome's time in Node 20. The compiler checks that no field is missing. */
export function copyPlayer(player: Player): Player {
  const {
    id,
    sequence,
    estimate,
    tally,
    tutorial,
    seen,
    lastLevel,
    plays,
    skipped,
    skills,
    run,
    excluded,
    banned,
    profile,
    volunteer,
    gold,
  } = player;
  return {
    id,
    sequence,
    estimate,
    tally,
    tutorial,
    seen,
    lastLevel,
    plays,
    skipped,
    skills,
    run,
    excluded,
    banned,
    profile,
    volunteer,
    gold,
  } satisfies Record<keyof Player, unknown>;
}
