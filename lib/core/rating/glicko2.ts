// Glicko-2 (Glickman, "Example of the Glicko-2 system"). His symbols: phi is a deviation in logits, sigma a
// volatility, `information` is 1/v, and `surprise` is the sum of g × (score − E).
import * as z from 'zod';
import { square } from '../arithmetic.ts';
import { type Guarded, guardLevel, guardSchema } from './guard.ts';
import {
  type Estimate,
  logistic,
  MAX_DEVIATION,
  type Model,
  type Observation,
  POINTS_PER_LOGIT,
  type Rating,
} from './model.ts';

/** With one match a period, volatility runs away after some 200,000 matches unless it is capped. */
const MAX_VOLATILITY = 0.1;
/** Volatility keeps a settled level's deviation so wide that even one outcome would move it too far for the guard. */
const SETTLED_DEVIATION = 100;
const MAX_GUARDED_STEP = 20;
const ATTENUATION_PER_VARIANCE = 3 / (Math.PI * POINTS_PER_LOGIT) ** 2;
const SOLVER_TOLERANCE = 1e-8;
/** After a Newton step this small, the error is under its square: Glickman's tolerance at worst. */
const LAST_NEWTON_STEP = 5e-4;
const MAX_SOLVER_STEPS = 100;

export const glicko2SettingsSchema = z.strictObject({
  name: z.literal('glicko2'),
  tau: z
    .number()
    .min(0.01)
    .max(2)
    .default(0.5)
    .describe("Glickman's tau, which limits how fast volatility changes."),
  volatility: z
    .number()
    .min(0.001)
    .max(MAX_VOLATILITY)
    .default(0.06)
    .describe('The volatility to start at. It never rises above 0.1. Each outcome is one rating period.'),
  forecast: z
    .enum(['ratings', 'level-deviation', 'both-deviations'])
    .default('both-deviations')
    .describe('Which deviations pull a forecast towards one half.'),
  guard: guardSchema.default(false),
});
export type Glicko2Settings = z.output<typeof glicko2SettingsSchema>;

export interface Glicko2Rating extends Rating {
  volatility: number;
}

export interface Glicko2Match {
  opponent: Rating;
  score: number;
}

/** Glickman's g, from a variance in rating points squared. */
function attenuation(variance: number): number {
  return 1 / Math.sqrt(1 + ATTENUATION_PER_VARIANCE * variance);
}

function expectedScore(self: Rating, opponent: Rating, g: number): number {
  return logistic((g * (self.rating - opponent.rating)) / POINTS_PER_LOGIT);
}

/**
 * Step 5: the root of Glickman's f, multiplied through by 1/v² and written in x = ln(new sigma² / sigma²).
 * Newton's method reaches it in a step or two from 0, and bisection takes over if a step leaves the bracket.
 */
function nextVolatility(
  sigma: number,
  phiSquared: number,
  information: number,
  surprise: number,
  tau: number,
): number {
  const tauSquared = tau * tau;
  let low = -tauSquared / 2; // `pull` is never below -1/2
  let high = (tauSquared * square(surprise * MAX_VOLATILITY)) / 2; // any root above this is past the cap
  let x = 0;
  let variance = sigma * sigma;
  for (let step = 0; step < MAX_SOLVER_STEPS; step++) {
    const spread = 1 + information * (phiSquared + variance);
    const share = (information * variance) / spread;
    const pull = ((surprise * surprise * variance) / (spread * spread) - share) / 2;
    const f = tauSquared * pull - x;
    const slope = tauSquared * (pull * (1 - 2 * share) - (share * share) / 2) - 1;
    if (f > 0) low = x;
    else high = x;

    const newton = x - f / slope;
    const next = newton >= low && newton <= high ? newton : (low + high) / 2;
    variance = sigma * sigma * Math.exp(next);
    if (Math.abs(next - x) < (next === newton ? LAST_NEWTON_STEP : SOLVER_TOLERANCE)) break;
    x = next;
  }
  return Math.min(MAX_VOLATILITY, Math.sqrt(variance));
}

