// The overview's arithmetic. Every forecast and desired rate in it is the engine's own.

import { viewLevel } from '../../core/engine/views.ts';
import { isServable, type Level } from '../../core/level.ts';
import { asRated, creditOf, type OutcomeRecord } from '../../core/outcome.ts';
import { createPlayer, type Player } from '../../core/player.ts';
import type { Rules } from '../../core/rules.ts';
import { createForecaster } from '../../core/selection/forecaster.ts';
import { countResults } from '../../core/tally.ts';
import { groupBy } from '../platform/batching.ts';
import type { CalibrationBin, FlaggedLevel, Overview } from './schema.ts';

/** Fewer players than this say too little of who will come. */
const PLAYERS_TO_JUDGE = 10;
/** A starved level has less than this share of the results that its pool's levels have on average. */
const STARVED_SHARE = 0.2;
/** Below this average, having no results is mere luck. */
const RESULTS_TO_JUDGE = 5;
const CALIBRATION_BINS = 10;
const CURVE_POINTS = 60;
const CURVE_MARGIN = 100;

const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

export function fitOf(forecast: number, desired: number, window: number): 'fits' | 'tooHard' | 'tooEasy' {
  // The edge of a window is inside it, whatever the rounding.
  if (Math.abs(forecast - desired) <= window + 1e-9) return 'fits';
  return forecast < desired ? 'tooHard' : 'tooEasy';
}

/** Judges a level against these players, and against the other levels of its pool. */
export function createFlagger(
  rules: Rules,
  players: Player[],
  levels: Level[],
  time: number,
): (level: Level) => FlaggedLevel {
  const forecasters = players.map((player) => createForecaster(rules, player, time));
  const isPicked = (level: Level): boolean => isServable(level) && !rules.tutorialSteps.has(level.id);
  const usualResults = new Map(
    Array.from(
      groupBy(levels.filter(isPicked), ({ pool }) => pool),
      ([pool, peers]) => [pool, mean(peers.map(({ tally }) => countResults(tally)))],
    ),
  );

  const misfit = (level: Level): FlaggedLevel['flags'] => {
    if (forecasters.length < PLAYERS_TO_JUDGE) return [];
    return (['tooHard', 'tooEasy'] as const).filter((fit) =>
      forecasters.every(
        (forecaster) => fitOf(forecaster.ofLevel(level), forecaster.desired, rules.settings.window) === fit,
      ),
    );
  };
  const starvation = ({ pool, tally }: Level): FlaggedLevel['flags'] => {
    const usual = usualResults.get(pool) ?? 0;
    return usual >= RESULTS_TO_JUDGE && countResults(tally) < STARVED_SHARE * usual ? ['starved'] : [];
  };
  return (level) => ({
    ...viewLevel(level),

    flags: isPicked(level) ? [...misfit(level), ...starvation(level)] : [],
  });
}

/** The desired win rate over the whole range of these ratings. */
export function traceCurve(
  rules: Rules,
  players: Player[],
  levels: Level[],
  time: number,
): Overview['curve'] {
  const byExperience = players.toSorted((a, b) => a.sequence - b.sequence);
  const typical = byExperience[Math.floor(players.length / 2)] ?? createPlayer(rules, '');
  const ratings = [typical, ...players, ...levels].map(({ estimate }) => estimate.rating);
  const low = Math.min(...ratings) - CURVE_MARGIN;
  const high = Math.max(...ratings) + CURVE_MARGIN;
  return Array.from({ length: CURVE_POINTS + 1 }, (_, point) => {
    const rating = low + ((high - low) * point) / CURVE_POINTS;
    const player = { ...typical, estimate: { ...typical.estimate, rating } };
    return { rating, desiredWinRate: createForecaster(rules, player, time).desired };
  });
}

/** Rated outcomes, in tenths of the forecast that was made before each. */
export function calibrate(records: OutcomeRecord[]): CalibrationBin[] {
  const bins = groupBy(
    records.filter(({ moves }) => moves !== 'neither'),
    ({ forecast }) => String(Math.min(CALIBRATION_BINS - 1, Math.floor(forecast * CALIBRATION_BINS))),
  );
  return Array.from(bins.values(), (bin) => ({
    outcomes: bin.length,
    forecast: mean(bin.map(({ forecast }) => forecast)),
    observed: mean(bin.map((record) => creditOf(asRated(record)))),
  })).sort((a, b) => a.forecast - b.forecast);
}
