import type { ClientOptions } from './types.ts';

const TIMEOUT_MS = 15_000;
const ATTEMPTS = 3;
/** A caller is not kept waiting longer than this for another attempt. */
const PATIENCE_MS = 3000;
const FIRST_DELAY_MS = 400;
const MAX_DELAY_MS = 60_000;

export class LevelmatchError extends Error {
  override readonly name = 'LevelmatchError';
  /** The HTTP status, or 0 if the service could not be reached. */
  readonly status: number;
  /** Seconds that the service asked for before the next attempt, or 0. */
  readonly retryAfter: number;

  /** The kind of problem, such as `urn:levelmatch:erased`. Absent unless the service itself answered. */
  readonly type: string | undefined;
  /** Past a guest's daily cap, the ids of the outcomes that still fitted. */
  readonly taken: string[] | undefined;

  constructor(message: string, status: number, retryAfter = 0, type?: string, taken?: string[]) {
    super(message);
    this.taken = taken;
    this.type = type;
    this.status = status;
    this.retryAfter = retryAfter;
  }
}

/** Only the service's own word counts, and not a like status from something in between. */
export function isProblem(error: unknown, kind: string): error is LevelmatchError {
  return error instanceof LevelmatchError && error.type === `urn:levelmatch:${kind}`;
}

/** Milliseconds to wait after a failure. The jitter keeps clients that failed together from returning together. */
export function backoff(failures: number, error: unknown): number {
  const asked = error instanceof LevelmatchError ? error.retryAfter * 1000 : 0;
  return asked + (Math.min(FIRST_DELAY_MS * 2 ** failures, MAX_DELAY_MS) * (1 + Math.random())) / 2;
}

/** Whether the same request may succeed later. */
export function isPassing(error: unknown): boolean {
  const { status } = error as LevelmatchError;
  return status === 0 || status === 429 || status >= 500;
}

export const wait = (ms: number): Promise<void> => new Promise((resolve) => setTimeout(resolve, ms));

export type Post = <Reply>(
  path: string,
  credential: string,
  body?: object,
  method?: string,
) => Promise<Reply>;

/** Posts to one game, and rides out brief failures. */
export function createTransport({ url, game, fetch: send }: ClientOptions): Post {
  const base = `${url.replace(/\/+$/, '')}/v1/games/${encodeURIComponent(game)}`;

  async function attempt<Reply>(
    ...[path, credential, body, method = 'POST']: Parameters<Post>
  ): Promise<Reply> {
    let response: Response;
    let reply: Reply & { detail?: string; type?: string; taken?: string[] };
    try {
      response = await (send ?? fetch)(base + path, {
        method,
        headers: { authorization: `Bearer ${credential}`, 'content-type': 'application/json' },
        body: JSON.stringify(body),
        signal: AbortSignal.timeout(TIMEOUT_MS),
      });
      // A success that is not JSON came from something else, such as a captive portal.
      const mustBeJson = response.ok && response.status !== 204;
      reply = (await (mustBeJson ? response.json() : response.json().catch(() => ({})))) as typeof reply;
    } catch (error) {
      throw new LevelmatchError(
        `Cannot reach ${base}: offline, or this page's origin is not in allowedOrigins (${error})`,
        0,
      );
    }
    if (response.ok) return reply;
    const { status, headers } = response;
    throw new LevelmatchError(
      reply?.detail ?? `HTTP ${status}`,
      status,
      Number(headers.get('retry-after')) || 0,
      reply?.type,
      reply?.taken,
    );
  }

  return async (...request) => {
    for (let failures = 0; ; failures++) {
      try {
        return await attempt(...request);
      } catch (error) {
        const delay = backoff(failures, error);
        if (!isPassing(error) || failures + 1 === ATTEMPTS || delay > PATIENCE_MS) throw error;
        await wait(delay);
      }
    }
  };
}
