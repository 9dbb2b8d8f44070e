// Picks that are spent on rating a level, and who can be asked for one. Without them, a level whose first guess or
// first results were unlucky falls outside every window and is never heard of again.
import type { Level } from '../level.ts';
import { countRated } from '../player.ts';
import type { Random } from '../random.ts';
import { MAX_DEVIATION } from '../rating/model.ts';
import { isFrozen, SETTLED_DEVIATION } from '../rules.ts';
import { countResults } from '../tally.ts';
import { hasLost } from './history.ts';
import type { Picker } from './picker.ts';
import { bucketNear, type Policy, widenings } from './policies.ts';

/** A newcomer's first levels decide whether they stay. Winning them all ends the grace one sooner. */
const SPARED_RESULTS = 3;
/** How far from the desired win rate an explored level may lie, and how far below it after a loss. */
const REACH = 0.25;
const REACH_AFTER_LOSS = 0.1;
/** Levels are explored until they are this certain, the least certain first. Past the widest, they are all alike. */
const DEVIATIONS = { least: 70, widest: 200, step: 30 };

/** The share of explorations that look for a stray. After a win it may be a little further out of reach. */
const STRAY_SHARE = 0.5;
const STRAY_REACH = 0.29;
/** After two wins, this over the player's results is the share that are long shots, so one who stays gets few more. */
const LONG_SHOTS = 0.8;
/** Only a player with this many results is given a long shot at a lower win rate than this. */
const SEASONED = { results: 20, winRate: 0.2 };
/** A level with fewer results than this is not yet fairly rated. */
const RESULTS_TO_BE_RATED = 5;
const PLAUSIBLE_DEVIATIONS = 3;

export function mayExplore({ rules, player }: Picker): boolean {
  const spared = hasLost(player.plays ?? []) ? SPARED_RESULTS : SPARED_RESULTS - 1;
  return !rules.settings.frozenLevels && countRated(player) >= spared;
}

export function exploring(picker: Picker, random: Random): Policy {
  const { player, forecaster } = picker;
  const { plays = [] } = player;
  const results = countRated(player);
  const floor = (reach: number): number =>
    forecaster.desired - (hasLost(plays, 1) ? REACH_AFTER_LOSS : reach);
  const draw = random();
  if (draw >= STRAY_SHARE) return leastCertain(picker, floor(REACH));
  const isLongShot = !hasLost(plays, 2) && draw < LONG_SHOTS / results;
  if (!isLongShot) return stray(picker, floor(STRAY_REACH));
  return stray(picker, results < SEASONED.results ? Math.min(floor(STRAY_REACH), SEASONED.winRate) : 0);
}

/** Whether its rating cannot move, or the catalogue has rated it elsewhere. */
function needsNoResults({ rules }: Picker, { seed, estimate }: Level): boolean {
  const isVouchedFor = (seed.deviation ?? Infinity) <= SETTLED_DEVIATION && !estimate.changed;
  return isVouchedFor || isFrozen(rules.settings, estimate);
}

/** Of the levels within the player's reach, the one that is least known. */
function leastCertain(picker: Picker, floor: number): Policy {
  const { forecaster } = picker;
  const ceiling = Math.min(1, forecaster.desired + REACH);
  const [middle, halfWidth] = [(floor + ceiling) / 2, (ceiling - floor) / 2];
  const cost = (gap: number, deviation: number): number =>
    gap <= halfWidth && deviation > DEVIATIONS.least
      ? Math.max(0, Math.ceil((DEVIATIONS.widest - deviation) / DEVIATIONS.step))
      : Infinity;
  return {
    ordering: 'rating',
    startBucket: bucketNear(forecaster, middle, halfWidth),
    cost: (level) =>
      needsNoResults(picker, level)
        ? Infinity
        : cost(Math.abs(forecaster.ofLevel(level) - middle), level.estimate.deviation),
    // Exploring need not be exact, so a listing is taken at its word.
    leastCost: (listing) =>
      listing.deviation > DEVIATIONS.least
        ? cost(Math.abs(forecaster.ofListing(listing) - middle), listing.deviation)
        : Infinity,
    leastCostBetween: (low, high) => cost(forecaster.leastGap(middle, low, high), MAX_DEVIATION),
  };
}

/**
 * The best fit among levels that may be within nobody's reach: those with too few results that might, for all we
 * know, suit the player, and those that seem to have turned too hard, as they would if a gang had lied about them.
 */
function stray(picker: Picker, floor: number): Policy {
  const { forecaster, rules } = picker;
  const { desired } = forecaster;
  const { window } = rules.settings;
  const leastCost = (results: number): number => (results < RESULTS_TO_BE_RATED ? 1 : Infinity);
  const mightSuit = (level: Level): boolean => {
    const { rating, deviation } = level.estimate;
    const shifted = (deviations: number): number =>
      forecaster.ofLevel({ ...level, estimate: { rating: rating + deviations * deviation, deviation: 0 } });
    return (
      shifted(PLAUSIBLE_DEVIATIONS) <= desired + window && shifted(-PLAUSIBLE_DEVIATIONS) >= desired - window
    );
  };
  return {
    ordering: 'results',
    startBucket: (random) => Math.floor(random() * RESULTS_TO_BE_RATED),
    cost(level) {
      const forecast = forecaster.ofLevel(level);
      if (forecast < floor || needsNoResults(picker, level)) return Infinity;
      const isStray = level.estimate.changed
        ? forecast < desired - REACH
        : countResults(level.tally) < RESULTS_TO_BE_RATED && mightSuit(level);
      return isStray ? widenings(Math.abs(forecast - desired), window) : Infinity;
    },
    leastCost: ({ results }) => leastCost(results),
    leastCostBetween: leastCost,
  };
}
