import { addLesson, type Confusion, NO_CONFUSION } from './confusion.ts';
import type { Lesson } from './lesson.ts';
import { shrink } from './odds.ts';
import type { Question } from './settings.ts';
import type { Trial } from './trial.ts';

/** A pool's statistics. Any update may be lost or late. */
export interface Crowd {
  answers: Confusion;
  trials: Trial[];
}

const NO_CROWD: Crowd = { answers: NO_CONFUSION, trials: [] };

export function teachCrowd(crowd: Crowd | undefined, lesson: Lesson): Crowd {
  const old = crowd ?? NO_CROWD;
  return { ...old, answers: addLesson(old.answers, lesson, lesson.confidence * (lesson.voice ?? 1), 60) };
}

export function addTrial(crowd: Crowd | undefined, trial: Trial): Crowd {
  const old = crowd ?? NO_CROWD;
  return { ...old, trials: [...old.trials.slice(-19), trial] };
}

export function crowdAccuracy({ labels }: Question, crowd: Crowd | undefined): number {
  const { right, total } = (crowd ?? NO_CROWD).answers;
  return shrink(right, total, (1 + 1 / labels.length) / 2, 10);
}
