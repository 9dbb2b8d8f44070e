import * as z from 'zod';
import { gradeOutcome, gradeSchema, REGRADE_REASON, sameGrade } from '../../core/grade.ts';
import { InputError } from '../../core/input.ts';
import type { OutcomeRecord, QueuedOutcome } from '../../core/outcome.ts';
import { type Rejection, rejectionSchema } from '../http/rejection.ts';
import { type Call, defineRoute, type Route } from '../http/route.ts';
import { LogStore } from '../play/store/log.ts';
import { logId } from '../play/store/log-ids.ts';
import { playerMessages } from '../play/store/messages.ts';
import { ERASED, ERASED_REASON, PlayerStore } from '../play/store/players.ts';

const MAX_GRADES_PER_REQUEST = 100;

async function storedRecord(
  { services: { table }, game }: Call,
  key: { player: string; id: string },
): Promise<OutcomeRecord | undefined> {
  const entry = await LogStore.of(table).find(game.uid, logId(game.uid, key));
  if (!entry && (await PlayerStore.of(table).get(game.uid, key.player)) === ERASED)
    throw new InputError(ERASED_REASON);
  return entry?.record;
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
        const outcome = gradeOutcome(grade, await storedRecord(call, grade));
        return { outcome, stored: (await storedRecord(call, outcome))?.outcome };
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
      else if (!sameGrade(first, outcome)) rejected.push({ index, id, player, reason: REGRADE_REASON });
    }

    const receipt = { receivedAt: Date.now(), key: caller.key };
    await services.outcomes.send(playerMessages(game, { outcomes: [...fresh.values()] }, receipt));
    return { accepted: body.grades.length - rejected.length, rejected };
  },
});
