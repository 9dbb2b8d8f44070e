import { addVote, type Belief, conclude } from '../../lib/core/consensus/belief.ts';
import { addTrial, type Crowd, teachCrowd } from '../../lib/core/consensus/crowd.ts';
import { checkedLesson, lessonsOf } from '../../lib/core/consensus/grading.ts';
import type { Lesson } from '../../lib/core/consensus/lesson.ts';
import type { Question } from '../../lib/core/consensus/settings.ts';
import { tryOnGold } from '../../lib/core/consensus/trial.ts';
import { teachVolunteer, type Volunteer } from '../../lib/core/consensus/volunteer.ts';
import { type Vote, weigh } from '../../lib/core/consensus/vote.ts';
import type { Answer } from './sets.ts';

export interface Verdict {
  answer: string;
  confidence?: number;
  /** How many answers it took. */
  answers: number;
}

/** One pool under the live model, fed a task at a time. */
export class LivePool {
  crowd: Crowd | undefined;
  readonly volunteers = new Map<string, Volunteer>();
  readonly #question: Question;
  readonly #areGuests: boolean;

  constructor(question: Question, areGuests: boolean) {
    this.#question = question;
    this.#areGuests = areGuests;
  }

  weigh({ player, answer }: Answer): Vote {
    return weigh(this.#question, this.crowd, this.volunteers.get(player), answer, this.#areGuests);
  }

  #teach(player: string, lesson: Lesson): void {
    this.volunteers.set(player, teachVolunteer(this.volunteers.get(player), lesson));
    this.crowd = teachCrowd(this.crowd, lesson);
  }

  playGold(answers: readonly Answer[], gold: string): void {
    let running: Belief | undefined;
    for (const answer of answers) {
      const vote = this.weigh(answer);
      const tried = tryOnGold(this.#question, this.crowd, running, vote, gold);
      running = tried.running;
      if (tried.trial) this.crowd = addTrial(this.crowd, tried.trial);
      this.#teach(answer.player, checkedLesson(vote, gold));
    }
  }

  /** Takes answers until the task retires or they run out. */
  playTask(answers: readonly Answer[]): Verdict {
    const question = this.#question;
    const votes: Vote[] = [];
    let belief: Belief | undefined;
    let found = { answer: '', confidence: 0 };
    for (const answer of answers.slice(0, question.maxAnswers)) {
      const vote = this.weigh(answer);
      votes.push(vote);
      belief = addVote(belief, vote);
      found = conclude(question, this.crowd, belief);
      if (votes.length < question.minAnswers || found.confidence < question.confidence) continue;
      lessonsOf(question, this.crowd, votes, found.answer).forEach((lesson, index) => {
        if (lesson) this.#teach(answers[index]?.player ?? '', lesson);
      });
      break;
    }
    return { ...found, answers: votes.length };
  }
}
