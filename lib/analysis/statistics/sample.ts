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

/** Calls `visit` for each distinct value, from the least, with how often each sample holds it. */
export function forEachValue(
  samples: readonly Sample[],
  visit: (counts: readonly number[], total: number) => void,
): void {
  // Indexed loops, and no read past an end: this runs for each of millions of values.
  const places = new Uint32Array(samples.length);
  const heads = Float64Array.from(samples, (sample) => sample[0] ?? Number.POSITIVE_INFINITY);
  const counts = samples.map(() => 0);
  for (;;) {
    let least = Number.POSITIVE_INFINITY;
    for (let index = 0; index < heads.length; index++) {
      if ((heads[index] as number) < least) least = heads[index] as number;
    }
    if (least === Number.POSITIVE_INFINITY) return;
    let total = 0;
    for (let index = 0; index < heads.length; index++) {
      counts[index] = 0;
      if (heads[index] !== least) continue;
      const sample = samples[index] as Sample;
      const start = places[index] as number;
      let end = start + 1;
      while (end < sample.length && sample[end] === least) end++;
      places[index] = end;
      heads[index] = end < sample.length ? (sample[end] as number) : Number.POSITIVE_INFINITY;
      counts[index] = end - start;
      total += end - start;
    }
    visit(counts, total);
  }
}
