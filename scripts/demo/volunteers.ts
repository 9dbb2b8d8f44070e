// Generated tasks, and the simulated volunteers who answer them.
import { greatest, shuffler } from 'd3-array';
import { LABELS, type Label } from '../../demo/seabed/pictures.ts';
import { createRandom, hashText } from '../../lib/core/random.ts';

export interface Task {
  id: string;
  truth: Label;
}

export interface Volunteer {
  id: string;
  kind: 'careful' | 'careless' | 'stubborn';
}

export const STUBBORN_ANSWER: Label = 'sand';
/** How often each kind looks and sees the truth. Otherwise they guess. */
const ATTENTION = { careful: 0.8, careless: 0.15 } as const;

/** Enough that a majority's accuracy does not hang on who happened to be asked. */
const DRAWS = 200;

const drawLabel = (random: () => number): Label => LABELS[Math.floor(random() * LABELS.length)] as Label;

export function generateTasks(name: string, count: number): Task[] {
  const random = createRandom(hashText(name));
  return Array.from({ length: count }, (_, index) => ({
    id: `${name}-${index + 1}`,
    truth: drawLabel(random),
  }));
}

/** The first is stubborn, and every third is careless. */
export function generateVolunteers(count: number): Volunteer[] {
  return Array.from({ length: count }, (_, index) => ({
    id: `volunteer-${index + 1}`,
    kind: index === 0 ? 'stubborn' : index % 3 === 2 ? 'careless' : 'careful',
  }));
}

/** It depends on the pair alone, so that both ways of asking get the same answers. */
export function answerOf({ id, kind }: Volunteer, task: Task): Label {
  if (kind === 'stubborn') return STUBBORN_ANSWER;
  const random = createRandom(hashText(`${id} ${task.id}`));
  return random() < ATTENTION[kind] ? task.truth : drawLabel(random);
}

/** How often the usual method is right: ask `count` volunteers at random, and take the commonest answer. */
export function majorityAccuracy(volunteers: readonly Volunteer[], task: Task, count: number): number {
  const shuffle = shuffler(createRandom(hashText(task.id)));
  const all = volunteers.map((volunteer) => answerOf(volunteer, task));
  const isRight = (): boolean => {
    const answers = shuffle(all).slice(0, count);
    return greatest(answers, (answer) => answers.filter((other) => other === answer).length) === task.truth;
  };
  return Array.from({ length: DRAWS }, isRight).filter(Boolean).length / DRAWS;
}
