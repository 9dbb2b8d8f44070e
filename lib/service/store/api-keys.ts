import { LRUCache } from 'lru-cache';
import { CACHE_MS } from './games.ts';
import { open, stamp } from './items.ts';
import { listPartition, mainKey, shardOf } from './keys.ts';
import { type ListPage, listItems, type PageRequest } from './lists.ts';
import type { Table } from './table.ts';

export interface StoredKey {
  id: string;
  role: 'server' | 'read' | 'public';
  /** SHA-256 of the whole key, in hex. The key itself is never stored. */
  hash: string;
  createdAt: number;
}

export class ApiKeyStore {
  readonly #table: Table;
  readonly #cache = new LRUCache<string, StoredKey>({ max: 1000, ttl: CACHE_MS });

  constructor(table: Table) {
    this.#table = table;
  }

  async add(uid: string, key: StoredKey): Promise<void> {
    const list = listPartition('key', uid, shardOf(key.id));
    await this.#table.put({ ...mainKey('key', uid, key.id), ...stamp('key'), list, ...key });
  }

  async get(uid: string, id: string): Promise<StoredKey | undefined> {
    const address = mainKey('key', uid, id);
    const cached = this.#cache.get(address.pk);
    if (cached) return cached;
    const item = await this.#table.get(address, 'strong');
    const key = item && open<StoredKey>('key', item);
    this.#cache.set(address.pk, key);
    return key;
  }

  async revoke(uid: string, id: string): Promise<void> {
    const address = mainKey('key', uid, id);
    await this.#table.deleteAll([address]);
    this.#cache.delete(address.pk);
  }

  list(uid: string, request: PageRequest): Promise<ListPage<StoredKey>> {
    return listItems(this.#table, 'key', uid, request, (item) => open<StoredKey>('key', item));
  }
}
