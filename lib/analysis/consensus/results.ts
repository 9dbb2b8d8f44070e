import { type Calibration, calibrate, correct } from '../../core/consensus/calibration.ts';
import { type Answers, NO_GOLD } from './answers.ts';
import { type Candidates, candidatesOf } from './candidates.ts';
import { Fit } from './fit.ts';

export interface TaskResult {
  level: string;
  answer: string;
  confidence: number;
  answers: number;
  /** How many of them gave `answer`. */
  agreeing: number;
  isGold: boolean;
}

export interface PlayerResult {
  player: string;
  accuracy: number;
  answers: number;
  /** How many of them match their task's answer. */
  agreeing: number;
  goldAnswers: number;
  goldRight: number;
}

/** Past this many answers, more mostly repeat the same mistakes, and log odds grow only as the square root. */
const INDEPENDENT_ANSWERS = 4;

/** The best answers that a whole log allows. */
export class Consensus {
  readonly #answers: Answers;
  readonly #candidates: Candidates;
  readonly #fit: Fit;
  #calibration: Calibration | undefined;

  constructor(answers: Answers) {
    this.#answers = answers;
    this.#candidates = candidatesOf(answers);
    this.#fit = new Fit(answers, this.#candidates);
    answers.gold.forEach((gold, task) => {
      if (gold === NO_GOLD) return;
      const slot = this.#bestBy(this.#fit.score, task);
      const right = this.#candidates.label[slot] === gold;
      this.#calibration = calibrate(this.#calibration, { logOdds: this.#logOdds(task, slot), right });
    });
  }

  #bestBy(values: Float64Array, task: number): number {
    const { starts, label } = this.#candidates;
    let best = starts[task] as number;
    for (let slot = best + 1; slot < (starts[task + 1] as number); slot++) {
      if (label[slot] !== this.#answers.labels.length && (values[slot] as number) > (values[best] as number))
        best = slot;
    }
    return best;
  }

  #logOdds(task: number, best: number): number {
    const { starts, answers } = this.#candidates;
    const { score } = this.#fit;
    let rivals = 0;
    for (let slot = starts[task] as number; slot < (starts[task + 1] as number); slot++)
      if (slot !== best) rivals += Math.exp((score[slot] as number) - (score[best] as number));
    return -Math.log(rivals) * Math.min(1, Math.sqrt(INDEPENDENT_ANSWERS / (answers[task] as number)));
  }

  *tasks(): Generator<TaskResult> {
    const { tasks, labels, gold } = this.#answers;
    const { label, votes, answers } = this.#candidates;
    for (const [task, level] of tasks.entries()) {
      const slot = this.#bestBy(this.#fit.chance, task);
      const isGold = gold[task] !== NO_GOLD;
      yield {
        level,
        answer: labels[label[slot] as number] as string,
        confidence: isGold ? 1 : correct(this.#calibration, this.#logOdds(task, slot)),
        answers: answers[task] as number,
        agreeing: votes[slot] as number,
        isGold,
      };
    }
  }

  *players(): Generator<PlayerResult> {
    const { players, starts, task, said, gold } = this.#answers;
    const best = gold.map(
      (_, index) => this.#candidates.label[this.#bestBy(this.#fit.chance, index)] as number,
    );
    for (const [index, player] of players.entries()) {
      const [start, end] = [starts[index] as number, starts[index + 1] as number];
      const accuracy = this.#fit.accuracy[index] as number;
      const result = { player, accuracy, answers: end - start, agreeing: 0, goldAnswers: 0, goldRight: 0 };
      for (let row = start; row < end; row++) {
        const agrees = Number(said[row] === best[task[row] as number]);
        result.agreeing += agrees;
        if (gold[task[row] as number] === NO_GOLD) continue;
        result.goldAnswers++;
        result.goldRight += agrees;
      }
      yield result;
    }
  }
}
