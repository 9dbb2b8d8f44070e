// The count is written before the outcomes are queued. The player's own sequence number would cost no write,
// but it trails the queue, so a burst of requests would all pass the same check.

import { Problem } from '../http/problem.ts';
import type { Call } from '../http/route.ts';
import { digest } from '../platform/digest.ts';
import { retry } from '../platform/retry.ts';
import type { Guest } from './store.ts';
import { GuestStore } from './store.ts';

const DAY_MS = 86_400_000;
/** As many as a request can resend. */
const RECENT_OUTCOMES = 100;
/** Short enough to keep the guest within one write unit. A collision only lets one outcome go uncounted. */
const HASH_LENGTH = 6;

/**
 * Counts outcomes towards the guest's day, and gives how many fit, from the first on.
 * `known` is the guest as read earlier in this request.
 */
export function spendAllowance(
  { services: { table }, game }: Call,
  player: string,
  known: Guest | undefined,
  outcomes: readonly object[],
): Promise<number> {
  const hashes = outcomes.map((outcome) => digest(HASH_LENGTH, game.uid, JSON.stringify(outcome)));
  let unread = known;
  return retry("counting a guest's outcomes", async () => {
    const guest = unread ?? (await GuestStore.of(table).get(game.uid, player));
    unread = undefined;
    if (!guest) throw new Problem('erased', 'player: this guest has been erased');
    // Never backwards, since clocks differ between instances.
    const day = Math.max(Math.floor(Date.now() / DAY_MS), guest.usage?.day ?? 0);
    const used = guest.usage?.day === day ? guest.usage.used : 0;
    const recent = guest.usage?.recent ?? [];

    const uncounted = hashes.filter((hash) => !recent.includes(hash));
    const room = Math.max(0, game.rules.settings.guestOutcomesPerDay - used);
    const firstOver = uncounted[room];
    const fitting = firstOver === undefined ? hashes.length : hashes.indexOf(firstOver);
    const counted = Math.min(room, uncounted.length);
    if (counted === 0) return fitting;

    const latest = hashes.slice(0, fitting);
    const remembered = [...recent.filter((hash) => !latest.includes(hash)), ...latest];
    const usage = {
      day,
      used: used + counted,
      recent: remembered.slice(-RECENT_OUTCOMES),
    };
    return (await GuestStore.of(table).write(game.uid, player, { ...guest, usage })) ? fitting : undefined;
  });
}

export function overAllowance({ game }: Call): Problem {
  const limit = game.rules.settings.guestOutcomesPerDay;
  return new Problem(
    'guest-limit',
    `outcomes: a guest may send ${limit} a day (guestOutcomesPerDay). Send these again after midnight UTC.`,
    { 'retry-after': String(Math.ceil((DAY_MS - (Date.now() % DAY_MS)) / 1000)) },
  );
}

/** Counts what a guest writes to a journal as one outcome of their day, and answers 429 if it does not fit. */
export async function spendOne(call: Call, written: object): Promise<void> {
  const { player } = call.caller;
  if (player !== undefined && (await spendAllowance(call, player, undefined, [written])) === 0)
    throw overAllowance(call);
}
