import { LRUCache } from 'lru-cache';
import type { Level } from '../../../core/level.ts';
import { hashText } from '../../../core/random.ts';
import { WHOLE_POOL_LIMIT } from '../../../core/selection/constants.ts';
import {
  bucketOf,
  type Listing,
  type Ordering,
  type Place,
  TOP_BUCKET,
  toListing,
} from '../../../core/selection/listing.ts';
import { HOLD_MS, type Page, type Walk, type WalkStart } from '../../../core/selection/source.ts';
import { hashId, partition, SHARDS, shardOf } from '../../platform/keys.ts';
import { LEVEL_INDEXES } from '../../platform/layout.ts';
import { Store } from '../../platform/store.ts';
import type { Attributes } from '../../platform/table.ts';
import { HOLD_ITEM, LEVEL_ITEM } from './items.ts';

// A level's spot on an index is one number: its bucket, then a hash that shuffles the bucket.
// A sort key is that number in hex, then whatever else changes only when the bucket may.
const SPOTS_PER_BUCKET = 2 ** 32;
const firstSpot = (bucket: number): number => (bucket + TOP_BUCKET) * SPOTS_PER_BUCKET;
const lastSpot = (bucket: number): number => firstSpot(bucket + 1) - 1;
const spotKey = (spot: number): string => spot.toString(16).padStart(12, '0');

/** Comfortably above the share of a whole pool that falls in any one shard. */
const WHOLE_SHARD_LIMIT = 120;
const SMALL_POOL_CACHE_MS = 1000;
const LARGE_POOL_CACHE_MS = 60_000;

function poolPartition(uid: string, pool: string, shard: number): string {
  return `${uid}#${pool}#${shard}`;
}

/** The attributes that put a level in the three indexes. */
export function indexAttributes(uid: string, hash: string, level: Level, place: Place): Attributes {
  const spot = (ordering: Ordering): string => spotKey(firstSpot(bucketOf(ordering, place)) + hashText(hash));
  return {
    lane: poolPartition(uid, level.pool, shardOf(hash)),
    listing: JSON.stringify([level.id, level.ordinal, level.skills]),
    byRating: `${spot('rating')} ${place.rating} ${place.deviation} ${Number(place.exact)}`,
    byResults: `${spot('results')} ${place.results}`,
    byChance: spot('chance'),
  };
}

function openListing(item: Attributes): Listing {
  const [id, ordinal, skills] = JSON.parse(String(item.listing));
  const details = (key: unknown): number[] =>
    typeof key === 'string' ? key.split(' ').slice(1).map(Number) : [];
  const [rating = 0, deviation = 0, exact = 0] = details(item.byRating);
  const [results = 0] = details(item.byResults);
  return toListing({ id, ordinal, skills }, { rating, deviation, exact: exact === 1, results });
}

/** A run of spots that a walk has yet to read. */
interface Stretch {
  low: number;
  high: number;
  /** The bucket that it begins on. */
  bucket: number;
  /** Whether it enters that bucket at the walk's random offset. */
  offsetApplied: boolean;
  after?: Attributes | undefined;
}

/** Reads the indexes of servable levels. */
export class LevelIndex extends Store {
  readonly #pools = new LRUCache<string, Listing[] | 'large'>({ max: 500 });

  async whole(uid: string, pool: string, ordering: Ordering): Promise<Listing[] | undefined> {
    const key = `${uid} ${pool} ${ordering}`;
    let listings = this.#pools.get(key);
    if (!listings) {
      listings = await this.#readWhole(uid, pool, ordering);
      const ttl = listings === 'large' ? LARGE_POOL_CACHE_MS : SMALL_POOL_CACHE_MS;
      if (listings.length > 0) this.#pools.set(key, listings, { ttl });
    }
    return listings === 'large' ? undefined : listings;
  }

  /** Drops this instance's copies of a game's small pools. */
  forget(uid: string): void {
    for (const [key, listings] of [...this.#pools.entries()]) {
      if (listings !== 'large' && key.startsWith(uid)) this.#pools.delete(key);
    }
  }

  walk(uid: string, { pool, ordering, shard, direction, bucket: first, offset, whole }: WalkStart): Walk {
    const entry = (bucket: number): number => firstSpot(bucket) + Math.floor(offset * SPOTS_PER_BUCKET);
    const onwards = (bucket: number, spot: number, offsetApplied: boolean): Stretch =>
      direction === 1
        ? { low: spot, high: lastSpot(TOP_BUCKET), bucket, offsetApplied }
        : { low: 0, high: spot - 1, bucket, offsetApplied };
    const nonEmpty = (all: Stretch[]): Stretch[] => all.filter(({ low, high }) => low <= high);
    const fromEdge = (bucket: number): Stretch =>
      onwards(bucket, firstSpot(direction === 1 ? bucket : bucket + 1), false);
    let stretches = nonEmpty([whole ? fromEdge(first) : onwards(first, entry(first), true)]);

    return async (size): Promise<Page> => {
      const [stretch, ...later] = stretches;
      if (!stretch) return { listings: [], reached: undefined };
      const { items, after } = await this.table.query({
        index: LEVEL_INDEXES[ordering],
        partition: poolPartition(uid, pool, shard),
        between: [spotKey(stretch.low), `${spotKey(stretch.high)}~`],
        descending: direction === -1,
        limit: size,
        after: stretch.after,
      });
      const listings = items.map(openListing);
      const last = listings.at(-1);
      if (!after || !last) {
        stretches = later;
        return { listings, reached: later[0]?.bucket };
      }

      const bucket = bucketOf(ordering, last);
      const before = listings.filter((listing) => bucketOf(ordering, listing) !== bucket);
      if (before.length > size / 2 || (bucket === stretch.bucket && stretch.offsetApplied)) {
        stretches = [{ ...stretch, after }, ...later];
        return { listings, reached: bucket };
      }
      // A crowded bucket, met at its edge, would show every player the same levels. Go round it from the offset.
      stretches = nonEmpty([
        { low: entry(bucket), high: lastSpot(bucket), bucket, offsetApplied: true },
        { low: firstSpot(bucket), high: entry(bucket) - 1, bucket, offsetApplied: true },
        fromEdge(bucket + direction),
      ]);
      return { listings: before, reached: bucket };
    };
  }

  /** Holds a level for a player, unless another's hold on it still runs. */
  hold(uid: string, level: string, player: string): Promise<boolean> {
    const [now, holder] = [Date.now(), hashId(uid, player)];
    const key = { pk: partition(LEVEL_ITEM, uid, hashId(uid, level)), sk: 'hold' };
    return this.table.put(
      { ...key, ...HOLD_ITEM.stamp, holder, until: now + HOLD_MS },
      {
        text: 'attribute_not_exists(#until) OR #until < :now OR #holder = :holder',
        values: { ':now': now, ':holder': holder },
      },
    );
  }

  async #readWhole(uid: string, pool: string, ordering: Ordering): Promise<Listing[] | 'large'> {
    const shards = await Promise.all(
      Array.from({ length: SHARDS }, (_, shard) =>
        this.table.query({
          index: LEVEL_INDEXES[ordering],
          partition: poolPartition(uid, pool, shard),
          limit: WHOLE_SHARD_LIMIT,
        }),
      ),
    );
    const items = shards.flatMap((page) => page.items);
    return items.length > WHOLE_POOL_LIMIT || shards.some((page) => page.after)
      ? 'large'
      : items.map(openListing);
  }
}
