import { settleAll } from './batching.ts';
import { type Listed, listPartition, MAIN, partition, SHARDS, shardOf } from './keys.ts';
import { LIST_INDEX } from './layout.ts';
import type { Attributes, Key, Table } from './table.ts';

export interface PageRequest {
  limit: number;
  cursor?: string | undefined;
}

export interface ListPage<Item> {
  items: Item[];
  /** Absent on the last page. */
  cursor?: string | undefined;
}

/** The partition keys of a game's players, levels or API keys. A cursor is the hash that the last page ended on. */
export async function listPartitions(
  table: Table,
  kind: Listed,
  uid: string,
  { limit, cursor }: PageRequest,
): Promise<ListPage<string>> {
  const prefix = partition(kind, uid, '');
  const items: string[] = [];
  // "!" and "~" sort before and after every character of a hash.
  let low = `${prefix}${cursor ?? ''}!`;
  for (let shard = cursor ? shardOf(cursor) : 0; shard < SHARDS; shard++) {
    let after: Attributes | undefined;
    do {
      const page = await table.query({
        index: LIST_INDEX,
        partition: listPartition(kind, uid, shard),
        between: [low, `${prefix}~`],
        limit: limit + 1 - items.length,
        after,
      });
      items.push(...page.items.map(({ pk }) => String(pk)));
      if (items.length > limit)
        return { items: items.slice(0, limit), cursor: items[limit - 1]?.slice(prefix.length) };
      after = page.after;
    } while (after);
    low = prefix;
  }
  return { items };
}

export async function listItems<Item>(
  table: Table,
  kind: Listed,
  uid: string,
  request: PageRequest,
  openItem: (item: Attributes) => Item,
): Promise<ListPage<Item>> {
  const { items: partitions, cursor } = await listPartitions(table, kind, uid, request);
  const items = await settleAll(partitions.map((pk) => table.get({ pk, sk: MAIN }, 'strong')));
  return { items: items.filter((item) => item !== undefined).map(openItem), cursor };
}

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
