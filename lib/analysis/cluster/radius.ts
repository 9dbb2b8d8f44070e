import { ascending, bisectRight, greatest, range, sum } from 'd3-array';
import { createRandom } from '../../core/random.ts';
import { ROUNDING, type Space, type SpaceOf } from './space.ts';

const SAMPLE_SIZE = 200;
/** A cluster may be as small as this share of the players without its neighbours being sought outside it. */
const SMALLEST_SHARE = 0.05;

export interface Suggestion {
  radius: number;
  /** Sampled players' distances to their k-th nearest neighbour, in rising order. The radius is at their knee. */
  distances: number[];
}

function kthDistance(space: Space, size: number, point: number, k: number): number {
  const nearest: number[] = new Array(k).fill(Infinity);
  let limit = Infinity;
  for (let other = 0; other < size && limit > 0; other++) {
    const distance = other === point ? Infinity : space.distance(point, other, limit);
    if (distance >= limit) continue;
    nearest.splice(bisectRight(nearest, distance), 0, distance);
    nearest.pop();
    limit = nearest[k - 1] as number;
  }
  return limit;
}

/** The value that lies furthest below the chord of the upper half of the curve. */
function knee(distances: readonly number[]): number {
  const upper = distances.slice(distances.length >> 1);
  const slope = ((upper.at(-1) ?? 0) - (upper[0] ?? 0)) / Math.max(1, upper.length - 1);
  const at = greatest(range(upper.length).reverse(), (index) => slope * index - (upper[index] as number));
  return upper[at ?? 0] ?? 0;
}

/**
 * One radius for sets of players that are clustered apart. With a k as small as a session, chance gaps would break a
 * cluster up, so k is twice the number of components where there are players enough.
 */
export function suggestRadius(
  spaceOf: SpaceOf,
  sets: readonly (readonly number[])[],
  minPoints: number,
  isComparable: (distance: number) => boolean = Number.isFinite,
): Suggestion {
  const random = createRandom(1);
  const share = SAMPLE_SIZE / sum(sets, ({ length }) => length);
  const distances = sets
    .flatMap((players) => {
      const sample = range(players.length).filter(() => random() < share);
      if (sample.length === 0) return [];
      const space = spaceOf(players);
      const k = Math.max(
        1,
        minPoints - 1,
        Math.min(2 * space.width, Math.floor(players.length * SMALLEST_SHARE)),
      );
      return sample.map((point) => kthDistance(space, players.length, point, k));
    })
    .filter(isComparable)
    .sort(ascending);
  // Rounded up, so that the figure shown gives the same clusters when it is typed in.
  return { radius: Math.max(0, Math.ceil((knee(distances) - ROUNDING) * 1e4) / 1e4), distances };
}
