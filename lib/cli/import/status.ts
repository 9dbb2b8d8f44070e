import { setTimeout as sleep } from 'node:timers/promises';
import type { CallService } from '../service-caller.ts';

const POLL_MS = { first: 50, longest: 1000 };

export interface Status {
  pending: number;
  deadLetters: number;
}

export interface Waiting {
  onProgress?: ((share: number) => void) | undefined;
  /** Gives up once the queues have not been shorter for this long. Those of a busy stack never empty. */
  patienceMs?: number;
}

export async function waitUntilRated(
  call: CallService,
  { onProgress, patienceMs = Number.POSITIVE_INFINITY }: Waiting,
): Promise<Status> {
  let most = 0;
  let least = { pending: Number.POSITIVE_INFINITY, at: 0 };
  for (let pause = POLL_MS.first; ; pause = Math.min(pause * 1.5, POLL_MS.longest)) {
    const status = await call<Status>('GET', '/status');
    const { pending } = status;
    if (pending < least.pending) least = { pending, at: Date.now() };
    if (pending === 0 || Date.now() - least.at > patienceMs) return status;
    most = Math.max(most, pending);
    onProgress?.(1 - pending / most);
    await sleep(pause);
  }
}

/** Waits for what is queued to reach the log, as far as other traffic lets one tell. */
export function settle(call: CallService): Promise<Status> {
  return waitUntilRated(call, { patienceMs: 10_000 });
}
