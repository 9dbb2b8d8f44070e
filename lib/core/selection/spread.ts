// Players who ask together must not all be sent to the level that needs one result, or that has the fewest.

import { type Level, resultsToGo } from '../level.ts';
import { MAX_HOLDERS } from './holds.ts';
import type { Finder, Picker } from './picker.ts';
import { read, type Steps } from './source.ts';

/** How many other levels each further search tries, when someone else holds the one picked. */
const SWAPS = [1, 3, 9, 18];

/** Holds the first of these that nobody else does. */
export function* holdOneOf({ source }: Picker, levels: readonly Level[]): Steps<Level | undefined> {
  for (const level of levels) if (yield* read(source.hold(level, 1))) return level;
  return undefined;
}

/** The level picked or the next best that nobody holds. If all are held, one with the fewest holders and room for more. */
export function* spread(
  picker: Picker,
  find: Finder,
  picked: Level,
  mustHold: (level: Level) => boolean,
): Steps<Level> {
  const { source, taken, seed } = picker;
  const tried: Level[] = [];
  let candidates = [picked];
  let chosen: Level | undefined;
  for (const count of [...SWAPS, 0]) {
    tried.push(...candidates);
    chosen = candidates.find((level) => !mustHold(level)) ?? (yield* holdOneOf(picker, candidates));
    if (chosen || count === 0) break;
    candidates = yield* find({ count, optional: true });
    if (candidates.length === 0) break;
  }
  for (let most = 2; !chosen && most <= MAX_HOLDERS; most++) {
    for (const level of tried) {
      if (!chosen && resultsToGo(level) >= most && (yield* read(source.hold(level, most)))) chosen = level;
    }
  }
  chosen ??= tried[seed % tried.length] ?? picked;
  for (const { id } of tried) taken.delete(id);
  taken.add(chosen.id);
  return chosen;
}