/** Steps 5 to 7, from the sums over a period's matches. */
function conclude(
  { rating, deviation }: Rating,
  sigma: number,
  information: number,
  surprise: number,
  tau: number,
): Glicko2Rating {
  const phiSquared = square(deviation / POINTS_PER_LOGIT);
  const volatility =
    information === 0 ? sigma : nextVolatility(sigma, phiSquared, information, surprise, tau);
  const widened = phiSquared + volatility * volatility;
  const newPhiSquared = widened / (1 + widened * information);
  return {
    rating: rating + POINTS_PER_LOGIT * newPhiSquared * surprise,
    deviation: Math.min(MAX_DEVIATION, POINTS_PER_LOGIT * Math.sqrt(newPhiSquared)),
    volatility,
  };
}

/** One rating period. With no matches, only the deviation grows. */
export function ratePeriod(
  self: Glicko2Rating,
  matches: readonly Glicko2Match[],
  tau: number,
): Glicko2Rating {
  let information = 0;
  let surprise = 0;
  for (const { opponent, score } of matches) {
    const g = attenuation(square(opponent.deviation));
    const expected = expectedScore(self, opponent, g);
    information += g * g * expected * (1 - expected);
    surprise += g * (score - expected);
  }
  return conclude(self, self.volatility, information, surprise, tau);
}

/** Each match is one period, and both sides are updated from each other's values before it. */
export function createGlicko2(settings: Glicko2Settings): Model {
  const levelWeight = settings.forecast === 'ratings' ? 0 : 1;
  const playerWeight = settings.forecast === 'both-deviations' ? 1 : 0;

  const forecast = (player: Rating, level: Rating): number => {
    const variance = playerWeight * square(player.deviation) + levelWeight * square(level.deviation);
    return expectedScore(player, level, attenuation(variance));
  };
  const rate = (self: Estimate & Partial<Glicko2Rating>, opponent: Rating, score: number): Glicko2Rating => {
    // A period of one match, without the list that `ratePeriod` would need.
    const g = attenuation(square(opponent.deviation));
    const expected = expectedScore(self, opponent, g);
    const sigma = self.volatility ?? settings.volatility;
    return conclude(self, sigma, g * g * expected * (1 - expected), g * (score - expected), settings.tau);
  };
  /** Takes only the guard's share of a whole update. */
  const rateGuarded = (
    level: Guarded & Partial<Glicko2Rating>,
    observation: Observation,
    score: number,
  ): Guarded & Glicko2Rating => {
    const { weight, by } = guardLevel(level, observation, SETTLED_DEVIATION);
    const largestStep = square(level.deviation) / POINTS_PER_LOGIT;
    const share =
      level.deviation > SETTLED_DEVIATION ? weight : weight * Math.min(1, MAX_GUARDED_STEP / largestStep);
    const whole = rate(level, observation.before, score);
    const towards = (from: number, to: number): number => from + share * (to - from);
    return {
      rating: towards(level.rating, whole.rating),
      deviation: towards(level.deviation, whole.deviation),
      volatility: towards(level.volatility ?? settings.volatility, whole.volatility),
      by,
    };
  };

  return {
    firstPlayer: (_terms, start) => start,
    firstLevel: (_terms, start, seed) => ({
      rating: seed.rating ?? start.rating,
      deviation: seed.deviation ?? start.deviation,
    }),
    forecaster: (_terms, player) => (level) => forecast(player, level),
    reach: () => 0,
    ratePlayer: (_terms, player, level, _attempt, credit) => ({
      estimate: rate(player, level, credit),
      forecast: forecast(player, level),
    }),
    rateLevel: (_terms, level, observation, credit) =>
      settings.guard
        ? rateGuarded(level, observation, 1 - credit)
        : rate(level, observation.before, 1 - credit),
  };
}
