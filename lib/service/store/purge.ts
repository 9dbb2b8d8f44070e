import { gamePartition, type ListKind, MAIN, singletonKey } from './keys.ts';
import { listPartitions } from './lists.ts';
import type { Attributes, Key, Table } from './table.ts';

const KINDS: ListKind[] = ['key', 'guest', 'identity', 'player', 'level', 'round', 'platform'];
const PARTITIONS_AT_ONCE = 50;
const ITEMS_PER_PAGE = 500;

/** Deletes the items of a partition that `doomed` picks. False if time ran out first. */
export async function sweep(
  table: Table,
  pk: string,
  deadline: number,
  doomed: (item: Attributes) => boolean,
): Promise<boolean> {
  let after: Attributes | undefined;
  do {
    const page = await table.query({ partition: pk, limit: ITEMS_PER_PAGE, after });
    await table.deleteAll(page.items.filter(doomed) as unknown as Key[]);
    after = page.after;
  } while (after && Date.now() < deadline);
  return !after;
}

/** Deletes what a deleted game left behind. False if there is more to do; calling it again carries on. */
export async function purgeGame(table: Table, name: string, uid: string, deadline: number): Promise<boolean> {
  const purge = async (pk: string): Promise<void> => {
    // The main item goes last, because the list finds the others through it.
    if (await sweep(table, pk, deadline, ({ sk }) => sk !== MAIN)) await table.deleteAll([{ pk, sk: MAIN }]);
  };
  for (const kind of KINDS) {
    let cursor: string | undefined;
    do {
      const page = await listPartitions(table, kind, uid, { limit: PARTITIONS_AT_ONCE, cursor });
      await Promise.all(page.items.map(purge));
      if (page.items.length > 0 && Date.now() >= deadline) return false;
      cursor = page.cursor;
    } while (cursor);
  }
  await table.deleteAll([
    singletonKey('ordinals', uid),
    singletonKey('terms', uid),
    singletonKey('erasures', uid),
    singletonKey('rebuild', uid),
    singletonKey('signingKeys', uid),
  ]);
  return sweep(table, gamePartition(name), deadline, (item) => item.uid === uid);
}
