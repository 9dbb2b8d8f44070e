import { addLesson, type Confusion, countWhere, NO_CONFUSION } from './confusion.ts';
import { type Crowd, crowdAccuracy } from './crowd.ts';
import type { Lesson } from './lesson.ts';
import { shrink } from './odds.ts';
import type { Question } from './settings.ts';

/** One person's record in one pool. */
export interface Volunteer {
  checked?: Confusion;
  agreed?: Confusion;
}

export function teachVolunteer(volunteer: Volunteer | undefined, lesson: Lesson): Volunteer {
  const source = lesson.checked ? 'checked' : 'agreed';
  return {
    ...volunteer,
    [source]: addLesson(volunteer?.[source] ?? NO_CONFUSION, lesson, lesson.confidence, 12),
  };
}

/** Whether guessing, or always saying one label, is an implausible explanation of their checked answers. */
export function isProven(question: Question, volunteer: Volunteer | undefined): boolean {
  const checked = volunteer?.checked;
  if (!checked) return false;
  const { total, right, cells } = checked;
  const matches = cells.reduce(
    (sum, [, said, count]) => sum + count * countWhere(checked, (truth) => truth === said),
    0,
  );
  const chance = Math.max(1 / question.labels.length, matches / (total * total));
  if (right <= chance * total) return false;
  const wrong = total - right;
  const surprise =
    right * Math.log(right / (chance * total)) +
    (wrong > 0 ? wrong * Math.log(wrong / ((1 - chance) * total)) : 0);
  return surprise >= Math.log(50);
}

/** The share of their picks that should be gold. */
export function goldShare(question: Question, volunteer: Volunteer | undefined): number {
  return isProven(question, volunteer) ? 0.1 : 0.4;
}

export function accuracyOf(
  question: Question,
  crowd: Crowd | undefined,
  volunteer: Volunteer | undefined,
): number {
  const { checked = NO_CONFUSION, agreed = NO_CONFUSION } = volunteer ?? {};
  return shrink(
    checked.right + agreed.right,
    checked.total + agreed.total,
    crowdAccuracy(question, crowd),
    5,
  );
}
