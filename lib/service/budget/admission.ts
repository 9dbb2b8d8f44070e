import { Problem, type ProblemKind } from '../http/problem.ts';
import type { Access, Route } from '../http/route.ts';
import { type BudgetState, RECHECK_SECONDS } from './budget.ts';
import { NO_GAME, type Payer } from './ledger.ts';

/** Long, since a refused request still costs something; short enough to notice a raised budget. */
const SPENT_RETRY_SECONDS = 900;

const REFUSALS: Record<Exclude<BudgetState, 'open'>, [ProblemKind, detail: string, retryAfter: number]> = {
  spent: [
    'budget-spent',
    "This month's budget is spent. Keep the request and send it again later.",
    SPENT_RETRY_SECONDS,
  ],
  'share-spent': [
    'guest-share-spent',
    "This game's guests have spent their share of this month's budget. Keep the request and send it again later.",
    SPENT_RETRY_SECONDS,
  ],
  committed: [
    'budget-committed',
    "Queued work may use up this month's budget. Send the request again shortly.",
    RECHECK_SECONDS,
  ],
};

/** Answers 429 once the month's budget, or the caller's share of it, is used up. */
export async function admit({ services, caller, game }: Access, { whenBudgetSpent }: Route): Promise<void> {
  const { budget } = services;
  if (!budget) return;
  const isGuest = caller.role === 'guest' || caller.role === 'public';
  const isExempt =
    whenBudgetSpent === 'open' ||
    (whenBudgetSpent === 'admin-only' && ['admin', 'operator'].includes(caller.role));
  // Nothing would stop a stranger who repeats a request that is never refused, so it is not charged either.
  if (isGuest && isExempt) return;

  // A game whose public key was made by an earlier release has no share until now.
  if (isGuest && game) await budget.ensureShare(game);
  const payer: Payer = { game: game?.name ?? NO_GAME, callers: isGuest ? 'guests' : 'trusted' };
  const state = isExempt ? 'open' : await budget.state(payer);
  if (state !== 'open') {
    const [kind, detail, retryAfter] = REFUSALS[state];
    throw new Problem(kind, detail, { 'retry-after': String(retryAfter) });
  }
  // Anyone can get a public key, and a request that fails with it is as a stranger's.
  budget.admit(payer, { unlessItFails: caller.role === 'public' });
}
