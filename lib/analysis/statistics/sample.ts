import { quantileSorted } from 'd3-array';

/** Finite numbers in rising order. Every rank test and quantile needs that order, so it is made once. */
export type Sample = Float64Array & { readonly isSorted: true };

export function toSample(values: ArrayLike<number>): Sample {
  return new Float64Array(values).sort() as Sample;
}

/** Interpolates between neighbours, as R and NumPy do by default. Undefined for an empty sample. */
export function quantile(sample: Sample, share: number): number | undefined {
  // d3 only indexes it, though its types ask for an array.
  return quantileSorted(sample as unknown as number[], share);
}

/**
 * Walks the distinct values of several samples, from the least. It is no callback, since the sums that one would
 * update cost an allocation each, for each of millions of values.
 */
export class ValueWalk {
  /** How often each sample holds the present value. */
  readonly counts: number[];
  total = 0;
  readonly #samples: readonly Sample[];
  readonly #places: Uint32Array;
  readonly #heads: Float64Array;

  constructor(samples: readonly Sample[]) {
    this.counts = samples.map(() => 0);
    this.#samples = samples;
    this.#places = new Uint32Array(samples.length);
    this.#heads = Float64Array.from(samples, (sample) => sample[0] ?? Number.POSITIVE_INFINITY);
  }

  /** Moves to the next value, if there is one. */
  advance(): boolean {
    const heads = this.#heads;
    let least = Number.POSITIVE_INFINITY;
    for (let index = 0; index < heads.length; index++) least = Math.min(least, heads[index] as number);
    if (least === Number.POSITIVE_INFINITY) return false;
    this.total = 0;
    for (let index = 0; index < heads.length; index++) {
      this.counts[index] = 0;
      if (heads[index] !== least) continue;
      const sample = this.#samples[index] as Sample;
      const start = this.#places[index] as number;
      let end = start + 1;
      while (end < sample.length && sample[end] === least) end++;
      this.#places[index] = end;
      heads[index] = end < sample.length ? (sample[end] as number) : Number.POSITIVE_INFINITY;
      this.counts[index] = end - start;
      this.total += end - start;
    }
    return true;
  }
}
