import { withinBytes } from './budget.ts';
import { type Calibration, calibrate, type Trial } from './calibration.ts';
import type { Lesson } from './lesson.ts';
import { hundredths, shrink } from './odds.ts';
import type { Question } from './settings.ts';
import {
  addLesson,
  countsOf,
  FADE,
  mergeTallies,
  NO_TALLY,
  scaleTally,
  type Tally,
  type TallyLimits,
} from './tally.ts';

/** How often either of two labels was given for the other. */
type Mixup = [first: string, second: string, count: number];

/** What one source of truth has taught about a crowd. */
interface Evidence extends Tally {
  mixups: Mixup[];
}

/** A pool's statistics. They are sparse and fade slowly, and any update may be lost or late. */
export interface Crowd {
  checked?: Evidence;
  /** Kept apart, so that no amount of agreement washes out what gold has shown. */
  agreed?: Evidence;
  calibration?: Calibration;
}

const LIMITS: TallyLimits = { memory: 2000, bytes: 750 };
const MIXUP_BYTES = 550;
/** Tasks retire when people agree, which flatters them. All agreement is worth at most this many checked lessons. */
const AGREEMENT_WORTH = 200;
/** How many lessons it takes to move each estimate half way from its prior. */
const ACCURACY_STRENGTH = 10;
const FREQUENCY_STRENGTH = 200;
/** The share of the prior that stays even, so that no label is ruled in or out before anyone answers. */
const EVEN_SHARE = 0.1;

function addMixup(mixups: Mixup[], { said, truth }: Lesson, count: number): Mixup[] {
  if (said === truth) return mixups;
  const [first, second] = said < truth ? [said, truth] : [truth, said];
  const old = mixups.find((mixup) => mixup[0] === first && mixup[1] === second);
  const others = mixups.filter((mixup) => mixup !== old).sort((a, b) => b[2] - a[2]);
  return withinBytes<Mixup>(
    [[first, second, hundredths((old?.[2] ?? 0) + count)], ...others],
    MIXUP_BYTES,
    1,
  );
}

export function teachCrowd(crowd: Crowd | undefined, lesson: Lesson): Crowd {
  const source = lesson.checked ? 'checked' : 'agreed';
  const old = crowd?.[source] ?? { ...NO_TALLY, mixups: [] };
  const count = hundredths(lesson.confidence * (lesson.voice ?? 1));
  const mixups =
    old.total < LIMITS.memory
      ? old.mixups
      : old.mixups.map(([first, second, times]): Mixup => [first, second, hundredths(times * FADE)]);
  return {
    ...crowd,
    [source]: { ...addLesson(old, lesson, count, LIMITS), mixups: addMixup(mixups, lesson, count) },
  };
}

export function addTrial(crowd: Crowd | undefined, trial: Trial): Crowd {
  return { ...crowd, calibration: calibrate(crowd?.calibration, trial) };
}

/** How a pool's newcomers answer, from both sources of truth. */
export interface CrowdView {
  tally: Tally;
  accuracy: number;
  /** How often each other label was mixed up with `label`. */
  mixupsWith(label: string): Map<string, number>;
}

export function viewCrowd({ labels }: Question, crowd: Crowd | undefined): CrowdView {
  const { checked, agreed } = crowd ?? {};
  const worth = AGREEMENT_WORTH / (AGREEMENT_WORTH + (agreed?.total ?? 0));
  const tally = mergeTallies(checked, agreed && scaleTally(agreed, worth));
  // Until it knows better, it supposes that people know half of the answers and guess the rest.
  const accuracy = shrink(tally.right, tally.total, (1 + 1 / labels.length) / 2, ACCURACY_STRENGTH);
  const mixupsWith = (label: string): Map<string, number> => {
    const counts = new Map<string, number>();
    const gather = (evidence: Evidence | undefined, factor: number): void => {
      for (const [first, second, count] of evidence?.mixups ?? []) {
        if (first !== label && second !== label) continue;
        const other = first === label ? second : first;
        counts.set(other, (counts.get(other) ?? 0) + count * factor);
      }
    };
    gather(checked, 1);
    gather(agreed, worth);
    return counts;
  };
  return { tally, accuracy, mixupsWith };
}

/** The probability of `label` before any answer. Gold is left out, since projects pick it to cover every label. */
export function priorOf({ labels }: Question, crowd: Crowd | undefined, label: string): number {
  const agreed = crowd?.agreed ?? NO_TALLY;
  const even = 1 / labels.length;
  const unlisted = agreed.rows.reduce((left, [, wasTrue]) => left - wasTrue, agreed.total);
  const times = countsOf(label, agreed).wasTrue + Math.max(0, unlisted) * even;
  return EVEN_SHARE * even + (1 - EVEN_SHARE) * shrink(times, agreed.total, even, FREQUENCY_STRENGTH);
}
