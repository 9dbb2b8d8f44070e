import { isDeepStrictEqual } from 'node:util';
import { createCache, recall } from '../../platform/cache.ts';
import { listedItem, mainKey } from '../../platform/keys.ts';
import { type ListPage, listItems, type PageRequest } from '../../platform/lists.ts';
import { CACHE_MS, Store } from '../../platform/store.ts';
import { GAME_ITEMS } from './items.ts';

export interface StoredKey {
  id: string;
  name?: string | undefined;
  role: 'operator' | 'server' | 'read' | 'expert' | 'public';
  /** SHA-256 of the whole key, in hex. The key itself is never stored. */
  hash: string;
  createdAt: number;
}

export class ApiKeyStore extends Store {
  readonly #cache = createCache<string, StoredKey>({ max: 1000, ttl: CACHE_MS });

  async add(uid: string, key: StoredKey): Promise<void> {
    await this.table.put({ ...listedItem(GAME_ITEMS.key, uid, key.id), ...key });
  }

  async get(uid: string, id: string): Promise<StoredKey | undefined> {
    const address = mainKey(GAME_ITEMS.key, uid, id);
    const load = async (): Promise<StoredKey | undefined> => {
      const item = await this.table.get(address, 'strong');
      const key = item && GAME_ITEMS.key.open<StoredKey>(item);
      this.#cache.set(address.pk, key);
      return key;
    };
    return recall(this.#cache, address.pk, load, isDeepStrictEqual);
  }

  async revoke(uid: string, id: string): Promise<void> {
    const address = mainKey(GAME_ITEMS.key, uid, id);
    await this.table.deleteAll([address]);
    this.#cache.delete(address.pk);
  }

  list(uid: string, request: PageRequest): Promise<ListPage<StoredKey>> {
    return listItems(this.table, GAME_ITEMS.key, uid, request, (item) =>
      GAME_ITEMS.key.open<StoredKey>(item),
    );
  }
}
