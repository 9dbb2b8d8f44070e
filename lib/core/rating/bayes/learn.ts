// How the game-wide terms are learned: a Kalman filter on the forecast's log-odds, one variance a term.
import { clamp } from '../../arithmetic.ts';
import { logistic, type Rating, type Terms } from '../model.ts';
import type { Evidence } from './evidence.ts';
import { attenuation, toVariance } from './filter.ts';
import { calibrate, TERM, TERM_COUNT, TERM_SPECS, termAt } from './terms.ts';

/** The share of its first variance that a term regains with each outcome, so that it can follow a changing game. */
const WANDER = 5e-7;

/** Around here a player stops counting as evidence of what newcomers are like. */
const VETERAN_ATTEMPTS = 100;

/** One step of the filter, in place. `slopes` are those of `logit` in the terms from `first` on. */
function update(
  terms: number[],
  first: number,
  slopes: readonly number[],
  logit: number,
  credit: number,
  newness = 1,
): void {
  let doubt = 0;
  for (let index = 0; index < slopes.length; index++) {
    const slope = slopes[index] ?? 0;
    doubt += slope * slope * termAt(terms, TERM_COUNT + first + index);
  }
  const forecast = logistic(logit);
  const information = forecast * (1 - forecast);
  // The steepest that the curve can be, since the tangent at a long shot would allow a wild step.
  const damping = 1 / (1 + doubt / 4);

  for (let index = 0; index < slopes.length; index++) {
    const term = first + index;
    const slope = slopes[index] ?? 0;
    const spec = TERM_SPECS[term];
    if (slope === 0 || !spec) continue;
    const own = termAt(terms, TERM_COUNT + term);
    const gain = own * slope * damping * (term <= TERM.playerSpread ? newness : 1);
    const ceiling = spec.doubt * spec.doubt;
    const regained = (spec.wander ?? WANDER) * ceiling;
    terms[term] = clamp(termAt(terms, term) + gain * (credit - forecast), spec.min, spec.max);
    terms[TERM_COUNT + term] = Math.min(ceiling, own * (1 - gain * slope * information) + regained);
  }
}

/**
 * It forecasts again with the present terms, so a lesson that has been learned since is not learned twice,
 * however late the outcome comes.
 */
export function updateTerms(terms: Terms, evidence: Evidence, against: Rating, credit: number): number[] {
  const { base, slopes, playerVariance } = evidence;
  const next = terms.slice();
  let logit = base;
  for (let term = 0; term < slopes.length; term++) logit += (slopes[term] ?? 0) * termAt(terms, term);
  const tenure = evidence.attempts / VETERAN_ATTEMPTS;
  update(next, 0, slopes, logit, credit, 1 / (1 + tenure * tenure));

  const g = attenuation(playerVariance + toVariance(against.deviation));
  const lead = logit / g;
  const calibrationSlopes = [g * termAt(terms, TERM.sharpness), g * (lead + termAt(terms, TERM.bias))];
  update(next, TERM.bias, calibrationSlopes, calibrate(terms, g, lead), credit);
  return next;
}
