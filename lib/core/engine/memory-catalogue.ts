import type { Level } from '../level.ts';
import {
  groupOf,
  type Listing,
  type Ordering,
  type Place,
  placeLevel,
  type TaskGroup,
  toListing,
} from '../selection/listing.ts';
import { GROUP_SAMPLE, type Page } from '../selection/source.ts';
import { MemoryIndex } from './memory-index.ts';

/** A game's levels, with each index built when first asked for, so that a replay pays for none. */
export class MemoryCatalogue {
  readonly #levels = new Map<string, Level>();
  readonly #places = new Map<string, Place | undefined>();
  readonly #pools = new Map<string, Map<Ordering, MemoryIndex>>();

  readonly #groups = new Map<string, MemoryIndex>();

  get levels(): ReadonlyMap<string, Level> {
    return this.#levels;
  }

  put(level: Level): void {
    const old = this.#levels.get(level.id);
    if (this.#pools.size > 0) this.#relist(level, old);
    this.#regroup(level, old);
    this.#levels.set(level.id, level);
  }

  sample(pool: string, group: TaskGroup, offset: number): readonly Listing[] {
    const walk = this.#group(pool, group).walk({
      pool,
      ordering: 'chance',
      shard: 0,
      direction: 1,
      bucket: 0,
      offset,
      whole: true,
    });
    return (walk(GROUP_SAMPLE) as Page).listings;
  }

  #group(pool: string, group: TaskGroup): MemoryIndex {
    const index = this.#groups.get(`${pool} ${group}`) ?? new MemoryIndex('chance');
    this.#groups.set(`${pool} ${group}`, index);
    return index;
  }

  #regroup(level: Level, old: Level | undefined): void {
    const [from, to] = [old && groupOf(old), groupOf(level)];
    if (from === to && level.pool === old?.pool) return;
    if (old && from) this.#group(old.pool, from).remove(level.id);
    const place = to && placeLevel(level, undefined);
    if (to && place) this.#group(level.pool, to).put(toListing(level, place));
  }

  ordering(pool: string, order: Ordering): MemoryIndex {
    const indexes = this.#pools.get(pool) ?? new Map<Ordering, MemoryIndex>();
    let ordering = indexes.get(order);
    if (!ordering) {
      ordering = new MemoryIndex(order);
      this.#pools.set(pool, indexes.set(order, ordering));
      for (const level of this.#levels.values()) {
        const place = level.pool === pool && this.#place(level);
        if (place) ordering.put(toListing(level, place));
      }
    }
    return ordering;
  }

  #place(level: Level): Place | undefined {
    const place = placeLevel(level, this.#places.get(level.id));
    this.#places.set(level.id, place);
    return place;
  }

  #relist(level: Level, old: Level | undefined): void {
    const oldPlace = this.#places.get(level.id);
    const place = this.#place(level);
    if (place === oldPlace && level.pool === old?.pool && level.skills === old.skills) return;
    if (old) for (const ordering of this.#pools.get(old.pool)?.values() ?? []) ordering.remove(level.id);
    if (place)
      for (const ordering of this.#pools.get(level.pool)?.values() ?? [])
        ordering.put(toListing(level, place));
  }
}
