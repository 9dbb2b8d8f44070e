import pRetry from 'p-retry';
import { tidyKey } from './pasted.ts';
import { sleep } from './sleep.ts';

export interface ServiceOptions {
  url: string;
  key: string;
  /** Only routes that start with `/v1/` need none. */
  game: string;
}

export interface CallerChoices {
  firstPauseMs?: number;
  retries?: number;
  /** Words a refusal. By default, for the command line. */
  explain?(refusal: Refusal, options: ServiceOptions): string;
}

/** What the service said. `kind` is the end of the problem's `type`. */
export interface Refusal {
  status: number;
  kind: string | undefined;
  detail: string;
}

/** Calls a route of one game, such as `/outcomes`, and gives its reply. `body` is JSON text. */
export type CallService = <Reply>(
  method: string,
  route: string,
  body?: string,
  headers?: Record<string, string>,
) => Promise<Reply>;

const RETRIES = 9;
/** An address that has never answered is more likely mistyped than down. */
const RETRIES_BEFORE_FIRST_ANSWER = 2;
const LONGEST_PAUSE_MS = 20_000;
/** API Gateway gives up after 30 seconds. */
const TIMEOUT_MS = 40_000;

/** A failure that the same request may not meet again. */
class PassingError extends Error {}

function baseAddress(url: string): string {
  const base = URL.canParse(url) ? new URL(url) : undefined;
  if (!base || !/^https?:$/.test(base.protocol)) throw new Error('--url must start with https:// or http://');
  return `${base.origin}${base.pathname.replace(/\/+$/, '')}`;
}

function parseJson(text: string): { detail?: unknown; type?: unknown } | undefined {
  try {
    return JSON.parse(text) ?? undefined;
  } catch {
    return undefined;
  }
}

function explainToShell({ status, kind, detail }: Refusal, { url, game }: ServiceOptions): string {
  const answer = `${status}: ${detail}`;
  if (kind === 'not-found' || kind === 'stale-settings') return detail;
  if (status === 401) return `the key was refused (${answer}); check --key or LEVELMATCH_KEY`;
  if (status === 403) return `the key may not do this in game "${game}" (${answer})`;
  if (status === 404) {
    return `no game "${game}" at ${url} (${answer}); check --url and --game, or create it with \`levelmatch games create ${game}\``;
  }
  return `the service answered ${answer}`;
}

/** Retries with backoff after 429, 5xx and network failures, so it suits only requests that are safe to repeat. */
export function createServiceCaller(
  options: ServiceOptions,
  { firstPauseMs = 200, retries = RETRIES, explain = explainToShell }: CallerChoices = {},
): CallService {
  const base = baseAddress(options.url);
  const key = tidyKey(options.key);
  // fetch would refuse such a key too, but would print it.
  if (!/^[!-~]+$/.test(key)) throw new Error('the key is empty or has characters that no key has');
  const usualHeaders = { authorization: `Bearer ${key}`, 'content-type': 'application/json' };
  let hasAnswered = false;

  async function exchange(
    ...[method, route, body, ownHeaders]: Parameters<CallService>
  ): Promise<[Response, string]> {
    const address = route.startsWith('/v1/') ? base : `${base}/v1/games/${encodeURIComponent(options.game)}`;
    const headers = { ...usualHeaders, ...ownHeaders };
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

  async function attempt(...request: Parameters<CallService>): Promise<unknown> {
    const [response, text] = await exchange(...request);
    const { ok, status, statusText } = response;
    const reply = parseJson(text);
    if (ok && reply === undefined && status !== 204) {
      throw new Error(`${options.url} does not answer in JSON; check --url`);
    }
    if (ok) return reply;
    const refusal = {
      status,
      kind: typeof reply?.type === 'string' ? reply.type.split(':').at(-1) : undefined,
      detail: typeof reply?.detail === 'string' ? reply.detail : statusText,
    };
    const message = explain(refusal, options);
    if (status !== 429 && status < 500) throw Object.assign(new Error(message), refusal);
    const askedSeconds = Number(response.headers.get('retry-after'));
    if (askedSeconds > 0 && retries > 0) await sleep(Math.min(askedSeconds * 1000, LONGEST_PAUSE_MS));
    throw Object.assign(new PassingError(message), refusal);
  }

  return <Reply>(...request: Parameters<CallService>) =>
    pRetry(() => attempt(...request) as Promise<Reply>, {
      retries,
      minTimeout: firstPauseMs,
      maxTimeout: LONGEST_PAUSE_MS,
      randomize: true,
      shouldRetry: ({ error, attemptNumber }) =>
        error instanceof PassingError && (hasAnswered || attemptNumber <= RETRIES_BEFORE_FIRST_ANSWER),
    });
}
