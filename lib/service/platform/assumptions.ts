// See docs/internals/decisions/5-assumptions.md.

import { AsyncLocalStorage } from 'node:async_hooks';
import { tabs } from './meter.ts';

/** Gives whether what was assumed is so. If it throws, that is the request's answer. */
type Check = () => Promise<boolean>;

class Overturned extends Error {}

/** What one request has taken on trust, each with its check. */
class Assumptions {
  readonly #checks = new Map<unknown, Check>();
  readonly #verdicts: Promise<PromiseSettledResult<boolean>[]>[] = [];

  add(assumed: unknown, check: Check): void {
    if (!this.#checks.has(assumed)) this.#checks.set(assumed, check);
  }

  /** Starts the checks that have not been. They themselves assume nothing. */
  check(): void {
    for (const check of [...this.#checks.values()].slice(this.#verdicts.length))
      this.#verdicts.push(Promise.allSettled([current.run(undefined, check)]));
  }

  async confirm(): Promise<void> {
    this.check();
    const verdicts = [];
    for (const verdict of this.#verdicts) verdicts.push(...(await verdict));
    if (verdicts.some((verdict) => verdict.status === 'fulfilled' && !verdict.value)) throw new Overturned();
    for (const verdict of verdicts) if (verdict.status === 'rejected') throw verdict.reason;
  }
}

const current = new AsyncLocalStorage<Assumptions | undefined>();

/**
 * Lets `work` start reading on assumptions. It writes nothing and gives no answer until they are confirmed, and if one
 * is wrong it is run again without any. It must assume all that it is going to before its first write.
 */
export async function optimistically<Result>(work: () => Promise<Result>): Promise<Result> {
  const assumptions = new Assumptions();
  const attempt = current.run(assumptions, work);
  await Promise.allSettled([attempt]);
  try {
    await assumptions.confirm();
  } catch (error) {
    // It may have been admitted on a revoked key, say.
    const tab = tabs.getStore();
    if (tab) tab.admitted = false;
    if (error instanceof Overturned) return work();
    throw error;
  }
  return attempt;
}

/** False where nothing may be assumed. Then the caller must find out for itself. */
export function assume(assumed: unknown, check: Check): boolean {
  const assumptions = current.getStore();
  assumptions?.add(assumed, check);
  return assumptions !== undefined;
}

/** Call it with every read of an item, so that the checks travel with the first. */
export function checkAssumptions(): void {
  current.getStore()?.check();
}

/** Await it before every write. */
export function confirmAssumptions(): Promise<void> | undefined {
  return current.getStore()?.confirm();
}
