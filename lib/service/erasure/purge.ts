import { gamePartition } from '../games/store/games.ts';
import { ITEMS } from '../items.ts';
import { settleAll } from '../platform/batching.ts';
import { MAIN, singletonKey } from '../platform/keys.ts';
import { listPartitions, sweep } from '../platform/lists.ts';
import type { Table } from '../platform/table.ts';

const PARTITIONS_AT_ONCE = 50;

/** Deletes what a deleted game left behind. False if there is more to do; calling it again carries on. */
export async function purgeGame(table: Table, name: string, uid: string, deadline: number): Promise<boolean> {
  const purge = async (pk: string): Promise<void> => {
    // The main item goes last, because the list finds the others through it.
    if (await sweep(table, pk, deadline, ({ sk }) => sk !== MAIN)) await table.deleteAll([{ pk, sk: MAIN }]);
  };
  for (const kind of ITEMS.filter((item) => item.deletion === 'listed')) {
    let cursor: string | undefined;
    do {
      const page = await listPartitions(table, kind, uid, { limit: PARTITIONS_AT_ONCE, cursor });
      await settleAll(page.items.map(purge));
      if (page.items.length > 0 && Date.now() >= deadline) return false;
      cursor = page.cursor;
    } while (cursor);
  }
  await table.deleteAll(
    ITEMS.flatMap((item) => (item.deletion === 'singleton' ? singletonKey(item, uid) : [])),
  );
  return sweep(table, gamePartition(name), deadline, (item) => item.uid === uid);
}
