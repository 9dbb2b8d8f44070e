// What `POST /outcomes` and `POST /next` both do with the outcomes that they have sorted.

import * as z from 'zod';
import {
  hasImplausibleTime,
  IMPLAUSIBLE_TIME_REASON,
  type Outcome,
  type Receipt,
} from '../../core/outcome.ts';
import { verdictOn } from '../../core/science/answers.ts';
import { DEFAULT_POOL } from '../../core/selection/constants.ts';
import { Allowance, OVER_OUTCOMES } from '../guests/allowance.ts';
import type { Counted, Offered } from '../guests/usage.ts';
import { rejectionSchema } from '../http/rejection.ts';
import type { Call } from '../http/route.ts';
import type { Intake, Submitted } from './intake.ts';
import type { LevelReader } from './store/level-source.ts';
import { playerMessages } from './store/messages.ts';

export const acceptanceSchema = z.object({
  rejected: z.array(rejectionSchema),
  warnings: z.array(rejectionSchema.describe('The outcome was accepted all the same.')).optional(),
  verdicts: z
    .array(
      z.object({
        id: z.string(),
        player: z.string(),
        level: z.string(),
        result: z.enum(['win', 'loss']),
        gold: z.string(),
      }),
    )
    .optional()
    .describe('For answers to gold levels, in a pool with `showVerdict`.'),
});
export type Acceptance = z.output<typeof acceptanceSchema>;

export function receiptOf({ caller }: Call): Receipt {
  return { receivedAt: Date.now(), key: caller.key, guest: caller.role === 'guest' || undefined };
}

/** The ids of the outcomes that count for nothing. `offered` is what a guest's allowance says of each. */
export async function findUnoffered(
  { game }: Call,
  outcomes: readonly Outcome[],
  offered: Counted['offered'] | undefined,
  readLevel: LevelReader,
): Promise<string[]> {
  const ids: string[] = [];
  for (const { id, level } of outcomes.filter((_, index) => offered?.[index] === false)) {
    const pool = (await readLevel(level))?.state.level.pool ?? DEFAULT_POOL;
    if (!game.rules.pools.get(pool)?.menu) ids.push(id);
  }
  return ids;
}

/** Queues the fresh outcomes, and gives the ids of those that were not offered. It answers 429 if a guest's day is full. */
export async function enqueue(
  call: Call,
  { fresh, confirmed }: Intake,
  receipt: Receipt,
  readLevel: LevelReader,
  offers: readonly Offered[] = [],
): Promise<string[]> {
  const allowance = await Allowance.of(call);
  const offered = await allowance?.commit(fresh, offers, confirmed);
  // Those that fit are taken, or an outbox that holds more than a day's worth would never empty.
  const outcomes = fresh.slice(0, offered?.length).map((outcome, index) => {
    const reason = outcome.reason ?? offered?.[index];
    return reason ? { ...outcome, reason } : outcome;
  });
  const unoffered = await findUnoffered(call, outcomes, offered, readLevel);
  await call.services.outcomes.send(playerMessages(call.game, { outcomes, unoffered }, receipt));
  if (allowance && outcomes.length < fresh.length) {
    const refusal = allowance.refusal(OVER_OUTCOMES);
    refusal.taken = [...confirmed, ...outcomes].map(({ id }) => id);
    throw refusal;
  }
  return unoffered;
}

/** What the reply says of the outcomes. Ask only once they are queued, so that a verdict cannot be had for nothing. */
export async function describeAcceptance(
  { game }: Call,
  { valid }: Submitted,
  intake: Intake,
  unoffered: readonly string[],
  { receivedAt }: Receipt,
  readLevel: LevelReader,
): Promise<Acceptance> {
  const { fresh, confirmed, rejected } = intake;
  const warnings = valid
    .filter(({ outcome }) => fresh.includes(outcome) && hasImplausibleTime(outcome, receivedAt))
    .map(({ index, outcome: { id, player } }) => ({ index, id, player, reason: IMPLAUSIBLE_TIME_REASON }));
  const judged = [
    ...confirmed.filter(({ id }) => intake.verdicts.get(id)),
    ...fresh.filter(({ id, answer }) => answer !== undefined && !unoffered.includes(id)),
  ];
  const verdicts: Acceptance['verdicts'] = [];
  for (const outcome of judged) {
    const level = (await readLevel(outcome.level))?.state.level;
    const result = level && game.rules.pools.get(level.pool)?.showVerdict && verdictOn(level, outcome);
    if (result)
      verdicts.push({
        id: outcome.id,
        player: outcome.player,
        level: level.id,
        result,
        gold: level.gold ?? '',
      });
  }
  return { rejected, ...(warnings.length > 0 && { warnings }), ...(verdicts.length > 0 && { verdicts }) };
}
