import { ascending, group, rollup, sort, sum } from 'd3-array';
import { foldLabel } from '../fold-label.ts';
import { type Comparison, compareGroups, type Group } from './compare.ts';
import { byName } from './format.ts';
import type { StudyOptions } from './options.ts';
import type { MeasuredPlayer } from './players.ts';

/** Guests name their own segments, so there may be any number. Past the largest ones, the rest are taken together. */
export const MAX_SEGMENTS = 50;
export const OTHER_SEGMENTS = '(other)';

export interface SegmentComparison extends Comparison {
  /** Empty for the players who have none. */
  segment: string;
  players: number;
}

/** Gives each spelling of the largest segments the commonest one. */
function nameSegments(sizes: ReadonlyMap<string, number>): Map<string, string> {
  const falling = [...sizes].sort(([a, aSize], [b, bSize]) => bSize - aSize || ascending(a, b));
  const segments = [...group(falling, ([name]) => foldLabel(name)).values()];
  const largest = sort(segments, (spellings) => -sum(spellings, ([, size]) => size)).slice(0, MAX_SEGMENTS);
  return new Map(
    largest.flatMap((spellings) => spellings.map(([name]) => [name, spellings[0]?.[0] ?? name])),
  );
}

export function compareSegments(arms: readonly Group[], options: StudyOptions): SegmentComparison[] {
  const sizes = rollup(
    arms.flatMap(({ players }) => players),
    ({ length }) => length,
    ({ participant }) => participant.segment ?? '',
  );
  sizes.delete('');
  if (sizes.size === 0) return [];
  const names = nameSegments(sizes);
  const segmentOf = ({ participant: { segment = '' } }: MeasuredPlayer): string =>
    segment && (names.get(segment) ?? OTHER_SEGMENTS);

  const split = arms.map(({ arm, players }) => ({ arm, bySegment: group(players, segmentOf) }));
  const segments = new Set(split.flatMap(({ bySegment }) => [...bySegment.keys()]));
  const isOther = (segment: string): number => Number(segment === OTHER_SEGMENTS);
  return [...segments]
    .sort((a, b) => isOther(a) - isOther(b) || byName(a, b))
    .map((segment) => {
      const groups = split.map(({ arm, bySegment }) => ({ arm, players: bySegment.get(segment) ?? [] }));
      const players = sum(groups, (part) => sum(part.players, ({ included }) => Number(included)));
      return { segment, players, ...compareGroups(groups, options, { withPairs: false }) };
    });
}
