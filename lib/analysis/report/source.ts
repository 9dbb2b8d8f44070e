import type { Result } from '../../core/outcome.ts';

export type Batches<Item> = AsyncIterable<Iterable<Item>> | Iterable<Iterable<Item>>;

export interface StudyOutcome {
  player: string;
  level: string;
  result: Result;
  /** Milliseconds since 1970. */
  time?: number | undefined;
  seconds?: number | undefined;
  /** Absent from an outcome that was played outside the experiment. */
  arm?: string | undefined;
  segment?: string | undefined;
  /** The game had excluded the player at the time. */
  excluded?: boolean | undefined;

  // What the service recorded. Unless every outcome has all three, they are all computed by replay instead.
  forecast?: number | undefined;
  ratingAfter?: number | undefined;
  levelRating?: number | undefined;
  /** Read on a player's first outcome. Without it they start at the settings' first rating. */
  ratingBefore?: number | undefined;

  // For replay alone.
  credit?: number | undefined;
  skills?: readonly string[] | undefined;
}

/** A player who counts even if they have no outcome. */
export interface Enrolment {
  player: string;
  arm?: string | undefined;
  /** Milliseconds since 1970. */
  enrolledAt?: number | undefined;
  /** Their first outcome in the game, which may be before the study. */
  firstSeenAt?: number | undefined;
  segment?: string | undefined;
  /** Whether they saw the study through. */
  finished?: boolean | undefined;
}

/** Rows that a reader did not pass on, with whose they are if that is known. */
export interface DroppedRows {
  reason: 'unreadable' | 'unreadableEnrolment' | 'unreadableLevel' | 'passedOver' | 'otherPlay';
  rows: number;
  player?: string | undefined;
  arm?: string | undefined;
}

/**
 * What a report is made from. Each stream is read once: enrolments first, then outcomes in the order of rating,
 * then what was dropped. Outcomes that come with their ratings need only be in each player's own order.
 */
export interface StudySource {
  outcomes: Batches<StudyOutcome>;
  enrolments?: Batches<Enrolment> | undefined;
  dropped?: Batches<DroppedRows> | undefined;
  /** Those whom the game has excluded, such as cheats. */
  excludedPlayers?: ReadonlySet<string> | undefined;
  /** Past this many arms, the wrong column has probably been taken for them. */
  maxArms?: number | undefined;
  /** The planned weight of every arm. Without them, the sample-ratio check assumes equal ones. */
  weights?: ReadonlyMap<string, number> | undefined;
  /** No one set of weights held throughout, so the sample ratio is not checked. */
  hasNoPlan?: boolean | undefined;
}
