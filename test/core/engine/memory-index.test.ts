import fc from 'fast-check';
import { expect, it } from 'vitest';
import { MemoryIndex } from '../../../lib/core/engine/memory-index.ts';
import { bucketOf, ORDERINGS, toListing } from '../../../lib/core/selection/listing.ts';

const change = fc.record({
  ordinal: fc.nat(60),
  rating: fc.integer({ min: -50, max: 50 }),
  results: fc.nat(4),
  removes: fc.nat(4).map((draw) => draw === 0),
});

const scenario = fc.record({
  order: fc.constantFrom(...ORDERINGS),
  changes: fc.array(change, { maxLength: 200, size: 'max' }),
  bucket: fc.integer({ min: -7, max: 7 }),
  offset: fc.nat(99).map((percent) => percent / 100),
  pageSize: fc.integer({ min: 1, max: 30 }),
});

function walkToEnd(walk, pageSize, order) {
  const met = [];
  for (;;) {
    const { listings, reached } = walk(pageSize);
    met.push(...listings);
    if (reached === undefined) return met;
    expect(listings).toHaveLength(pageSize);
    expect(reached).toBe(bucketOf(order, listings.at(-1)));
  }
}

it('meets each listing exactly once, in order, on the walks up and down from any point', () => {
  const covers = ({ order, changes, bucket, offset, pageSize }) => {
    const ordering = new MemoryIndex(order);
    const expected = new Map();
    for (const { ordinal, rating, results, removes } of changes) {
      const id = `l${ordinal}`;
      const listing = toListing({ id, ordinal, skills: [] }, { rating, deviation: 50, exact: true, results });
      if (removes) {
        ordering.remove(id);
        expected.delete(id);
      } else {
        ordering.put(listing);
        expected.set(id, listing);
      }
    }

    const met = [1, -1].flatMap((direction) => {
      const walk = ordering.walk({ pool: 'default', ordering: order, shard: 0, direction, bucket, offset });
      const listings = walkToEnd(walk, pageSize, order);
      const buckets = [bucket, ...listings.map((listing) => bucketOf(order, listing))];
      expect(buckets).toEqual(buckets.toSorted((a, b) => direction * (a - b)));
      return listings;
    });
    const sorted = (listings) => [...listings].sort((a, b) => a.ordinal - b.ordinal);
    expect(sorted(met)).toEqual(sorted(expected.values()));
    expect(sorted(ordering.all())).toEqual(sorted(expected.values()));
    expect(ordering.size).toBe(expected.size);
  };
  fc.assert(fc.property(scenario, covers), { seed: 1, numRuns: 300 });
});
