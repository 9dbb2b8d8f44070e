import { shrink } from '../../core/consensus/odds.ts';
import { addAt } from './groups.ts';

/** Expected counts of what was said against what is true. The extra truth, past the labels, is "none of the candidates". */
export class Confusion {
  total = 0;
  right = 0;
  readonly labels: number;
  /** By `truth * labels + said`. */
  readonly cells: Float64Array;
  readonly wasTrue: Float64Array;
  readonly saidWrongly: Float64Array;
  readonly #touched: number[] = [];

  constructor(labels: number) {
    this.labels = labels;
    this.cells = new Float64Array((labels + 1) * labels);
    this.wasTrue = new Float64Array(labels + 1);
    this.saidWrongly = new Float64Array(labels + 1);
  }

  add(truth: number, said: number, count: number): void {
    if (count === 0) return;
    const cell = truth * this.labels + said;
    if (this.cells[cell] === 0) this.#touched.push(cell);
    addAt(this.cells, cell, count);
    addAt(this.wasTrue, truth, count);
    this.total += count;
    if (truth === said) this.right += count;
    else addAt(this.saidWrongly, said, count);
  }

  /** Adds the counts to `pool` and empties this, in time that follows the cells in use. */
  moveTo(pool: Confusion, factor: number): void {
    for (const cell of this.#touched) {
      const [truth, said] = [Math.floor(cell / this.labels), cell % this.labels];
      pool.add(truth, said, (this.cells[cell] as number) * factor);
      this.cells[cell] = 0;
      this.wasTrue[truth] = 0;
      this.saidWrongly[said] = 0;
    }
    this.#touched.length = 0;
    this.total = 0;
    this.right = 0;
  }
}

/** How a typical volunteer answers. */
export interface Typical {
  accuracy: number;
  /** By truth. */
  hitRate: Float64Array;
  /** The share of the mistakes on a truth that give each answer, by `truth * labels + said`. */
  mistakeShare: Float64Array;
}

/** How many answers it takes to move one of the crowd's rates half way from the broader one. */
const STRENGTH = 50;

export function typicalOf({ labels, total, right, cells, wasTrue }: Confusion): Typical {
  const others = Math.max(1, labels - 1);
  const accuracy = shrink(right, total, (1 + 1 / (others + 1)) / 2, STRENGTH);
  const hitRate = new Float64Array(labels + 1).fill(accuracy);
  const mistakeShare = new Float64Array(cells.length).fill(1 / others);
  for (let truth = 0; truth < labels; truth++) {
    const [hits, tries] = [cells[truth * labels + truth] as number, wasTrue[truth] as number];
    hitRate[truth] = shrink(hits, tries, accuracy, STRENGTH);
    for (let cell = truth * labels; cell < (truth + 1) * labels; cell++)
      mistakeShare[cell] = shrink(cells[cell] as number, tries - hits, 1 / others, STRENGTH);
  }
  return { accuracy, hitRate, mistakeShare };
}
