import { addVote, type Belief, conclude } from './belief.ts';
import type { Crowd } from './crowd.ts';
import type { Lesson } from './lesson.ts';
import { hundredths } from './odds.ts';
import type { Question } from './settings.ts';
import type { Vote } from './vote.ts';

/** What a vote teaches when gold or an expert gives the truth. */
export function checkedLesson({ answer, voice }: Vote, truth: string): Lesson {
  return { said: answer, truth, confidence: 1, checked: true, ...(voice !== undefined && { voice }) };
}

/**
 * What each vote on an agreed task teaches: nothing, unless the other votes alone make `answer` likelier than not.
 * A higher bar would grade dissenters more often than those who agreed, whose own vote was needed to retire the task.
 */
export function lessonsOf(
  question: Question,
  crowd: Crowd | undefined,
  votes: readonly Vote[],
  answer: string,
): (Lesson | undefined)[] {
  return votes.map((vote, index) => {
    const others = votes.toSpliced(index, 1).reduce<Belief | undefined>(addVote, undefined);
    if (!others?.weight) return undefined;
    const found = conclude(question, crowd, others);
    if (found.answer !== answer || found.confidence <= 0.5) return undefined;
    return { ...checkedLesson(vote, answer), confidence: hundredths(found.confidence), checked: false };
  });
}
