import { setTimeout as sleep } from 'node:timers/promises';
import pRetry from 'p-retry';

export interface ServiceOptions {
  url: string;
  key: string;
  game: string;
}

/** Calls a route of one game, such as `/outcomes`, and gives its reply. `body` is JSON text. */
export type CallService = <Reply>(method: string, route: string, body?: string) => Promise<Reply>;

const RETRIES = 9;
/** An address that has never answered is more likely mistyped than down. */
const RETRIES_BEFORE_FIRST_ANSWER = 2;
const LONGEST_PAUSE_MS = 20_000;
/** API Gateway gives up after 30 seconds. */
const TIMEOUT_MS = 40_000;

/** A failure that the same request may not meet again. */
class PassingError extends Error {}

function gameAddress({ url, game }: ServiceOptions): string {
  const base = URL.canParse(url) ? new URL(url) : undefined;
  if (!base || !/^https?:$/.test(base.protocol)) throw new Error('--url must start with https:// or http://');
  return `${base.origin}${base.pathname.replace(/\/+$/, '')}/v1/games/${encodeURIComponent(game)}`;
}

function parseJson(text: string): { detail?: unknown } | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}

function explain(status: number, answer: string, { url, game }: ServiceOptions): string {
  if (status === 401) return `the key was refused (${answer}); check --key or LEVELMATCH_KEY`;
  if (status === 403) return `the key may not do this in game "${game}" (${answer})`;
  if (status === 404) {
    return `no game "${game}" at ${url} (${answer}); check --url and --game, or create it with PUT /v1/games/${game}`;
  }
  return `the service answered ${answer}`;
}

/** Retries with backoff after 429, 5xx and network failures, so it suits only requests that are safe to repeat. */
export function createServiceCaller(options: ServiceOptions, firstPauseMs = 200): CallService {
  const address = gameAddress(options);
  const key = options.key.trim();
  // fetch would refuse such a key too, but would print it.
  if (!/^[!-~]+$/.test(key)) throw new Error('the key is empty or has characters that no key has');
  const headers = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  let hasAnswered = false;

  async function exchange(method: string, route: string, body?: string): Promise<[Response, string]> {
    try {
      const signal = AbortSignal.timeout(TIMEOUT_MS);
      const response = await fetch(address + route, { method, headers, body, signal, redirect: 'manual' });
      hasAnswered = true;
      return [response, await response.text()];
    } catch (error) {
      const { cause, message } = error as Error & { cause?: NodeJS.ErrnoException };
      throw new PassingError(`cannot reach ${options.url}: ${cause?.message || cause?.code || message}`);
    }
  }

  async function attempt(method: string, route: string, body?: string): Promise<unknown> {
    const [response, text] = await exchange(method, route, body);
    const { ok, status, statusText } = response;
    const reply = parseJson(text);
    if (ok && reply === undefined && status !== 204) {
      throw new Error(`${options.url} does not answer in JSON; check --url`);
    }
    if (ok) return reply;
    const answer = `${status}: ${typeof reply?.detail === 'string' ? reply.detail : statusText}`;
    const message = explain(status, answer, options);
    if (status !== 429 && status < 500) throw Object.assign(new Error(message), { status });
    const askedSeconds = Number(response.headers.get('retry-after'));
    if (askedSeconds > 0) await sleep(Math.min(askedSeconds * 1000, LONGEST_PAUSE_MS));
    throw new PassingError(message);
  }

  return <Reply>(method: string, route: string, body?: string) =>
    pRetry(() => attempt(method, route, body) as Promise<Reply>, {
      retries: RETRIES,
      minTimeout: firstPauseMs,
      maxTimeout: LONGEST_PAUSE_MS,
      randomize: true,
      shouldRetry: ({ error, attemptNumber }) =>
        error instanceof PassingError && (hasAnswered || attemptNumber <= RETRIES_BEFORE_FIRST_ANSWER),
    });
}
