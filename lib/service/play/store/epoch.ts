// See docs/internals/decisions/2-erasure-epoch.md.

import { randomInt } from 'node:crypto';
import { createCache } from '../../platform/cache.ts';
import { SET_STAMP } from '../../platform/items.ts';
import { singletonKey } from '../../platform/keys.ts';
import { CACHE_MS, Store } from '../../platform/store.ts';
import type { Consistency } from '../../platform/table.ts';
import { PLAY_ITEMS } from './items.ts';

/** Steps are random, so that a table restored from a backup does not pass through the same epochs again. */
const MAX_STEP = 2 ** 20;

/** A number that rises after each of a game's tombstones, and before the sweep behind it. */
export class ErasureEpoch extends Store {
  readonly #recent = createCache<string, number>({
    max: 1000,
    ttl: CACHE_MS,
    fetchMethod: (uid) => this.read(uid, 'eventual'),
  });

  async raise(uid: string): Promise<void> {
    await this.table.update(singletonKey(PLAY_ITEMS.erasures, uid), {
      text: `SET ${SET_STAMP} ADD #epoch :step`,
      values: { ...PLAY_ITEMS.erasures.stampValues, ':step': randomInt(1, MAX_STEP) },
    });
  }

  /** The present epoch or an earlier one. Ask before reading the players that it is to vouch for. */
  recent(uid: string): Promise<number> {
    return this.#recent.forceFetch(uid);
  }

  /** Reads in one tick share a call, so this answers for a whole batch at the price of one item. */
  async nobodyErasedSince(uid: string, epoch: number | undefined): Promise<boolean> {
    return epoch !== undefined && epoch === (await this.read(uid, 'strong'));
  }

  async read(uid: string, consistency: Consistency): Promise<number> {
    const item = await this.table.get(singletonKey(PLAY_ITEMS.erasures, uid), consistency);
    return item ? PLAY_ITEMS.erasures.open<{ epoch: number }>(item).epoch : 0;
  }
}
