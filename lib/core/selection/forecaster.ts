import type { Level } from '../level.ts';
import { type Player, progressOf } from '../player.ts';
import { type Attempt, MAX_DEVIATION, type Rating } from '../rating/model.ts';
import type { Rules } from '../rules.ts';
import { curveAt } from './curves.ts';
import { type Listing, POINTS_PER_BUCKET, RATING_TOLERANCE, TOP_BUCKET } from './listing.ts';

/** How the levels look to one player at one moment. */
export interface Forecaster {
  desired: number;
  ofLevel(level: Level): number;
  ofListing(listing: Listing): number;
  /** The least that any level in these buckets of the rating index can miss a win rate by. */
  leastGap(target: number, lowBucket: number, highBucket: number): number;
  /** The bucket where a level of this deviation gives this win rate. */
  bucketFor(winRate: number, deviation: number): number;
}

export function createForecaster(rules: Rules, player: Player, time: number): Forecaster {
  const { model, terms } = rules;
  const desired = curveAt(rules.settings.desiredWinRate, progressOf(player));
  const anyLevel: Attempt = { level: '', skills: [], time };
  const forecast = (level: Rating, attempt: Attempt): number =>
    model.forecast(terms, player.estimate, level, attempt);
  const atEitherCertainty = (rating: number): number[] =>
    [0, MAX_DEVIATION].map((deviation) => forecast({ rating, deviation }, anyLevel));
  const padding = RATING_TOLERANCE + model.reach(terms, player.estimate);

  return {
    desired,
    ofLevel: ({ id, skills, estimate }) => forecast(estimate, { level: id, skills, time }),
    ofListing: (listing) => forecast(listing, { level: listing.id, skills: listing.skills, time }),
    leastGap(target, lowBucket, highBucket) {
      const easiest = Math.max(...atEitherCertainty(lowBucket * POINTS_PER_BUCKET - padding));
      const hardest = Math.min(...atEitherCertainty((highBucket + 1) * POINTS_PER_BUCKET + padding));
      return Math.max(0, target - easiest, hardest - target);
    },
    bucketFor(winRate, deviation) {
      let low = -TOP_BUCKET;
      let high = TOP_BUCKET;
      while (low < high) {
        const middle = Math.ceil((low + high) / 2);
        const level = { rating: middle * POINTS_PER_BUCKET, deviation };
        if (forecast(level, anyLevel) >= winRate) low = middle;
        else high = middle - 1;
      }
      return low;
    },
  };
}
