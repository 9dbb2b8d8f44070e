import type { OutcomeRecord } from '../../core/outcome.ts';
import type { Player } from '../../core/player.ts';
import type { Cycle, Overflow } from '../../core/selection/seen.ts';
import { groupBy } from '../batching.ts';
import { type Entity, openEntity, writeEntity } from './entities.ts';
import { open, SET_STAMP, stampValues } from './items.ts';
import { hashId, mainKey, partition } from './keys.ts';
import { type ListPage, listItems, listPartitions, type PageRequest } from './lists.ts';
import { restore, shorten } from './short-player.ts';
import type { Attributes, Key, Table } from './table.ts';

export interface PlayerEntity extends Entity<Player, OutcomeRecord> {
  /** A tombstone. Its state holds nothing but the id that was asked for, and the id is refused. */
  erased?: true;
}

/** A full chunk still fits one write unit. */
const ORDINALS_PER_CHUNK = 256;

function chunkKey(uid: string, player: string, { pool, cycle, ordinal }: Overflow): Key {
  const chunk = Math.floor(ordinal / ORDINALS_PER_CHUNK);
  return { pk: partition('player', uid, hashId(uid, player)), sk: `seen#${pool}#${cycle}#${chunk}` };
}

function openPlayer(item: Attributes, id = ''): PlayerEntity {
  if (!item.erased) return restore(openEntity('player', item));
  return { erased: true, writes: Number(item.writes), state: { id } as Player, last: [] };
}

export class PlayerStore {
  readonly #table: Table;

  constructor(table: Table) {
    this.#table = table;
  }

  async get(uid: string, id: string): Promise<PlayerEntity | undefined> {
    const item = await this.#table.get(mainKey('player', uid, hashId(uid, id)), 'strong');
    return item && openPlayer(item, id);
  }

  write(uid: string, entity: PlayerEntity): Promise<boolean> {
    return writeEntity(
      this.#table,
      { type: 'player', uid, hash: hashId(uid, entity.state.id) },
      shorten(entity),
    );
  }

  /** Leaves out tombstones, so a page may be short. */
  async list(uid: string, request: PageRequest): Promise<ListPage<PlayerEntity>> {
    const { items, cursor } = await listItems(this.#table, 'player', uid, request, (item) =>
      openPlayer(item),
    );
    return { items: items.filter(({ erased }) => !erased), cursor };
  }

  async any(uid: string): Promise<boolean> {
    return (await listPartitions(this.#table, 'player', uid, { limit: 1 })).items.length > 0;
  }

  /** Adds to sets, so doing it twice, or for a write that then fails and is retried, is harmless. */
  async addOverflow(uid: string, player: string, overflows: readonly Overflow[]): Promise<void> {
    const chunks = groupBy(overflows, (overflow) => chunkKey(uid, player, overflow).sk);
    const pk = partition('player', uid, hashId(uid, player));
    await Promise.all(
      Array.from(chunks, ([sk, chunk]) => {
        const offsets = new Set(chunk.map(({ ordinal }) => ordinal % ORDINALS_PER_CHUNK));
        const values = { ...stampValues('seen'), ':offsets': offsets };
        return this.#table.update({ pk, sk }, { text: `SET ${SET_STAMP} ADD #offsets :offsets`, values });
      }),
    );
  }

  /** Answers whether an ordinal has overflowed. Make one for each request: it reads a chunk only once. */
  overflowReader(uid: string, player: string): (cycle: Cycle, ordinal: number) => Promise<boolean> {
    const chunks = new Map<string, Promise<Set<number> | undefined>>();
    return async ({ pool, cycle }, ordinal) => {
      const key = chunkKey(uid, player, { pool, cycle, ordinal });
      const chunk =
        chunks.get(key.sk) ??
        this.#table
          .get(key, 'strong')
          .then((item) => item && open<{ offsets: Set<number> }>('seen', item).offsets);
      chunks.set(key.sk, chunk);
      return (await chunk)?.has(ordinal % ORDINALS_PER_CHUNK) ?? false;
    };
  }
}
