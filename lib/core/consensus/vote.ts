import { withinBytes } from './budget.ts';
import { type Crowd, viewCrowd } from './crowd.ts';
import { type Likelihood, likelihoodOf, meanChance } from './likelihood.ts';
import { hundredths } from './odds.ts';
import type { Question } from './settings.ts';
import { NO_TALLY, type Tally } from './tally.ts';
import { isProven, recordOf, type Volunteer } from './volunteer.ts';

/** An answer, weighed by its volunteer's record. Store it whole. */
export interface Vote {
  answer: string;
  /** How much it adds to the log odds of `answer`. Never negative, or lying would be a way to steer. */
  weight: number;
  /** Labels that are often mistaken for `answer`, and how much it adds to the log odds of each. */
  near?: [label: string, weight: number][];
  /** How much it may teach the crowd, when that is less than 1. */
  voice?: number;
}

type Weights = Pick<Vote, 'weight' | 'near'>;

const MAX_NEAR = 2;
const NEAR_BYTES = 50;
const MIN_NEAR_WEIGHT = 0.1;
/** After this many lessons a volunteer teaches the crowd half as much, so that it is not the busiest few. */
const VOICE_LESSONS = 10;
/** Strangers come in any number, so each teaches the crowd less. */
const STRANGER_VOICE = 0.5;

function weightsOf({ ifTrue, ifOther }: Likelihood): Weights {
  const ranked = ifOther.toSorted((a, b) => b[1] - a[1]);
  const split = Math.min(MAX_NEAR, ranked.length - 1);
  const base = meanChance(ranked.slice(split));
  const weight = hundredths(Math.max(0, Math.log(ifTrue / base)));
  const candidates = ranked
    .slice(0, split)
    .map(([label, chance]): [string, number] => [
      label,
      Math.min(weight, hundredths(Math.log(chance / base))),
    ])
    .filter(([, share]) => share >= MIN_NEAR_WEIGHT);
  const near = withinBytes(candidates, NEAR_BYTES, 1);
  return near.length > 0 ? { weight, near } : { weight };
}

export function weigh(
  question: Question,
  crowd: Crowd | undefined,
  volunteer: Volunteer | undefined,
  answer: string,
  isGuest: boolean,
): Vote {
  const view = viewCrowd(question, crowd);
  const weighBy = (tally: Tally): Weights => weightsOf(likelihoodOf(question, view, tally, answer));
  const record = recordOf(volunteer);
  let weights = weighBy(record);
  if (isGuest && volunteer?.agreed) {
    // Guests can agree among themselves at will, so only gold lifts one above a newcomer.
    const [newcomer, onGold] = [weighBy(NO_TALLY), weighBy(volunteer.checked ?? NO_TALLY)];
    const limit = onGold.weight > newcomer.weight ? onGold : newcomer;
    if (weights.weight > limit.weight) weights = limit;
  }
  const trust = isGuest && !isProven(question, volunteer) ? STRANGER_VOICE : 1;
  const voice = hundredths((trust * VOICE_LESSONS) / (VOICE_LESSONS + record.total));
  return { answer, ...weights, ...(voice < 1 && { voice }) };
}
