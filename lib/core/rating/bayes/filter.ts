// The Gaussian filter that both sides share, in logits. With a forecast of logistic(g × lead), matching the
// posterior's moments moves a mean by variance × g × surprise, and takes variance² × g² × p(1 − p) off the variance.
import { logistic, MAX_DEVIATION, POINTS_PER_LOGIT } from '../model.ts';

/** Glickman's 3/π², which is as much as selection allows a level's deviation to count. */
const ATTENUATION = 3 / (Math.PI * Math.PI);
const VARIANCE_PER_SQUARE_POINT = 1 / (POINTS_PER_LOGIT * POINTS_PER_LOGIT);
const LEAST_SHARE = 0.1;
export const MAX_VARIANCE = toVariance(MAX_DEVIATION);

export function toVariance(deviation: number): number {
  return deviation * deviation * VARIANCE_PER_SQUARE_POINT;
}

export function toDeviation(variance: number): number {
  return Math.min(MAX_DEVIATION, POINTS_PER_LOGIT * Math.sqrt(variance));
}

export function attenuation(variance: number): number {
  return 1 / Math.sqrt(1 + ATTENUATION * variance);
}

/** One side's view of an attempt. */
export interface Match {
  g: number;
  logit: number;
  forecast: number;
  /** The slope of `logit` in either side's variance. */
  varianceSlope: number;
}

export function createMatch(lead: number, variance: number): Match {
  const g = attenuation(variance);
  const logit = g * lead;
  return { g, logit, forecast: logistic(logit), varianceSlope: (-ATTENUATION * g * g * logit) / 2 };
}

export interface Step {
  move: number;
  variance: number;
  /** The slopes of `move` in the match's logit and in the variance, and of the new variance in the old. */
  moveByLogit: number;
  moveByVariance: number;
  varianceByVariance: number;
}

/** Updates the side whose lead `match` holds. `weight` is the share of the surprise that is news about it. */
export function filter(variance: number, { g, forecast }: Match, score: number, weight: number): Step {
  const gain = weight * variance * g;
  const curve = forecast * (1 - forecast);
  const surprise = score - forecast;
  const narrowed = 1 - weight * gain * g * curve;
  return {
    move: gain * surprise,
    variance: variance * narrowed,
    moveByLogit: -gain * curve,
    moveByVariance: weight * g * surprise * (1 - (ATTENUATION * variance * g * g) / 2),
    varianceByVariance: narrowed * narrowed,
  };
}

/** Adds `extra` to a move without turning it round, so that a win never counts against the winner. */
export function keepDirection(move: number, extra: number): number {
  if (move === 0) return 0;
  return move > 0 ? Math.max(LEAST_SHARE * move, move + extra) : Math.min(LEAST_SHARE * move, move + extra);
}
