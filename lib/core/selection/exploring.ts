// Picks that are spent on rating a level, and who can be asked for one. Without them, a level whose first guess or
// first results were unlucky falls outside every window and is never heard of again.
import { square } from '../arithmetic.ts';
import type { Level } from '../level.ts';
import { countRated } from '../player.ts';
import type { Random } from '../random.ts';
import { POINTS_PER_LOGIT } from '../rating/model.ts';
import { isFrozen, SETTLED_DEVIATION } from '../rules.ts';
import { countResults } from '../tally.ts';
import { hasLost } from './history.ts';
import type { Picker } from './picker.ts';
import { bucketNear, type Policy, widenings } from './policies.ts';

/** Only a player who has won this many in a row explores. They can best bear a loss, and newcomers are spared. */
const WINS = 2;
/** How far from the desired win rate an explored level may lie. */
const REACH = 0.29;
/** The miss in win rate that it is worth to take one logit squared off a level's variance, and the most for any level. */
const WORTH = { perVariance: 4, most: 0.5 };
/** A level this certain is left to ordinary picks. */
const KNOWN_DEVIATION = 70;

/** The share of explorations that look for a stray within reach. */
const STRAY_SHARE = 0.3;
/** The least that gives nearly every level its results. More would only bring more hopeless picks. */
const LONG_SHOTS = 9;
/** A level with fewer results than this is not yet fairly rated. */
const RESULTS_TO_BE_RATED = 5;
const PLAUSIBLE_DEVIATIONS = 2.5;

/** The share of this player's next picks that explore. Over all players, it comes to about `explore` at most. */
export function exploringShare({ rules: { settings }, player, forecaster: { desired } }: Picker): number {
  const results = countRated(player);
  if (settings.explore === 0 || settings.frozenLevels) return 0;
  if (results < WINS || hasLost(player.plays ?? [], WINS)) return 0;
  // A newcomer's first chance also carries the share of the picks that were spared.
  const picks = results === WINS ? WINS + 1 : 1;
  return Math.min(1, (picks * settings.explore) / desired ** WINS);
}

/** The policies to try in turn. */
export function exploring(picker: Picker, random: Random): Policy[] {
  const draw = random();
  const isLongShot = draw < longShotShare(picker);
  return isLongShot || draw < STRAY_SHARE
    ? [stray(picker, isLongShot), mostTaught(picker)]
    : [mostTaught(picker)];
}

/**
 * The share of explorations that look for a stray however hard it is. Such a level is least hopeless for the strongest
 * players. One who stays is not asked again and again, and nor is anyone in a game that wants few losses.
 */
function longShotShare({ rules: { model, terms, settings }, player, forecaster }: Picker): number {
  const newcomer = model.firstPlayer(terms, settings.playerStart);
  const lead = (player.estimate.rating - newcomer.rating) / Math.max(1, newcomer.deviation);
  return (LONG_SHOTS * (1 - forecaster.desired) * lead ** 3) / countRated(player);
}

/** Whether its rating cannot move, or the catalogue has rated it elsewhere. */
function needsNoResults({ rules }: Picker, { seed, estimate }: Level): boolean {
  const isVouchedFor = (seed.deviation ?? Infinity) <= SETTLED_DEVIATION && !estimate.changed;
  return isVouchedFor || isFrozen(rules.settings, estimate);
}

/** The variance that one result takes off a level's rating, in logits squared. */
function taught(forecast: number, deviation: number): number {
  const variance = square(deviation / POINTS_PER_LOGIT);
  const information = forecast * (1 - forecast);
  return (variance * variance * information) / (1 + variance * information);
}

/** The level within reach whose result is worth most, less its miss, if that leaves anything. */
function mostTaught(picker: Picker): Policy {
  const { forecaster, rules } = picker;
  const { desired } = forecaster;
  const netCost = (miss: number, worth: number): number =>
    miss <= Math.min(REACH, worth) ? Math.ceil((miss - worth) / rules.settings.window) : Infinity;
  const cost = (forecast: number, deviation: number): number =>
    netCost(
      Math.abs(forecast - desired),
      Math.min(WORTH.most, WORTH.perVariance * taught(forecast, deviation)),
    );
  return {
    ordering: 'rating',
    startBucket: bucketNear(forecaster, desired, REACH),
    cost: (level) =>
      needsNoResults(picker, level) ? Infinity : cost(forecaster.ofLevel(level), level.estimate.deviation),
    // Exploring need not be exact, so a listing is taken at its word.
    leastCost: (listing) =>
      listing.deviation > KNOWN_DEVIATION ? cost(forecaster.ofListing(listing), listing.deviation) : Infinity,
    leastCostBetween: (low, high) => netCost(forecaster.leastGap(desired, low, high), WORTH.most),
  };
}

/**
 * Levels that may be within nobody's reach: those with too few results that might, for all we
 * know of the two, suit the player, and those that seem to have turned too hard, as after a gang has lied about them.
 * Strong players are scarce, so a long shot is the hardest that is within reach, and only failing that one beyond it.
 */
function stray(picker: Picker, isLongShot: boolean): Policy {
  const { forecaster, rules, player } = picker;
  const { desired } = forecaster;
  const edge = desired - REACH;
  const leastCost = (results: number): number => (results < RESULTS_TO_BE_RATED ? 1 : Infinity);
  const mightSuit = (level: Level): boolean => {
    const { rating, deviation } = level.estimate;
    const doubt = PLAUSIBLE_DEVIATIONS * Math.hypot(deviation, player.estimate.deviation);
    const shifted = (points: number): number =>
      forecaster.ofLevel({ ...level, estimate: { rating: rating + points, deviation: 0 } });
    return shifted(doubt) <= desired && shifted(-doubt) >= desired;
  };
  return {
    ordering: 'results',
    startBucket: (random) => Math.floor(random() * RESULTS_TO_BE_RATED),
    cost(level) {
      const forecast = forecaster.ofLevel(level);
      if ((forecast < edge && !isLongShot) || needsNoResults(picker, level)) return Infinity;
      const isStray = level.estimate.changed
        ? forecast < edge
        : countResults(level.tally) < RESULTS_TO_BE_RATED && mightSuit(level);
      if (!isStray) return Infinity;
      const miss = Math.abs(forecast - (isLongShot ? edge : desired));
      return widenings(forecast < edge ? 1 + miss : miss, rules.settings.window);
    },
    leastCost: ({ results }) => leastCost(results),
    leastCostBetween: leastCost,
  };
}
