import type { Crowd } from './crowd.ts';
import { hundredths, logit } from './odds.ts';
import type { Question } from './settings.ts';
import { accuracyOf, type Volunteer } from './volunteer.ts';

/** An answer, weighed by its volunteer's record. Store it whole: it may have more fields than these. */
export interface Vote {
  answer: string;
  /** How much it adds to the log odds of `answer`. */
  weight: number;
  /** Labels that are often mistaken for `answer`, and how much it adds to the log odds of each. */
  near?: [label: string, weight: number][];
  /** How much it may teach the crowd, when that is less than 1. */
  voice?: number;
}

export function weigh(
  question: Question,
  crowd: Crowd | undefined,
  volunteer: Volunteer | undefined,
  answer: string,
  isGuest: boolean,
): Vote {
  const weightOf = (record: Volunteer | undefined): number =>
    Math.max(0, logit(accuracyOf(question, crowd, record)) + Math.log(question.labels.length - 1));
  const checked = volunteer?.checked && { checked: volunteer.checked };
  const limit = isGuest ? Math.max(weightOf(undefined), weightOf(checked)) : Infinity;
  return { answer, weight: hundredths(Math.min(limit, weightOf(volunteer))) };
}
