import { Problem } from '../http/problem.ts';
import type { Access, Route } from '../http/route.ts';
import { RECHECK_SECONDS } from './budget.ts';

/** Long, since a refused request still costs something; short enough to notice a raised budget. */
const SPENT_RETRY_SECONDS = 900;

function isExempt({ caller }: Access, { whenBudgetSpent }: Route): boolean {
  return whenBudgetSpent === 'open' || (whenBudgetSpent === 'admin-only' && caller.role === 'admin');
}

/** Answers 429 once the month's budget is used up. */
export async function admit(access: Access, route: Route): Promise<void> {
  const { budget } = access.services;
  if (!budget) return;
  const state = isExempt(access, route) ? 'open' : await budget.state();
  if (state === 'spent') {
    throw new Problem(
      'budget-spent',
      "This month's budget is spent. Keep the request and send it again later.",
      {
        'retry-after': String(SPENT_RETRY_SECONDS),
      },
    );
  }
  if (state === 'committed') {
    throw new Problem(
      'budget-committed',
      "Queued work may use up this month's budget. Send the request again shortly.",
      {
        'retry-after': String(RECHECK_SECONDS),
      },
    );
  }
  budget.admit();
}
