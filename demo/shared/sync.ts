import { LevelmatchError } from '../../lib/client/index.ts';
import { explain, isFinal, type Trouble } from './trouble.ts';

const RETRY_MS = 5000;

/** Keeps a page up to date with the service. */
export interface Sync {
  /** Why the last attempt failed, if it did. */
  readonly trouble: Trouble | undefined;
  /** Does the work, unless the service has said to wait or to stop. It never rejects. */
  run(): Promise<void>;
  /** For a failure outside `run`, such as one of the client's own sends. */
  fail(error: unknown): void;
}

export function createSync(work: () => Promise<void>, onChange: () => void): Sync {
  let trouble: Trouble | undefined;
  let timer: ReturnType<typeof setTimeout> | undefined;
  let running = Promise.resolve();
  let isQueued = false;

  function fail(error: unknown): void {
    if (isFinal(trouble)) return;
    trouble = explain(error);
    clearTimeout(timer);
    const asked = error instanceof LevelmatchError ? error.retryAfter * 1000 : 0;
    if (!isFinal(trouble)) timer = setTimeout(() => run(true), Math.max(asked, RETRY_MS));
    onChange();
  }

  async function attempt(isDue: boolean): Promise<void> {
    if (isFinal(trouble) || (trouble?.remedy === 'wait' && !isDue)) return;
    clearTimeout(timer);
    await work();
    if (!isFinal(trouble)) trouble = undefined;
    onChange();
  }

  /** One attempt runs at a time, and however many are asked for meanwhile, one follows it. */
  function run(isDue: boolean): Promise<void> {
    if (isQueued && !isDue) return running;
    isQueued = true;
    running = running.then(() => {
      isQueued = false;
      return attempt(isDue).catch(fail);
    });
    return running;
  }

  return {
    get trouble() {
      return trouble;
    },
    run: () => run(false),
    fail,
  };
}
