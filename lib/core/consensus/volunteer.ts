import { type Crowd, viewCrowd } from './crowd.ts';
import type { Lesson } from './lesson.ts';
import { divergence, shrink } from './odds.ts';
import type { Question } from './settings.ts';
import { addLesson, mergeTallies, NO_TALLY, type Tally, type TallyLimits } from './tally.ts';

/** One person's record in one pool. */
export interface Volunteer {
  checked?: Tally;
  agreed?: Tally;
}

const LIMITS: TallyLimits = { memory: 200, bytes: 130 };
/** Agreement comes mostly from easy tasks, so it shows less than gold does. */
const AGREEMENT_COUNT = 0.5;
/** How many lessons it takes to move a volunteer's accuracy half way from the pool's. */
const SKILL_STRENGTH = 6;

/** A record is proof once a guesser would have at most one chance in this many of matching it. */
const PROOF_ODDS = 50;
/** Rare labels have no rows, which would make luck look scarcer than it is. */
const MIN_CHANCE = 0.25;

const NEWCOMER_GOLD = 0.5;
const DOUBTFUL_GOLD = 0.25;
const PROVEN_GOLD = 0.05;
/** The gold levels over which a newcomer's share falls half way to that of the doubtful. */
const NEWCOMER_LEVELS = 10;

export function teachVolunteer(volunteer: Volunteer | undefined, lesson: Lesson): Volunteer {
  const source = lesson.checked ? 'checked' : 'agreed';
  const count = lesson.checked ? 1 : AGREEMENT_COUNT * lesson.confidence;
  return { ...volunteer, [source]: addLesson(volunteer?.[source] ?? NO_TALLY, lesson, count, LIMITS) };
}

/** The share right of someone who gives each label as often as this record does, without looking. */
function chanceOf({ labels }: Question, { total, rows }: Tally): number {
  const matches = rows.reduce((sum, [, wasTrue, said]) => sum + wasTrue * said, 0);
  return Math.max(MIN_CHANCE, 1 / labels.length, matches / (total * total));
}

/** Whether guessing, or always giving one label, is an implausible explanation of their checked answers. */
export function isProven(question: Question, volunteer: Volunteer | undefined): boolean {
  const checked = volunteer?.checked;
  if (!checked) return false;
  const chance = chanceOf(question, checked);
  const share = checked.right / checked.total;
  // Counts that have faded are rounded, so a lead of under one answer may be no lead at all.
  if ((share - chance) * checked.total < 1) return false;
  return checked.total * divergence(share, chance) >= Math.log(PROOF_ODDS);
}

/** The share of their picks that should be gold. */
export function goldShare(question: Question, volunteer: Volunteer | undefined): number {
  if (isProven(question, volunteer)) return PROVEN_GOLD;
  const newness = NEWCOMER_LEVELS / (NEWCOMER_LEVELS + (volunteer?.checked?.total ?? 0));
  return DOUBTFUL_GOLD + (NEWCOMER_GOLD - DOUBTFUL_GOLD) * newness;
}

export function recordOf(volunteer: Volunteer | undefined): Tally {
  return mergeTallies(volunteer?.checked, volunteer?.agreed);
}

export function skillOf({ right, total }: Tally, crowdAccuracy: number): number {
  return shrink(right, total, crowdAccuracy, SKILL_STRENGTH);
}

/** The chance that their next answer is right. */
export function accuracyOf(
  question: Question,
  crowd: Crowd | undefined,
  volunteer: Volunteer | undefined,
): number {
  return skillOf(recordOf(volunteer), viewCrowd(question, crowd).accuracy);
}
