import type { Level } from '../level.ts';
import type { Random } from '../random.ts';
import { MAX_DEVIATION, type Rating } from '../rating/model.ts';
import type { Forecaster } from './forecaster.ts';
import {
  DEVIATION_TOLERANCE,
  forecastSlack,
  type Listing,
  type Ordering,
  POINTS_PER_BUCKET,
  RATING_TOLERANCE,
  resultsRank,
  TOP_BUCKET,
} from './listing.ts';

/** A way to choose: the search serves the level of least cost, and draws lots among equals. Infinity is never served. */
export interface Policy {
  ordering: Ordering;
  /** The bucket to search outwards from, if the levels have this deviation. */
  startBucket(random: Random, deviation: number): number;
  cost(level: Level): number;
  /** The least that the listed level can cost. */
  leastCost(listing: Listing): number;
  /** The least that any level in these buckets can cost. */
  leastCostBetween(lowBucket: number, highBucket: number): number;
  /** A cost so low that a long search for a lower one is not worth its reads. */
  goodEnough?: number;
  /** It aims at a win rate, so in a huge pool a near miss is better than a long search. */
  aimed?: true;
  /** The only ids that it serves. In a large pool they are read by name, as no index follows them. */
  named?: readonly string[];
}

/** How many steps of `window` it takes to cover `gap`. The edge of a window is inside it. */
export function widenings(gap: number, window: number): number {
  return Math.max(1, Math.ceil(gap / window - 1e-9));
}

/** The least that a listed level can miss `target` by. It can be negative, which keeps near levels in order. */
function leastGap(forecaster: Forecaster, listing: Listing, target: number): number {
  const forecast = forecaster.ofListing(listing);
  return Math.abs(forecast - target) - forecastSlack(listing, forecast);
}

export function bucketNear(forecaster: Forecaster, target: number, halfWidth: number): Policy['startBucket'] {
  const low = Math.max(0.001, target - halfWidth);
  const high = Math.min(0.999, target + halfWidth);
  return (random, deviation) => forecaster.bucketFor(low + random() * (high - low), deviation);
}

/** A further cost for a win rate. It must not rise as the win rate does. */
export type Penalty = (forecast: number) => number;

/** A policy that goes by how far a level's win rate is from `target`. `costOfGap` must not fall as the gap grows. */
function aimedAt(
  forecaster: Forecaster,
  target: number,
  halfWidth: number,
  costOfGap: (gap: number) => number,
  penalty: Penalty | undefined,
): Policy {
  const cost = (forecast: number, slack: number): number =>
    costOfGap(Math.abs(forecast - target) - slack) + (penalty?.(forecast + slack) ?? 0);
  return {
    ordering: 'rating',
    startBucket: bucketNear(forecaster, target, halfWidth),
    aimed: true,
    cost: (level) => cost(forecaster.ofLevel(level), 0),
    leastCost(listing) {
      const forecast = forecaster.ofListing(listing);
      return cost(forecast, forecastSlack(listing, forecast));
    },
    leastCostBetween: (low, high) =>
      costOfGap(forecaster.leastGap(target, low, high)) +
      (penalty?.(1 - forecaster.leastGap(1, low, high)) ?? 0),
  };
}

/** Sarkar et al. 2017: any level within a window around the desired rate, which widens until it holds one. */
export function windowed(forecaster: Forecaster, desired: number, window: number, penalty?: Penalty): Policy {
  return aimedAt(forecaster, desired, window, (gap) => widenings(gap, window), penalty);
}

/** Stoneman et al. 2022: the level whose win rate is nearest the target. */
export function closest(forecaster: Forecaster, target: number, penalty?: Penalty): Policy {
  return { ...aimedAt(forecaster, target, 0, (gap) => gap, penalty), goodEnough: 0.002 };
}

/** As `closest`, but only among levels on the target's side of the win rate `limit`. */
export function closestPast(forecaster: Forecaster, limit: number, target: number): Policy {
  const policy = closest(forecaster, target);
  const isPast = (forecast: number, slack: number): boolean =>
    (forecast - limit) * Math.sign(target - limit) > -slack;
  return {
    ...policy,
    cost: (level) => (isPast(forecaster.ofLevel(level), 0) ? policy.cost(level) : Infinity),
    leastCost(listing) {
      const forecast = forecaster.ofListing(listing);
      return isPast(forecast, forecastSlack(listing, forecast)) ? policy.leastCost(listing) : Infinity;
    },
  };
}

export const RANDOM: Policy = {
  ordering: 'chance',
  startBucket: () => 0,
  cost: () => 0,
  leastCost: () => 0,
  leastCostBetween: () => 0,
};

/** For a player who has used up all that lies near their aim: the best of a few levels drawn at random. */
export function bestOfSample({ cost }: Policy): Policy {
  return {
    ...RANDOM,
    cost,
    leastCost: () => -Infinity,
    leastCostBetween: () => -Infinity,
    goodEnough: Infinity,
  };
}

/** Equal ratings go by ordinal, so that every player gets the same sequence. */
const TIE_BREAK = 1e-10;

export const INCREASING: Policy = {
  ordering: 'rating',
  startBucket: () => -TOP_BUCKET,
  cost: ({ estimate, ordinal }) => estimate.rating + ordinal * TIE_BREAK,
  leastCost: ({ rating, exact, ordinal }) => rating + ordinal * TIE_BREAK - (exact ? 0 : RATING_TOLERANCE),
  leastCostBetween: (low) => low * POINTS_PER_BUCKET - RATING_TOLERANCE,
};

export function fixedOrder(order: readonly string[]): Policy {
  const steps = new Map(order.map((id, step) => [id, step]));
  const cost = ({ id }: { id: string }): number => steps.get(id) ?? Infinity;
  return { ...RANDOM, cost, leastCost: cost, named: order };
}

export const FEWEST_RESULTS: Policy = {
  ordering: 'results',
  startBucket: () => 0,
  cost: resultsRank,
  leastCost: ({ results }) => results,
  leastCostBetween: (low) => Math.max(0, low),
};

/** The outcome that says most about the two ratings: one near even odds, on a level that is still uncertain. */
export function mostInformative(forecaster: Forecaster, player: Rating): Policy {
  const cost = (gapFromEven: number, deviation: number): number =>
    -(0.25 - Math.max(0, gapFromEven) ** 2) * (player.deviation ** 2 + deviation ** 2 + 1);
  return {
    ordering: 'rating',
    startBucket: bucketNear(forecaster, 0.5, 0.05),
    aimed: true,
    cost: (level) => cost(Math.abs(forecaster.ofLevel(level) - 0.5), level.estimate.deviation),
    leastCost: (listing) =>
      cost(leastGap(forecaster, listing, 0.5), listing.deviation + (listing.exact ? 0 : DEVIATION_TOLERANCE)),
    leastCostBetween: (low, high) => cost(forecaster.leastGap(0.5, low, high), MAX_DEVIATION),
    goodEnough: 0,
  };
}

/** More than the spread of any policy's costs, so that a link of the chain outweighs them all. */
const COST_PER_LINK = 1e6;

/** Serves the levels nearest to the player's skills first. */
export function withinChain(policy: Policy, linksAhead: (skills: readonly string[]) => number): Policy {
  return {
    ...policy,
    cost: (level) => policy.cost(level) + COST_PER_LINK * linksAhead(level.skills),
    leastCost: (listing) => policy.leastCost(listing) + COST_PER_LINK * linksAhead(listing.skills),
  };
}
