import { LRUCache } from 'lru-cache';

const WALL_CLOCK = { now: (): number => Date.now() };

/**
 * A cache whose entries age by the wall clock. The library's own clock, and the timer with which it reuses a reading,
 * may both stand still while Lambda keeps an instance frozen.
 */
export function createCache<Key extends {}, Value extends {}>(
  options: LRUCache.Options<Key, Value, unknown>,
): LRUCache<Key, Value> {
  return new LRUCache({ ...options, perf: WALL_CLOCK, ttlResolution: 0 });
}
