import { LRUCache } from 'lru-cache';
import { assume } from './assumptions.ts';

const WALL_CLOCK = { now: (): number => Date.now() };

/**
 * A cache whose entries age by the wall clock. The library's own clock, and the timer with which it reuses a reading,
 * may both stand still while Lambda keeps an instance frozen.
 */
export function createCache<Key extends {}, Value extends {}>(
  options: LRUCache.Options<Key, Value, unknown>,
): LRUCache<Key, Value> {
  return new LRUCache({ ...options, perf: WALL_CLOCK, ttlResolution: 0, noDeleteOnStaleGet: true });
}

/**
 * The cached value, or else what `load` gives. A request that may make assumptions goes on with an expired value
 * while `load` checks it. `load` must fill the cache.
 */
export async function recall<Value extends {}>(
  cache: LRUCache<string, Value>,
  key: string,
  load: () => Promise<Value | undefined>,
  isSame: (expired: Value, loaded: Value) => boolean,
): Promise<Value | undefined> {
  const fresh = cache.get(key);
  if (fresh) return fresh;
  const expired = cache.peek(key, { allowStale: true });
  const holds = async (assumed: Value): Promise<boolean> => {
    const loaded = await load();
    return loaded !== undefined && isSame(assumed, loaded);
  };
  return expired && assume(expired, () => holds(expired)) ? expired : load();
}
