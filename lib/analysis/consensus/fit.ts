import { clamp } from '../../core/arithmetic.ts';
import { oddsRatio, scaleOdds, shrink } from '../../core/consensus/odds.ts';
import { type Answers, NO_GOLD } from './answers.ts';
import type { Candidates } from './candidates.ts';
import { Confusion, type Typical, typicalOf } from './confusion.ts';
import { firstVote } from './first-vote.ts';
import { addAt } from './groups.ts';

const MIN_ROUNDS = 3;
const MAX_ROUNDS = 30;
/** Most of the gain comes in the first rounds, so a very large log gets fewer: about this many answers in all. */
const MAX_WORK = 40_000_000;
/** The fit ends when a round moves the average task's probabilities by less than this. */
const TOLERANCE = 0.002;
/** A candidate less likely than this adds to nobody's record, which spares most of the work once tasks are clear. */
const NEGLIGIBLE = 1e-5;
// How many answers it takes to move each of a volunteer's rates half way from the broader one.
const SKILL_STRENGTH = 6;
const HABIT_STRENGTH = 10;
const CELL_STRENGTH = 10;
/** Nobody counts for more than this many answers in the picture of a typical volunteer. */
const VOICE = 50;
const FREQUENCY_STRENGTH = 20;

/**
 * Dawid and Skene's model, in which each volunteer has a confusion matrix, with priors that shrink each matrix to
 * the crowd's. An answer is always weighed by the volunteer's other answers, so nobody vouches for themselves.
 */
export class Fit {
  /** For each candidate: its log probability up to a constant of its task, not counting that task's gold. */
  readonly score: Float64Array;
  /** For each candidate: its probability, which is 1 for gold. */
  readonly chance: Float64Array;
  /** For each player: the chance that an answer of theirs is right. */
  readonly accuracy: Float64Array;
  readonly #answers: Answers;
  readonly #candidates: Candidates;
  /** Among many labels each mistake is rare, and a single one says little about a habit. */
  readonly #rarity: number;
  #typical: Typical;

  constructor(answers: Answers, candidates: Candidates) {
    this.#answers = answers;
    this.#candidates = candidates;
    this.#rarity = Math.sqrt(Math.max(1, answers.labels.length - 1));
    this.#typical = typicalOf(new Confusion(answers.labels.length));
    this.score = firstVote(answers, candidates).map(Math.log);
    this.chance = new Float64Array(this.score.length);
    this.accuracy = new Float64Array(answers.players.length);
    this.#settle();
    const rounds = clamp(Math.floor(MAX_WORK / answers.task.length), MIN_ROUNDS, MAX_ROUNDS);
    for (let round = 0; round < rounds; round++) {
      this.#scorePriors();
      this.#scoreAnswers();
      if (this.#settle() < TOLERANCE && round > 0) break;
    }
  }

  /** Turns scores into probabilities, and gives how far the average task moved. */
  #settle(): number {
    const { score, chance } = this;
    const { starts, label } = this.#candidates;
    const { gold } = this.#answers;
    let moved = 0;
    for (let task = 0; task < gold.length; task++) {
      const [start, end] = [starts[task] as number, starts[task + 1] as number];
      let top = Number.NEGATIVE_INFINITY;
      for (let slot = start; slot < end; slot++) top = Math.max(top, score[slot] as number);
      let sum = 0;
      for (let slot = start; slot < end; slot++) sum += Math.exp((score[slot] as number) - top);
      for (let slot = start; slot < end; slot++) {
        const next =
          gold[task] === NO_GOLD
            ? Math.exp((score[slot] as number) - top) / sum
            : Number(label[slot] === gold[task]);
        moved += Math.abs(next - (chance[slot] as number)) / 2;
        chance[slot] = next < NEGLIGIBLE ? 0 : next;
      }
    }
    return moved / gold.length;
  }

  #scorePriors(): void {
    const { starts, label } = this.#candidates;
    const { labels, gold } = this.#answers;
    const times = new Float64Array(labels.length + 1);
    for (let slot = 0; slot < label.length; slot++)
      addAt(times, label[slot] as number, this.chance[slot] as number);
    const named = gold.length - (times[labels.length] as number);
    const priors = times.map((count) =>
      shrink(count, named, 1 / Math.max(2, labels.length), FREQUENCY_STRENGTH),
    );
    for (let task = 0; task < gold.length; task++) {
      let left = 1;
      for (let slot = starts[task] as number; slot < (starts[task + 1] as number); slot++) {
        const prior = label[slot] === labels.length ? left : (priors[label[slot] as number] as number);
        left -= prior;
        this.score[slot] = Math.log(prior);
      }
    }
  }

  #scoreAnswers(): void {
    const { labels, starts, task, said } = this.#answers;
    const { starts: slots, label } = this.#candidates;
    const [own, pool] = [new Confusion(labels.length), new Confusion(labels.length)];
    for (let player = 0; player < this.accuracy.length; player++) {
      const [start, end] = [starts[player] as number, starts[player + 1] as number];
      for (let row = start; row < end; row++) {
        const index = task[row] as number;
        for (let slot = slots[index] as number; slot < (slots[index + 1] as number); slot++)
          own.add(label[slot] as number, said[row] as number, this.chance[slot] as number);
      }
      for (let row = start; row < end; row++)
        this.#scoreAnswer(own, task[row] as number, said[row] as number);
      this.accuracy[player] = shrink(own.right, own.total, this.#typical.accuracy, SKILL_STRENGTH);
      own.moveTo(pool, VOICE / (VOICE + own.total));
    }
    this.#typical = typicalOf(pool);
  }

  /** Adds the log likelihood of one answer to each candidate, by `own` less that answer's part in it. */
  #scoreAnswer(own: Confusion, task: number, said: number): void {
    const { starts, label } = this.#candidates;
    const { accuracy, hitRate, mistakeShare } = this.#typical;
    const [start, end] = [starts[task] as number, starts[task + 1] as number];
    let isRight = 0;
    for (let slot = start; slot < end; slot++)
      if (label[slot] === said) isRight = this.chance[slot] as number;
    const right = own.right - isRight;
    const skill = oddsRatio(shrink(right, own.total - 1, accuracy, SKILL_STRENGTH), accuracy);
    const wrong = own.total - 1 - right;
    const habit = Math.max(0, (own.saidWrongly[said] as number) - (1 - isRight));

    for (let slot = start; slot < end; slot++) {
      const truth = label[slot] as number;
      const cell = truth * own.labels + said;
      let likelihood = scaleOdds(hitRate[truth] as number, skill);
      if (truth !== said) {
        const mistakes = wrong - (own.saidWrongly[truth] as number);
        likelihood =
          (1 - likelihood) *
          shrink(habit, mistakes, mistakeShare[cell] as number, HABIT_STRENGTH * this.#rarity);
      }
      if (truth < own.labels) {
        const self = this.chance[slot] as number;
        const times = Math.max(0, (own.cells[cell] as number) - self);
        likelihood = shrink(
          times,
          (own.wasTrue[truth] as number) - self,
          likelihood,
          CELL_STRENGTH * this.#rarity,
        );
      }
      addAt(this.score, slot, Math.log(likelihood));
    }
  }
}
