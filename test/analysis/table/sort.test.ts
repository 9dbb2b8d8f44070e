import fc from 'fast-check';
import { expect, test } from 'vitest';
import { Fingerprints } from '../../../lib/analysis/fingerprints.ts';
import { sortBatches } from '../../../lib/analysis/table/sort.ts';

test("a sort through the disk equals the array's stable sort", async () => {
  const compare = (a, b) => a[0] - b[0];
  const batches = fc.array(
    fc.array(fc.tuple(fc.nat(20), fc.constantFrom('é', '"\n', '😀')), { size: 'xlarge', maxLength: 700 }),
  );
  await fc.assert(
    fc.asyncProperty(batches, fc.constantFrom(1, 5000, 1e9), async (given, runLength) => {
      const sorted = [];
      for await (const items of sortBatches(given, { compare, runLength })) sorted.push(...items);
      expect(JSON.stringify(sorted)).toBe(JSON.stringify(given.flat().sort(compare)));
    }),
    { seed: 1, numRuns: 20 },
  );
});

test('fingerprints tell many similar pairs apart, and keep their values as they grow', () => {
  const prints = new Fingerprints();
  const numbers = Array.from({ length: 200_000 }, (_, number) => number);
  const claim = (number, value) => prints.claim(`${number % 1000}`, `${Math.floor(number / 1000)}`, value);
  expect(numbers.filter((number) => claim(number, number) !== undefined)).toEqual([]);
  expect(numbers.filter((number) => claim(number, 0) !== number)).toEqual([]);
});
