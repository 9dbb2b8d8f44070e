import { pathToFileURL } from 'node:url';
import { Worker } from 'node:worker_threads';

// Source text rather than a file, because a worker must start from TypeScript sources and from the build alike.
const BOOTSTRAP = `
const { parentPort, workerData: { url, posted } } = require('node:worker_threads');
const runningTime = performance.now.bind(performance);
let frozenMs = 0;
if (posted) performance.now = () => runningTime() - frozenMs;
// Blocks the thread, with its timers and unfinished work, until another event has been posted.
function freezeAfter(id) {
  const start = runningTime();
  Atomics.wait(posted, 0, id);
  frozenMs += runningTime() - start;
}
import(url).then(({ handler }) => {
  parentPort.on('message', async ({ id, event, context, deadline }) => {
    const getRemainingTimeInMillis = () => Math.max(0, deadline - Date.now());
    try {
      const result = await handler(JSON.parse(event), { ...context, getRemainingTimeInMillis });
      parentPort.postMessage({ id, result: JSON.stringify(result ?? null) });
    } catch (error) {
      parentPort.postMessage({ id, error: String(error?.stack ?? error) });
    }
    if (posted) freezeAfter(id);
  });
  parentPort.postMessage({ id: 0, result: 'null' });
});
`;
const LOADED = 0;

interface Reply {
  id: number;
  result?: string;
  error?: string;
}

/** A bundle running in a worker thread. It serves several invocations at once, unless it `freezes` between them. */
export class Instance {
  /** Settles when the bundle has loaded, or failed to. */
  readonly loaded: Promise<unknown>;
  readonly #worker: Worker;
  readonly #waiting = new Map<number, (reply: Reply) => void>();
  /** The id of the latest event, which a frozen thread watches. */
  readonly #posted = new Int32Array(new SharedArrayBuffer(4));
  #lastId = LOADED;
  #retired = false;

  constructor(file: string, env: Record<string, string>, log: (text: string) => void, freezes = false) {
    const workerData = { url: pathToFileURL(file).href, posted: freezes && this.#posted };
    this.#worker = new Worker(BOOTSTRAP, {
      eval: true,
      workerData,
      env,
      execArgv: [],
      stdout: true,
      stderr: true,
    });
    // Routine logs go to stdout; warnings and errors go to stderr.
    this.#worker.stdout.resume();
    this.#worker.stderr.setEncoding('utf8').on('data', log);
    this.#worker.on('message', (reply: Reply) => this.#settle(reply));
    this.#worker.on('error', (error) => this.#failAll(String(error?.stack ?? error)));
    this.#worker.on('exit', (code) => this.#failAll(`The function exited with code ${code}`));
    this.loaded = this.#reply(LOADED);
    this.loaded.catch(() => {}); // waiting invocations fail with the same cause
  }

  /** True once it has crashed or overrun: it finishes what it has, and should be given no more. */
  get retired(): boolean {
    return this.#retired;
  }

  get idle(): boolean {
    return !this.#waiting.has(this.#lastId) || this.#lastId === LOADED;
  }

  /** Takes the event and gives the result as JSON text. */
  async invoke(event: string, context: object, timeoutMs: number): Promise<string> {
    const id = ++this.#lastId;
    const timer = setTimeout(() => {
      this.#retired = true;
      this.#settle({ id, error: `The function timed out after ${timeoutMs / 1000} s` });
    }, timeoutMs);
    this.#worker.postMessage({ id, event, context, deadline: Date.now() + timeoutMs });
    Atomics.store(this.#posted, 0, id);
    Atomics.notify(this.#posted, 0);
    try {
      return await this.#reply(id);
    } finally {
      clearTimeout(timer);
    }
  }

  async stop(): Promise<void> {
    await this.#worker.terminate();
  }

  #reply(id: number): Promise<string> {
    return new Promise((resolve, reject) => {
      this.#waiting.set(id, ({ result, error }) => (result ? resolve(result) : reject(new Error(error))));
    });
  }

  #settle(reply: Reply): void {
    this.#waiting.get(reply.id)?.(reply);
    this.#waiting.delete(reply.id);
    if (this.#retired && this.#waiting.size === 0) void this.stop();
  }

  #failAll(error: string): void {
    this.#retired = true;
    for (const id of this.#waiting.keys()) this.#settle({ id, error });
  }
}
