// A hold says that a player has been offered a level and may soon bring a result. It only steers others away,
// so it may be wrong.
import type { Level } from '../level.ts';
import { countResults } from '../tally.ts';

/** About as long as a volunteer spends on a task. */
const HOLD_MS = 5 * 60_000;
export const MAX_HOLDERS = 20;

/** `result` is the number of the result that its holder is expected to bring. It lapses when that one has come. */
export type Hold = readonly [holder: string, until: number, result: number];

/** The level's holds with this holder's among them, or nothing if `most` others stand. Unchanged if they have one. */
export function addHold(
  holds: readonly Hold[],
  level: Level,
  holder: string,
  most: number,
  now: number,
): readonly Hold[] | undefined {
  const results = countResults(level.tally);
  const live = holds.filter(([, until, result]) => until > now && result > results);
  if (live.some(([name]) => name === holder)) return holds;
  if (live.length >= most) return undefined;
  return [...live, [holder, now + HOLD_MS, Math.max(results, ...live.map(([, , result]) => result)) + 1]];
}
