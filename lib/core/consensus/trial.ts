import { addVote, type Belief, conclude } from './belief.ts';
import type { Crowd } from './crowd.ts';
import type { Question } from './settings.ts';
import type { Vote } from './vote.ts';

/** How a mock task on a gold level ended. Pass it on whole. */
export interface Trial {
  confidence: number;
  right: boolean;
}

/** Adds a vote to a gold level's mock task. When that ends, it gives a trial and the next one starts. */
export function tryOnGold(
  question: Question,
  crowd: Crowd | undefined,
  running: Belief | undefined,
  vote: Vote,
  gold: string,
): { running: Belief | undefined; trial?: Trial } {
  const belief = addVote(running, vote);
  const { answer, confidence } = conclude(question, crowd, belief);
  const sure = belief.votes >= question.minAnswers && confidence >= question.confidence;
  if (!sure && belief.votes < question.maxAnswers) return { running: belief };
  return { running: undefined, trial: { confidence, right: answer === gold } };
}
