import { clamp, nearest, square } from '../arithmetic.ts';
import { logistic } from './odds.ts';

/**
 * People make the same mistakes, so odds that treat their answers as independent are too long. The stated
 * log odds are those times `scale`, which gold teaches by logistic regression, one trial at a time.
 */
export interface Calibration {
  scale: number;
  /** One over the variance of `scale`. */
  precision: number;
}

/** How a mock task on a gold level ended. Pass it on whole. */
export interface Trial {
  /** Of its answer, before correction. */
  logOdds: number;
  right: boolean;
}

const FIRST: Calibration = { scale: 0.5, precision: 80 };
/** The estimate never sets hard, so it follows a crowd that changes. */
const MAX_PRECISION = 1000;
const MIN_SCALE = 0.25;
/** Bounds the step that any one trial can cause. */
const MAX_LOG_ODDS = 8;

/** Doubt is left as it is: scaling it would make an unlikely answer likelier. */
export function correct(calibration: Calibration | undefined, logOdds: number): number {
  return logistic(logOdds > 0 ? logOdds * (calibration ?? FIRST).scale : logOdds);
}

export function calibrate(calibration: Calibration | undefined, trial: Trial): Calibration {
  const old = calibration ?? FIRST;
  const logOdds = clamp(trial.logOdds, 0, MAX_LOG_ODDS);
  const stated = correct(old, logOdds);
  const precision = Math.min(MAX_PRECISION, old.precision + square(logOdds) * stated * (1 - stated));
  const scale = clamp(old.scale + (logOdds * (Number(trial.right) - stated)) / precision, MIN_SCALE, 1);
  return { scale: nearest(scale * 1e5) / 1e5, precision: nearest(precision * 10) / 10 };
}
