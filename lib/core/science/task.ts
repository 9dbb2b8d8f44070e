// A task's life: it takes votes until it is sure or out of answers, unless an expert steps in.
import { addVote, type Belief, conclude, disagreement } from '../consensus/belief.ts';
import type { Crowd } from '../consensus/crowd.ts';
import type { Question } from '../consensus/settings.ts';
import type { Vote } from '../consensus/vote.ts';
import { hashText } from '../random.ts';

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
  /** A checksum of who has voted since it was last opened, weighed or not. A rebuild that finds the same leaves it be. */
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
  player: string;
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

const hear = (heard: number, { player }: Cast): number => (heard + hashText(player)) % 2 ** 32;

/** Anyone can make guests, so the unproven may fill only half of a task, which leaves room to outvote them. */
const unprovenLimit = ({ maxAnswers }: TaskRules): number => Math.ceil(maxAnswers / 2);

function addToBallot(rules: TaskRules, before: Task, cast: Cast): Task {
  const task = { ...before, heard: hear(before.heard, cast) };
  const { ballot } = task;
  const vouches = !rules.needsProof || !cast.unproven;
  if (!ballot || (!vouches && ballot.unproven >= unprovenLimit(rules))) return task;
  return {
    ...task,
    answers: task.answers + 1,
    ballot: {
      need: ballot.need,
      belief: addVote(ballot.belief, cast.vote),
      unproven: ballot.unproven + (vouches ? 0 : 1),
      vouched: vouches ? [...new Set([...ballot.vouched, cast.vote.answer])] : ballot.vouched,
    },
  };
}

function countBallot(rules: TaskRules, task: Task): Task {
  const { question, crowd, maxAnswers } = rules;
  const { ballot } = task;
  if (!ballot?.belief) return task;
  const { belief, vouched, unproven } = ballot;
  const { answer, confidence } = conclude(question, crowd, belief);
  const isSure =
    confidence >= question.confidence && belief.votes >= Math.min(question.minAnswers, maxAnswers);
  const counted = { ...task, answer, confidence };

  if (isSure && vouched.includes(answer)) return { ...counted, state: 'agreed', ballot: undefined };
  if (belief.votes >= maxAnswers && vouched.length > 0)
    return { ...counted, state: 'disputed', ballot: undefined };
  let need: Need = disagreement(belief) > CONTESTED ? 'strong' : 'anyone';
  if (isSure || unproven >= unprovenLimit(rules)) need = 'proven';
  return { ...counted, ballot: { ...ballot, need } };
}

export function castVote(rules: TaskRules, before: Task | undefined, cast: Cast): Task {
  const task = addToBallot(rules, before ?? UNSTARTED, cast);
  return task.answers === before?.answers ? task : countBallot(rules, task);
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

/**
 * The task as these votes leave it, which are all that still stand since it was last opened. They are all weighed
 * before it may close. `former` is what the last recount replaced, which comes back if its votes have.
 */
export function recountTask(
  rules: TaskRules,
  task: Task | undefined,
  former: Task | undefined,
  votes: readonly Cast[],
): Task | undefined {
  const heard = votes.reduce(hear, 0);
  const { reopened, answer } = task ?? UNSTARTED;
  if (task?.state === 'decided' || heard === (task?.heard ?? 0)) return task;
  if (former?.heard === heard && former.reopened?.position === reopened?.position) return former;
  if (votes.length === 0 && !reopened) return undefined;
  const start = { ...UNSTARTED, answer, answers: reopened?.answers ?? 0, reopened };
  return countBallot(
    rules,
    votes.reduce((open: Task, cast) => addToBallot(rules, open, cast), start),
  );
}

/** Whether its answers can be graded. */
export function isSettled(task: Task | undefined): task is Task {
  return task?.state === 'agreed' || task?.state === 'decided';
}
