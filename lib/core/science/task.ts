// A task's life: it takes votes until it is sure or out of answers, unless an expert steps in.
import { addVote, type Belief, conclude, disagreement } from '../consensus/belief.ts';
import type { Crowd } from '../consensus/crowd.ts';
import type { Question } from '../consensus/settings.ts';
import type { Vote } from '../consensus/vote.ts';

export const TASK_STATES = ['open', 'agreed', 'disputed', 'decided'] as const;
export type TaskState = (typeof TASK_STATES)[number];

/** Who should answer an open task next: anyone, a strong volunteer, or one who is trusted or proven on gold. */
export const NEEDS = ['anyone', 'strong', 'proven'] as const;
export type Need = (typeof NEEDS)[number];

export interface Task {
  state: TaskState;
  answer: string;
  confidence: number;
  /** The answers that it has weighed. */
  answers: number;
  /** The votes that have come since it was last opened, weighed or not. A rebuild that finds as many leaves it be. */
  heard: number;
  /** The level's position, and its count of answers, when an expert reopened it. */
  reopened?: { position: number; answers: number } | undefined;
  /** Absent once it is closed. */
  ballot?: Ballot | undefined;
}

/** What an open task keeps of its votes. */
interface Ballot {
  need: Need;
  belief?: Belief | undefined;
  unproven: number;
  /** The labels that someone trusted or proven has given. */
  vouched: string[];
}

export interface TaskRules {
  question: Question;
  crowd: Crowd | undefined;
  /** Whether guests must be proven on gold before they can close it. */
  needsProof: boolean;
  maxAnswers: number;
}

export interface Cast {
  vote: Vote;
  unproven?: true | undefined;
}

const EMPTY_BALLOT: Ballot = { need: 'anyone', unproven: 0, vouched: [] };
const UNSTARTED: Task = {
  state: 'open',
  answer: '',
  confidence: 0,
  answers: 0,
  heard: 0,
  ballot: EMPTY_BALLOT,
};
/** Above this much disagreement, a task is kept for strong volunteers. */
const CONTESTED = 0.15;

export function castVote(
  { question, crowd, needsProof, maxAnswers }: TaskRules,
  before: Task | undefined,
  { vote, unproven }: Cast,
): Task {
  const task = { ...(before ?? UNSTARTED), heard: (before?.heard ?? 0) + 1 };
  const { ballot } = task;
  const vouches = !needsProof || !unproven;
  // Anyone can make guests, so the unproven may fill only half of a task, which leaves room to outvote them.
  const unprovenLimit = Math.ceil(maxAnswers / 2);
  if (!ballot || (!vouches && ballot.unproven >= unprovenLimit)) return task;

  const belief = addVote(ballot.belief, vote);
  const { answer, confidence } = conclude(question, crowd, belief);
  const answers = task.answers + 1;
  const weighed = answers - (task.reopened?.answers ?? 0);
  const vouched = vouches ? [...new Set([...ballot.vouched, vote.answer])] : ballot.vouched;
  const strangers = ballot.unproven + (vouches ? 0 : 1);
  const isSure = confidence >= question.confidence && weighed >= Math.min(question.minAnswers, maxAnswers);
  const voted = { ...task, answer, confidence, answers };

  if (isSure && vouched.includes(answer)) return { ...voted, state: 'agreed', ballot: undefined };
  if (weighed >= maxAnswers && vouched.length > 0) return { ...voted, state: 'disputed', ballot: undefined };
  let need: Need = disagreement(belief) > CONTESTED ? 'strong' : 'anyone';
  if (isSure || strangers >= unprovenLimit) need = 'proven';
  return { ...voted, ballot: { need, belief, unproven: strangers, vouched } };
}

export function decideTask(task: Task | undefined, answer: string): Task {
  return { ...(task ?? UNSTARTED), state: 'decided', answer, confidence: 1, ballot: undefined };
}

/** It is asked afresh, since whatever made the expert doubt it would outweigh the new answers too. */
export function reopenTask(task: Task, position: number): Task {
  if (task.state === 'open') return task;
  return {
    ...task,
    state: 'open',
    confidence: 0,
    heard: 0,
    reopened: { position, answers: task.answers },
    ballot: EMPTY_BALLOT,
  };
}

/** The task as these votes leave it, which are all that still stand since it was last opened. */
export function recountTask(rules: TaskRules, task: Task, votes: readonly Cast[]): Task | undefined {
  if (task.state === 'decided' || votes.length === task.heard) return task;
  const { reopened, answer } = task;
  const start: Task | undefined = reopened && { ...UNSTARTED, answer, answers: reopened.answers, reopened };
  return votes.reduce((counted: Task | undefined, cast) => castVote(rules, counted, cast), start);
}

/** Whether its answers can be graded. */
export function isSettled(task: Task | undefined): task is Task {
  return task?.state === 'agreed' || task?.state === 'decided';
}
