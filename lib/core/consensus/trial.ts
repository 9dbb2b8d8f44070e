import { addVote, type Belief, leaderOf } from './belief.ts';
import { correct, type Trial } from './calibration.ts';
import type { Crowd } from './crowd.ts';
import { hundredths } from './odds.ts';
import type { Question } from './settings.ts';
import type { Vote } from './vote.ts';

export type { Trial };

/**
 * Adds a vote to a gold level's mock task, which ends as a real task would and then starts again. The vote must
 * have been weighed before its volunteer learned from this level.
 */
export function tryOnGold(
  question: Question,
  crowd: Crowd | undefined,
  running: Belief | undefined,
  vote: Vote,
  gold: string,
): { running: Belief | undefined; trial?: Trial } {
  const belief = addVote(running, vote);
  const { answer, logOdds } = leaderOf(question, crowd, belief);
  const isSure =
    belief.votes >= question.minAnswers && correct(crowd?.calibration, logOdds) >= question.confidence;
  if (!isSure && belief.votes < question.maxAnswers) return { running: belief };
  return { running: undefined, trial: { logOdds: hundredths(logOdds), right: answer === gold } };
}
