import { clamp } from '../arithmetic.ts';
import { countedResults, isServable, type Level } from '../level.ts';
import { hashText } from '../random.ts';
import type { Need, TaskState } from '../science/task.ts';
import { countResults } from '../tally.ts';

/**
 * A pool is indexed in three orders. Each sorts levels into numbered buckets, with no order inside one.
 * `chance` has a single bucket, so it is a plain shuffle.
 */
export const ORDERINGS = ['rating', 'results', 'chance'] as const;
export type Ordering = (typeof ORDERINGS)[number];

/** How far a level may drift from its listing before the index is rewritten. */
export const RATING_TOLERANCE = 25;
export const DEVIATION_TOLERANCE = 20;
export const POINTS_PER_BUCKET = 10;
/** Buckets run from minus this to plus this. A level rated beyond them goes in the last. */
export const TOP_BUCKET = 4999;
const EXACT_RESULTS = 16;

/** Where a level was last put in the indexes. */
export interface Place {
  rating: number;
  deviation: number;
  /** Whether rating and deviation are the level's present ones, and not merely close. */
  exact: boolean;
  /** At most the level's count of results: exact at first, then doubling. */
  results: number;
}

/** What an index knows of a level. Of `Place`, only the part that its index is sorted by can be trusted. */
export interface Listing extends Place {
  id: string;
  ordinal: number;
  skills: readonly string[];
  hash: number;
}

export function toListing(level: Pick<Level, 'id' | 'ordinal' | 'skills'>, place: Place): Listing {
  const { id, ordinal, skills } = level;
  const { rating, deviation, exact, results } = place;
  return { id, ordinal, skills, hash: hashText(id), rating, deviation, exact, results };
}

export function ratingBucket(rating: number): number {
  return clamp(Math.floor(rating / POINTS_PER_BUCKET), -TOP_BUCKET, TOP_BUCKET);
}

export function resultsBucket(count: number): number {
  return count <= EXACT_RESULTS ? count : Math.min(TOP_BUCKET, 2 ** Math.floor(Math.log2(count)));
}

/** What `fewest-results` goes by. A task that waits for a proven volunteer comes last. */
export function resultsRank(level: Level): number {
  if (level.consensus?.ballot?.need === 'proven') return TOP_BUCKET;
  const isTask = level.retireAfter !== undefined || level.consensus !== undefined;
  return resultsBucket(isTask ? countedResults(level) : countResults(level.tally));
}

/** A pool with consensus is also listed in groups: its gold, its open tasks by need, and its closed ones by state. */
export type TaskGroup = 'gold' | Need | Exclude<TaskState, 'open'>;

export function groupOf({ gold, consensus, active }: Level): TaskGroup | undefined {
  if (gold !== undefined) return active ? 'gold' : undefined;
  if (consensus?.state !== 'open') return consensus?.state;
  return active ? consensus.ballot?.need : undefined;
}

export function bucketOf(ordering: Ordering, place: Place): number {
  if (ordering === 'rating') return ratingBucket(place.rating);
  return ordering === 'results' ? place.results : 0;
}

/**
 * Where a level belongs now, or nothing if it is not to be served. Index writes cost more than the rating's own,
 * so this hands back `previous` itself for as long as that is close enough.
 */
export function placeLevel(level: Level, previous: Place | undefined): Place | undefined {
  if (!isServable(level)) return undefined;
  const rank = resultsRank(level);
  // Started tasks are found by their group, so their count is not worth a write for each answer.
  let results = level.consensus && rank < TOP_BUCKET ? Math.min(1, rank) : rank;
  // Exploring finds a level that has changed among the new ones.
  if (level.estimate.changed && !level.consensus) results = 0;
  const { rating, deviation } = level.estimate;

  if (!previous) return { rating, deviation, exact: true, results };
  const moved = Math.abs(rating - previous.rating);
  const narrowed = Math.abs(deviation - previous.deviation);
  const stale = previous.exact
    ? moved > 0 || narrowed > 0
    : moved > RATING_TOLERANCE || narrowed > DEVIATION_TOLERANCE;
  if (stale) return { rating, deviation, exact: !level.learned, results };
  return results === previous.results ? previous : { ...previous, results };
}

/**
 * The most that a forecast made from a listing can differ from one made from the level itself. The tolerances
 * above move a logit L by at most 0.144 + 0.032 |L|, and this curve lies just over what that does to a probability.
 */
export function forecastSlack(listing: Listing, forecast: number): number {
  return listing.exact ? 0 : Math.min(0.039, 0.24 * forecast * (1 - forecast) + 0.002);
}
