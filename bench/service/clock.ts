import { syncBuiltinESMExports } from 'node:module';
import timers from 'node:timers/promises';
import TinyQueue from 'tinyqueue';
import { cpuMs } from '../support/process.ts';

const { setTimeout: realSleep, setImmediate: nextTurn } = timers;
const realNow = Date.now;
const CRYPTO_CALLS = ['importKey', 'verify'] as const;

/**
 * A clock that the machine's load does not move. It stands in for both clocks and the promised `setTimeout`,
 * and when everything is asleep it jumps to the first waking. So waits overlap as they really would, at no cost.
 */
export class Clock {
  readonly #worked: () => number;
  readonly #sleepers = new TinyQueue<{ until: number; wake(): void }>([], (a, b) => a.until - b.until);
  #skipped: number;
  #held = 0;
  #onRelease = (): void => {};
  #ticking = false;

  /** With `countsCpu` it also runs while the process computes, as on a core of its own. */
  constructor({ countsCpu }: { countsCpu: boolean }) {
    this.#worked = countsCpu ? cpuMs : () => 0;
    this.#skipped = performance.now() - this.#worked();
  }

  async run<Result>(work: () => Promise<Result>): Promise<Result> {
    performance.now = () => this.#now();
    Date.now = () => Math.round(performance.timeOrigin + this.#now());
    timers.setTimeout = ((ms = 0) => this.#sleep(ms)) as typeof realSleep;
    syncBuiltinESMExports();
    // Checking a guest's token takes a turn in the thread pool.
    for (const name of CRYPTO_CALLS) {
      const call = (crypto.subtle[name] as (...args: unknown[]) => Promise<unknown>).bind(crypto.subtle);
      Reflect.set(crypto.subtle, name, (...args: unknown[]) => this.hold(() => call(...args)));
    }
    try {
      return await work();
    } finally {
      Reflect.deleteProperty(performance, 'now');
      for (const name of CRYPTO_CALLS) Reflect.deleteProperty(crypto.subtle, name);
      Date.now = realNow;
      timers.setTimeout = realSleep;
      syncBuiltinESMExports();
    }
  }

  /** Keeps the clock from jumping during work that takes several turns of the event loop. */
  async hold<Result>(work: () => Promise<Result>): Promise<Result> {
    this.#held++;
    try {
      return await work();
    } finally {
      this.#held--;
      this.#onRelease();
    }
  }

  skip(ms: number): void {
    this.#skipped += ms;
  }

  #now(): number {
    return this.#skipped + this.#worked();
  }

  #sleep(ms: number): Promise<void> {
    return new Promise((wake) => {
      this.#sleepers.push({ until: this.#now() + ms, wake });
      if (!this.#ticking) void this.#tick();
    });
  }

  async #tick(): Promise<void> {
    this.#ticking = true;
    while (this.#sleepers.length > 0) {
      // Spinning while another thread works would count as CPU time.
      if (this.#held > 0)
        await new Promise<void>((resolve) => {
          this.#onRelease = resolve;
        });
      await nextTurn();
      const now = Math.max(this.#now(), this.#held > 0 ? 0 : Number(this.#sleepers.peek()?.until));
      this.#skipped += Math.max(0, now - this.#now());
      while (Number(this.#sleepers.peek()?.until) <= now) this.#sleepers.pop()?.wake();
    }
    this.#ticking = false;
  }
}
