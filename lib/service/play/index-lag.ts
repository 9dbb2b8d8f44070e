import { setTimeout as sleep } from 'node:timers/promises';
import type { Selection } from '../../core/selection/select.ts';
import type { Call } from '../http/route.ts';
import { CatalogueStore } from './store/catalogue.ts';
import { LevelIndex } from './store/level-index.ts';
import { type LevelReader, levelReader } from './store/level-source.ts';

const PAUSE_MS = 250;

/**
 * A game takes "no levels" for the end, but just after levels were posted the indexes may not show them yet.
 * So an empty pick is then made again, from new reads, until the indexes have had their time.
 */
export async function pickPastLag(
  { services: { table, lag }, game: { uid } }: Call,
  readLevel: LevelReader,
  pick: (readLevel: LevelReader) => Promise<Selection>,
): Promise<Selection> {
  let pickedAt = Date.now();
  let selection = await pick(readLevel);
  if (selection.reply.levels.length > 0 || lag.indexes === 0) return selection;
  const editedAt = Math.min(await CatalogueStore.of(table).editedAt(uid), Date.now());
  while (selection.reply.levels.length === 0 && pickedAt <= editedAt + lag.indexes * 1000) {
    await sleep(PAUSE_MS);
    LevelIndex.of(table).forget(uid);
    pickedAt = Date.now();
    selection = await pick(levelReader(table, uid));
  }
  return selection;
}
