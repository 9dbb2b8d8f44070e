// What rank sums would be if players had been dealt to the groups at random. It holds at any sizes, with any ties.
import { maxIndex, sum } from 'd3-array';
import { randomGamma } from 'd3-random';
import { square } from '../../core/arithmetic.ts';
import type { Random } from '../../core/random.ts';
import {
  greatestCommonDivisor,
  isAsExtreme,
  MAX_EXACT_STEPS,
  type PValue,
  sampledP,
  suitsApproximation,
} from './p-values.ts';
import { type Sample, ValueWalk } from './sample.ts';

/** Up to this many values, all groups are shuffled. Past it, those that suit the approximation are not. */
const MAX_SHUFFLED = 500;

/**
 * All the samples' ranks, counted from the rank of the commonest value. That value then adds nothing to any sum, so
 * only the others are kept, which spares nearly all the work when most players did the same thing.
 */
export interface Pool {
  sizes: number[];
  /** In rising order. */
  ranks: number[];
  mean: number;
  variance: number;
}

export function poolRanks(samples: readonly Sample[]): Pool {
  const ties: { rank: number; count: number }[] = [];
  let size = 0;
  for (const walk = new ValueWalk(samples); walk.advance(); size += walk.total)
    ties.push({ rank: size + walk.total / 2, count: walk.total });
  const commonest = ties[maxIndex(ties, ({ count }) => count)]?.rank ?? 0;
  const ranks = ties.flatMap(({ rank, count }) =>
    rank === commonest ? [] : Array<number>(count).fill(rank - commonest),
  );
  const mean = size / 2 - commonest;
  const variance = (sum(ranks, square) - size * square(mean)) / (size - 1);
  return { sizes: samples.map(({ length }) => length), ranks, mean, variance };
}

/** Makes a function that deals the ranks anew, and gives each group's sum less its expectation. */
export function createDealer({ sizes, ranks, mean }: Pool, random: Random): () => Float64Array {
  const size = sum(sizes);
  const largest = maxIndex(sizes);
  const seats = new Int32Array(size).fill(largest);
  let seated = 0;
  for (const [group, length] of sizes.entries()) {
    if (group === largest) continue;
    seats.fill(group, seated, seated + length);
    seated += length;
  }
  const cards = new Float64Array(size);
  cards.set(ranks);
  // The largest group takes what is left. So draw a rank for each other seat or, if they are fewer, a seat for each rank.
  const deck = seated < ranks.length ? cards : seats;
  const draws = Math.min(seated, ranks.length);
  const sums = new Float64Array(sizes.length);

  return () => {
    for (let group = 0; group < sums.length; group++) sums[group] = -mean * (sizes[group] as number);
    for (let at = 0; at < draws; at++) {
      const from = at + Math.floor(random() * (size - at));
      const drawn = deck[from] as number;
      deck[from] = deck[at] as number;
      deck[at] = drawn;
      (sums[seats[at] as number] as number) += cards[at] as number;
    }
    sums[largest] = sums.reduce((rest, value, group) => (group === largest ? rest : rest - value), 0);
    return sums;
  };
}

/** Follows the chance of each count and sum in the smaller of two groups, as the ranks are dealt one by one. */
function exactP({ sizes, ranks, mean }: Pool, distance: number): number | undefined {
  const [seats, size] = [Math.min(...sizes), sum(sizes)];
  const [lowest = 0] = ranks;
  // Tied ranks end in a half.
  const unit =
    ranks.reduce((divisor, rank) => greatestCommonDivisor(divisor, 2 * (rank - lowest)), 0) / 2 || 1;
  const steps = ranks.map((rank) => (rank - lowest) / unit);
  const [most, widest] = [Math.min(seats, ranks.length), steps.at(-1) ?? 0];
  if (ranks.length * most * (most * widest + 1) > MAX_EXACT_STEPS) return undefined;

  const chances = Array.from({ length: most + 1 }, (_, count) => new Float64Array(count * widest + 1));
  chances[0]?.fill(1);
  for (const [dealt, step] of steps.entries()) {
    for (let count = Math.min(dealt, most - 1); count >= 0; count--) {
      const [from, to] = [chances[count], chances[count + 1]] as [Float64Array, Float64Array];
      const taken = (seats - count) / (size - dealt);
      for (let total = 0; total <= count * step; total++) {
        (to[total + step] as number) += (from[total] as number) * taken;
        (from[total] as number) *= 1 - taken;
      }
    }
  }
  const tail = sum(chances, (row, count) =>
    sum(row, (chance, total) =>
      isAsExtreme(total * unit + count * lowest - seats * mean, distance) ? chance : 0,
    ),
  );
  return Math.min(1, tail);
}

/** Kruskal and Wallis's H under shuffling. */
function sampledH(pool: Pool, observed: number): number {
  const { ranks, variance } = pool;
  const size = sum(pool.sizes);
  const isAmple = (length: number): boolean =>
    ranks.length > MAX_SHUFFLED && suitsApproximation(length, ranks.length / size);
  // H splits into a part among the ample groups, which is chi-squared, and a part that takes them as one group.
  const ample = pool.sizes.filter(isAmple);
  const sizes = [
    ...pool.sizes.filter((length) => !isAmple(length)),
    ...(ample.length > 0 ? [sum(ample)] : []),
  ];
  return sampledP(observed, (random) => {
    const deal = createDealer({ ...pool, sizes }, random);
    const amongAmple = ample.length > 1 ? randomGamma.source(random)((ample.length - 1) / 2, 2) : () => 0;
    return () =>
      deal().reduce((total, value, group) => total + square(value) / (sizes[group] as number), 0) / variance +
      amongAmple();
  });
}

/** The permutation test of two or more samples, none empty, whose Kruskal–Wallis statistic is `h`. */
export function permutationTest(samples: readonly Sample[], h: number): Omit<PValue, 'pApproximate'> {
  const pool = poolRanks(samples);
  const [a = 0, b = 0, other] = pool.sizes;
  if (other === undefined) {
    // With two groups, H is the square of either one's standardised rank sum.
    const p = exactP(pool, Math.sqrt((h * pool.variance * a * b) / (a + b)));
    if (p !== undefined) return { p, method: 'exact' };
  }
  return { p: sampledH(pool, h), method: 'sampled' };
}
