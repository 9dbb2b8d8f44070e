import { STATUS_CODES } from 'node:http';
import * as z from 'zod';

/** Each kind of problem, with its status. Clients branch on these names, so they never change. */
export const PROBLEMS = {
  'invalid-input': 400,
  unauthorized: 401,
  'token-expired': 401,
  forbidden: 403,
  'origin-not-allowed': 403,
  banned: 403,
  'no-such-game': 404,
  'no-such-route': 404,
  'not-found': 404,
  'unknown-recovery-code': 404,
  'account-not-linked': 404,
  'method-not-allowed': 405,
  'id-reused': 409,
  'model-in-use': 409,
  'pool-in-use': 409,
  'labels-in-use': 409,
  'rebuild-conflict': 409,
  'account-taken': 409,
  'too-many-accounts': 409,
  'has-ticket': 409,
  'round-closed': 409,
  'round-full': 409,
  erased: 410,
  'stale-settings': 412,
  'too-large': 413,
  'guest-limit': 429,
  'guest-share-spent': 429,
  'budget-spent': 429,
  'budget-committed': 429,
  unavailable: 503,
  migrating: 503,
} as const;
export type ProblemKind = keyof typeof PROBLEMS;

const typeOf = (kind: string): string => `urn:levelmatch:${kind}`;

/** RFC 9457. */
export const problemSchema = z.object({
  type: z
    .enum(Object.keys(PROBLEMS).map(typeOf))
    .describe('Branch on this, never on `detail`. More may be added.'),
  title: z.string(),
  status: z.int(),
  detail: z.string(),
  taken: z
    .array(z.string())
    .optional()
    .describe("With `guest-limit`: the ids of the request's outcomes that were accepted all the same."),
});

/**
 * A refusal that the caller is meant to read. Shipped clients know `erased` by a detail that starts with
 * "player:", and `unknown-recovery-code` by "recoveryCode:".
 */
export class Problem extends Error {
  readonly kind: ProblemKind;
  readonly status: number;
  readonly headers: Record<string, string>;
  taken?: string[];

  constructor(kind: ProblemKind, detail: string, headers: Record<string, string> = {}) {
    super(detail);
    this.kind = kind;
    this.status = PROBLEMS[kind];
    this.headers = headers;
  }

  toJSON(): z.output<typeof problemSchema> {
    return {
      type: typeOf(this.kind),
      title: STATUS_CODES[this.status] ?? 'Error',
      status: this.status,
      detail: this.message,
      taken: this.taken,
    };
  }
}
