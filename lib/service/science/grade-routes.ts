import * as z from 'zod';
import { gradeOutcome, gradeSchema, REGRADE_REASON } from '../../core/grade.ts';
import { InputError } from '../../core/input.ts';
import type { QueuedOutcome } from '../../core/outcome.ts';
import { sameOutcome } from '../../core/outcome.ts';
import { type Rejection, rejectionSchema } from '../http/rejection.ts';
import { type Call, defineRoute, type Route } from '../http/route.ts';
import { groupBy } from '../platform/batching.ts';
import { LogStore } from '../play/store/log.ts';
import { logId } from '../play/store/log-ids.ts';
import { playerMessage } from '../play/store/messages.ts';
import { ERASED, ERASED_REASON, PlayerStore } from '../play/store/players.ts';

const MAX_GRADES_PER_REQUEST = 100;

/** An outcome is in the player's `last` before it is in the log, so the player is read first. */
async function storedOutcome(
  { services: { table }, game }: Call,
  key: { player: string; id: string },
): Promise<QueuedOutcome | undefined> {
  const player = await PlayerStore.of(table).get(game.uid, key.player);
  if (player === ERASED) throw new InputError(ERASED_REASON);
  const id = logId(game.uid, key);
  return (
    player?.last.find(([entry]) => entry === id)?.[1] ?? (await LogStore.of(table).get(game.uid, id)).record
  )?.outcome;
}

export const gradeRoute: Route = defineRoute({
  method: 'POST',
  path: '/grades',
  summary: 'Rate `done` outcomes as wins or losses, once each. An outcome must have left the queue first.',
  roles: ['server'],
  whenBudgetSpent: 'closed',
  body: z.strictObject({ grades: z.array(gradeSchema).max(MAX_GRADES_PER_REQUEST) }),
  status: 202,
  reply: z.object({
    accepted: z.int().describe('Repeats count as accepted.'),
    rejected: z.array(rejectionSchema),
  }),
  async handle(call) {
    const { services, game, caller, body } = call;
    const looked = await Promise.allSettled(
      body.grades.map(async (grade) => {
        const outcome = gradeOutcome(grade, await storedOutcome(call, grade));
        return { outcome, stored: await storedOutcome(call, outcome) };
      }),
    );

    const fresh = new Map<string, QueuedOutcome>();
    const rejected: Rejection[] = [];
    for (const [index, { id, player }] of body.grades.entries()) {
      const result = looked[index] as (typeof looked)[number];
      if (result.status === 'rejected') {
        if (!(result.reason instanceof InputError)) throw result.reason;
        rejected.push({ index, id, player, reason: result.reason.message });
        continue;
      }
      const { outcome, stored } = result.value;
      const first = stored ?? fresh.get(logId(game.uid, outcome));
      if (!first) fresh.set(logId(game.uid, outcome), outcome);
      else if (!sameOutcome(first, outcome)) rejected.push({ index, id, player, reason: REGRADE_REASON });
    }

    const receipt = { receivedAt: Date.now(), key: caller.key };
    const byPlayer = groupBy(fresh.values(), ({ player }) => player);
    await services.outcomes.send(
      Array.from(byPlayer, ([player, outcomes]) => playerMessage(game, player, { outcomes }, receipt)),
    );
    return { accepted: body.grades.length - rejected.length, rejected };
  },
});
