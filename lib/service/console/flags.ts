// Which levels need a designer's eye.

import { cross, mean } from 'd3-array';
import { divergence } from '../../core/consensus/odds.ts';
import { viewLevel } from '../../core/engine/views.ts';
import { rulesFor } from '../../core/experiments/enrolment.ts';
import { isServable, type Level } from '../../core/level.ts';
import { countRated, type Player } from '../../core/player.ts';
import { policyOf, type Rules } from '../../core/rules.ts';
import { createForecaster } from '../../core/selection/forecaster.ts';
import { countResults } from '../../core/tally.ts';
import { groupBy } from '../platform/batching.ts';
import { FLAGS, type FlaggedLevel } from './schema.ts';

/** Fewer players than this say too little of who will come. */
const PLAYERS_TO_JUDGE = 10;
/** A starved level has less than this share of the results that its pool's levels have on average. */
const STARVED_SHARE = 0.2;
/** Below this average, having no results is mere luck. */
const RESULTS_TO_JUDGE = 5;
/** A level is rarely won if its results put it below half the desired rate, at odds of this many to one. */
const RARELY_WON_ODDS = 100;

export function fitOf(forecast: number, desired: number, window: number): 'fits' | 'tooHard' | 'tooEasy' {
  // The edge of a window is inside it, whatever the rounding.
  if (Math.abs(forecast - desired) <= window + 1e-9) return 'fits';
  return forecast < desired ? 'tooHard' : 'tooEasy';
}

/** Whether the pool's picks aim at the desired win rate. */
export function isMatched(rules: Rules, pool: string): boolean {
  return ['windowed', 'closest'].includes(policyOf(rules, pool));
}

export function isRated({ learned, seed }: Level): boolean {
  return learned || seed.rating !== undefined;
}

/** Whether it makes sense to ask if the pool has a fitting level for each player. */
export function isJudged(rules: Rules, pool: string, sample: readonly Level[]): boolean {
  const levels = sample.filter((level) => level.pool === pool && !rules.tutorialSteps.has(level.id));
  return isMatched(rules, pool) && (levels.length === 0 || levels.some(isRated));
}

/** Judges a level against these players, and against the other levels of its pool. */
export function createFlagger(
  rules: Rules,
  players: Player[],
  levels: Level[],
  time: number,
): (level: Level) => FlaggedLevel {
  // In an experiment, a level is a misfit only if it is one in every arm.
  const arms = Array.from(rules.arms.keys(), (arm) => rulesFor(rules, { arm }));
  const judges = cross(players, [rules, ...arms], (player, own) => ({
    player,
    own,
    forecaster: createForecaster(own, player, time),
  }));
  const usualDesired = mean(judges, ({ forecaster }) => forecaster.desired) ?? 0;
  const isPicked = (level: Level): boolean => isServable(level) && !rules.tutorialSteps.has(level.id);
  // Gold is served far more than tasks, and a task is meant to get only a few results.
  const canStarve = (level: Level): boolean => isPicked(level) && !rules.questions.has(level.pool);
  const usualResults = new Map(
    Array.from(
      groupBy(levels.filter(canStarve), ({ pool }) => pool),
      ([pool, peers]) => [pool, mean(peers, ({ tally }) => countResults(tally))],
    ),
  );

  const misses = (level: Level, way: 'tooHard' | 'tooEasy'): boolean => {
    if (!isPicked(level) || !isRated(level)) return false;
    const { minRating = -Infinity } = rules.pools.get(level.pool) ?? {};
    const asked = judges.filter(
      ({ player, own }) =>
        isMatched(own, level.pool) && countRated(player) > 0 && player.estimate.rating >= minRating,
    );
    return (
      new Set(asked.map(({ player }) => player)).size >= PLAYERS_TO_JUDGE &&
      asked.every(
        ({ own, forecaster }) =>
          fitOf(forecaster.ofLevel(level), forecaster.desired, own.settings.window) === way,
      )
    );
  };
  // This needs no rating, so it also finds a wall in the tutorial, or gold with the wrong answer.
  const isRarelyWon = (level: Level): boolean => {
    const { wins, losses } = level.tally;
    const share = wins / (wins + losses);
    const bar = usualDesired / 2;
    return (
      isServable(level) &&
      share < bar &&
      (wins + losses) * divergence(share, bar) >= Math.log(RARELY_WON_ODDS)
    );
  };
  const isStarved = (level: Level): boolean => {
    const usual = usualResults.get(level.pool) ?? 0;
    return canStarve(level) && usual >= RESULTS_TO_JUDGE && countResults(level.tally) < STARVED_SHARE * usual;
  };

  return (level) => {
    const view = viewLevel(level);
    const raised = {
      tooHard: isRarelyWon(level) || misses(level, 'tooHard'),
      changed: view.changed && isServable(level),
      tooEasy: misses(level, 'tooEasy'),
      starved: isStarved(level),
    };
    return { ...view, rated: isRated(level), flags: FLAGS.filter((flag) => raised[flag]) };
  };
}

/** By the most urgent flag, and then by how many players have lost it. */
export function byUrgency(a: FlaggedLevel, b: FlaggedLevel): number {
  const rank = ({ flags: [first] }: FlaggedLevel): number => (first ? FLAGS.indexOf(first) : FLAGS.length);
  return rank(a) - rank(b) || b.losses - a.losses;
}
