import { addVote, type Belief, conclude } from './belief.ts';
import type { Crowd } from './crowd.ts';
import type { Lesson } from './lesson.ts';
import type { Question } from './settings.ts';
import type { Vote } from './vote.ts';

/** What each vote on an agreed task teaches: nothing, where the other votes alone do not support `answer`. */
export function lessonsOf(
  question: Question,
  crowd: Crowd | undefined,
  votes: readonly Vote[],
  answer: string,
): (Lesson | undefined)[] {
  return votes.map((vote, index) => {
    const others = votes.filter((_, other) => other !== index).reduce<Belief | undefined>(addVote, undefined);
    const found = others && conclude(question, crowd, others);
    if (found?.answer !== answer || found.confidence <= 0.5) return undefined;
    return { said: vote.answer, truth: answer, confidence: found.confidence, checked: false };
  });
}

/** What a vote teaches when gold or an expert gives the truth. */
export function checkedLesson({ answer, voice }: Vote, truth: string): Lesson {
  return { said: answer, truth, confidence: 1, checked: true, ...(voice !== undefined && { voice }) };
}
