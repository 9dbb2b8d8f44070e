import { afterEach, expect, it, vi } from 'vitest';
import { watchForQuiet } from '../../../lib/service/play/quiet-game.ts';

afterEach(() => vi.restoreAllMocks());

async function waysTaken(batches) {
  const now = vi.spyOn(Date, 'now');
  const beginBatch = watchForQuiet();
  const ways = [];
  for (const [seconds, records] of batches) {
    now.mockReturnValue(seconds * 1000);
    const direct = async (record) =>
      record === 'fails' ? Promise.reject(new Error(record)) : ways.push('direct');
    await beginBatch()(records, direct, async () => ways.push('queue'));
  }
  return ways;
}

it('skips the queue only after ten idle seconds, and never for the first batch', async () => {
  const batches = [50, 59, 68, 78, 79].map((seconds) => [seconds, ['one']]);
  expect(await waysTaken(batches)).toEqual(['queue', 'queue', 'queue', 'direct', 'queue']);
});

it('uses the queue for several records, and when the direct way fails', async () => {
  expect(
    await waysTaken([
      [0, []],
      [20, ['one', 'two']],
      [40, ['fails']],
    ]),
  ).toEqual(['queue', 'queue', 'queue']);
});
