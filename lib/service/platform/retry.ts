import { setTimeout as sleep } from 'node:timers/promises';

const MAX_ATTEMPTS = 8;
const FIRST_PAUSE_MS = 5;

/** Repeats `attempt` until it returns something, with a jittered and growing pause, and throws in the end. */
export async function retry<T>(what: string, attempt: () => Promise<T | undefined>): Promise<T> {
  for (let count = 0; count < MAX_ATTEMPTS; count++) {
    if (count > 1) await sleep(Math.random() * FIRST_PAUSE_MS * 2 ** count);
    const result = await attempt();
    if (result !== undefined) return result;
  }
  throw new Error(`Gave up on ${what} after ${MAX_ATTEMPTS} attempts`);
}
