import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { createSync } from '../../demo/shared/sync.ts';
import { LevelmatchError } from '../../lib/client/index.ts';

beforeEach(() => vi.useFakeTimers());
afterEach(() => vi.useRealTimers());

function failingOnce(status, kind, retryAfter) {
  const error = new LevelmatchError('detail', status, retryAfter, kind && `urn:levelmatch:${kind}`);
  const work = vi.fn(async () => {}).mockRejectedValueOnce(error);
  return { work, sync: createSync(work, () => {}) };
}

it.each([
  [401, 'unauthorized', /restarted/, 'reload'],
  [410, 'erased', /erased/, 'reload'],
  [403, 'banned', /banned/, 'none'],
  [400, 'invalid-input', /refused: detail/, 'reload'],
])('names a %i %s, and does not ask again', async (status, kind, text, remedy) => {
  const { work, sync } = failingOnce(status, kind);
  await sync.run();
  await vi.advanceTimersByTimeAsync(600_000);
  await sync.run();
  expect(sync.trouble).toEqual({ text: expect.stringMatching(text), remedy });
  expect(work).toHaveBeenCalledOnce();
});

it('waits out Retry-After, however often the player moves', async () => {
  const { work, sync } = failingOnce(429, 'guest-limit', 3600);
  await sync.run();
  expect(sync.trouble.text).toContain("today's limit");
  await vi.advanceTimersByTimeAsync(3_599_000);
  await sync.run();
  expect(work).toHaveBeenCalledOnce();
  await vi.advanceTimersByTimeAsync(1000);
  expect(work).toHaveBeenCalledTimes(2);
  expect(sync.trouble).toBeUndefined();
});

it.each([
  [0, /cannot be reached/],
  [503, /failing/],
])('tries again by itself after status %i', async (status, text) => {
  const { sync } = failingOnce(status);
  await sync.run();
  expect(sync.trouble.text).toMatch(text);
  await vi.advanceTimersByTimeAsync(5000);
  expect(sync.trouble).toBeUndefined();
});
