// The overview's arithmetic. Every forecast and desired rate in it is the engine's own.

import { mean } from 'd3-array';
import type { Level } from '../../core/level.ts';
import { asRated, creditOf, type OutcomeRecord } from '../../core/outcome.ts';
import { createPlayer, type Player } from '../../core/player.ts';
import type { Rules } from '../../core/rules.ts';
import { createForecaster } from '../../core/selection/forecaster.ts';
import { groupBy } from '../platform/batching.ts';
import type { CalibrationBin, Overview } from './schema.ts';

const CALIBRATION_BINS = 10;
const CURVE_POINTS = 60;
const CURVE_MARGIN = 100;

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
    forecast: mean(bin, ({ forecast }) => forecast) ?? 0,
    observed: mean(bin, (record) => creditOf(asRated(record))) ?? 0,
  })).sort((a, b) => a.forecast - b.forecast);
}
