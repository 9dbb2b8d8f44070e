import { RECHECK_SECONDS } from '../budget/budget.ts';
import { Problem } from './problem.ts';
import type { Access, Route } from './route.ts';

/** Long, since a refused request still costs something; short enough to notice a raised budget. */
const SPENT_RETRY_SECONDS = 900;

/** Whoever may call these may do so whatever has been spent. A guest needs a token to be erased. */
const ALWAYS_OPEN = new Set(['GET /status', 'DELETE /players', 'POST /guests/tokens']);
/** The only routes that are closed to the admin too, who must still be able to look, repair and erase. */
const INTAKE = new Set([
  'POST /outcomes',
  'POST /next',
  'POST /levels',
  'POST /guests',
  'POST /grades',
  'POST /waves',
  'POST /waves/start',
  'POST /surveys',
  'POST /tickets',
  'POST /rounds/results',
]);

function isExempt({ caller }: Access, { method, path }: Route): boolean {
  const name = `${method} ${path.replace(/^.*\{game\}/, '')}`;
  return ALWAYS_OPEN.has(name) || (caller.role === 'admin' && !INTAKE.has(name));
}

/** Answers 429 once the month's budget is used up. */
export async function admit(access: Access, route: Route): Promise<void> {
  const { budget } = access.services;
  if (!budget) return;
  const state = isExempt(access, route) ? 'open' : await budget.state();
  if (state === 'spent') {
    throw new Problem(429, "This month's budget is spent. Keep the request and send it again later.", {
      'retry-after': String(SPENT_RETRY_SECONDS),
    });
  }
  if (state === 'committed') {
    throw new Problem(429, "Queued work may use up this month's budget. Send the request again shortly.", {
      'retry-after': String(RECHECK_SECONDS),
    });
  }
  budget.admit();
}
