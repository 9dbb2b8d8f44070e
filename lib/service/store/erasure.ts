import { randomInt } from 'node:crypto';
import { LRUCache } from 'lru-cache';
import { CACHE_MS } from './games.ts';
import { open, SET_STAMP, stamp, stampValues } from './items.ts';
import { listPartition, MAIN, mainKey, partition, shardOf, singletonKey } from './keys.ts';
import { sweep } from './purge.ts';
import type { Consistency, Table } from './table.ts';

/** No conditional write follows this count, so nothing can replace a tombstone. */
const TOMBSTONE_WRITES = -1;

/** Steps are random, so that a table restored from a backup does not pass through the same epochs again. */
const MAX_EPOCH_STEP = 2 ** 20;

/**
 * Tombstones, and the removal of what lies behind them. Players go by their hash here.
 *
 * A game's epoch rises after each tombstone and before its sweep. So while it stands still, whoever was found
 * alive in it still has all their marks, and one read answers for all of them.
 */
export class ErasureStore {
  readonly #table: Table;
  readonly #epochs = new LRUCache<string, number>({
    max: 1000,
    ttl: CACHE_MS,
    fetchMethod: (uid) => this.#epoch(uid, 'eventual'),
  });

  constructor(table: Table) {
    this.#table = table;
  }

  /** Replaces the player with a tombstone. It stays listed, so that deleting the game finds it. */
  async bury(uid: string, hash: string): Promise<void> {
    await this.#table.put({
      ...mainKey('player', uid, hash),
      ...stamp('player'),
      list: listPartition('player', uid, shardOf(hash)),
      writes: TOMBSTONE_WRITES,
      erased: true,
    });
    await this.#table.update(singletonKey('erasures', uid), {
      text: `SET ${SET_STAMP} ADD #epoch :step`,
      values: { ...stampValues('erasures'), ':step': randomInt(1, MAX_EPOCH_STEP) },
    });
  }

  /** The present epoch or an earlier one. Ask before reading the players that it is to vouch for. */
  recentEpoch(uid: string): Promise<number> {
    return this.#epochs.forceFetch(uid);
  }

  /** `aliveIn` is an epoch that had begun when the player was last found alive. */
  async isErased(uid: string, hash: string, aliveIn?: number): Promise<boolean> {
    if (aliveIn !== undefined && aliveIn === (await this.#epoch(uid, 'strong'))) return false;
    return (await this.#table.get(mainKey('player', uid, hash), 'strong'))?.erased === true;
  }

  /** Deletes all but the tombstone, whatever its type. False if time ran out; calling it again carries on. */
  sweep(uid: string, hash: string, deadline: number): Promise<boolean> {
    return sweep(this.#table, partition('player', uid, hash), deadline, ({ sk }) => sk !== MAIN);
  }

  async #epoch(uid: string, consistency: Consistency): Promise<number> {
    const item = await this.#table.get(singletonKey('erasures', uid), consistency);
    return item ? open<{ epoch: number }>('erasures', item).epoch : 0;
  }
}
