import type { Status } from '../service/console/status.ts';
import type { CallService } from './service-caller.ts';
import { sleep } from './sleep.ts';

/** On AWS the queues' counts lag by a minute, so a shorter wait could tell nothing. */
export const USUAL_WAIT_SECONDS = 90;
const POLL_MS = { first: 50, longest: 1000 };

export interface Waiting {
  onProgress?: ((share: number) => void) | undefined;
  /** Gives up once the queues have not been shorter for this long. Those of a busy stack never empty. */
  patienceMs?: number;
  /** Gives up after this long, whatever happens. */
  limitMs?: number;
}

/**
 * Waits for all that was queued before the call. Counts that lag may still be those of an earlier time, so none is
 * believed until its lag has passed. `drained` is false if it gave up.
 */
export async function waitUntilRated(
  call: CallService,
  { onProgress, patienceMs = Infinity, limitMs = Infinity }: Waiting,
): Promise<{ status: Status; drained: boolean }> {
  const start = Date.now();
  let most = 1;
  let least = { pending: Infinity, at: start };
  for (let pause = POLL_MS.first; ; pause = Math.min(pause * 1.5, POLL_MS.longest)) {
    const now = Date.now();
    const status = await call<Status>('GET', '/status');
    const { pending, lagSeconds = 0 } = status;
    if (lagSeconds > 0 && pause === POLL_MS.first && limitMs > 0)
      console.error(`Waiting at least ${lagSeconds} s, since the queues' counts may be that old.`);
    const isCurrent = now - start >= lagSeconds * 1000;
    if (isCurrent && pending === 0) return { status, drained: true };
    if (!isCurrent || pending < least.pending) least = { pending: isCurrent ? pending : Infinity, at: now };
    if (now - least.at > patienceMs || now - start >= limitMs) return { status, drained: false };
    most = Math.max(most, pending);
    if (isCurrent) onProgress?.(1 - pending / most);
    await sleep(pause);
  }
}

/** Waits for what is queued to reach the log, as far as other traffic lets one tell. False if some may not have. */
export async function settle(call: CallService): Promise<boolean> {
  return (await waitUntilRated(call, { patienceMs: 10_000 })).drained;
}
