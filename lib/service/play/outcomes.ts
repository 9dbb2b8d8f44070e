import * as z from 'zod';
import { assertMayActFor } from '../http/credentials.ts';
import { rejectionSchema } from '../http/rejection.ts';
import { defineRoute, type Route } from '../http/route.ts';
import { groupBy } from '../platform/batching.ts';
import { checkOutcomes, outcomeListSchema, playerReader, sortOutcomes } from './intake.ts';
import { playerMessage } from './store/messages.ts';

function namedPlayers(outcomes: readonly unknown[]): string[] {
  return outcomes
    .map((outcome) => (outcome as { player?: unknown } | null)?.player)
    .filter((player) => typeof player === 'string');
}

export const reportRoute: Route = defineRoute({
  method: 'POST',
  path: '/outcomes',
  summary: 'Report outcomes. Each one that is accepted is applied once, however often it is sent.',
  roles: ['server', 'guest'],
  whenBudgetSpent: 'closed',
  body: z.strictObject({ outcomes: outcomeListSchema }),
  status: 202,
  reply: z.object({
    accepted: z.int().describe('Repeats count as accepted.'),
    rejected: z.array(rejectionSchema),
  }),
  async handle(call) {
    const { services, game, caller, body } = call;
    const receipt = { receivedAt: Date.now(), key: caller.key };
    for (const player of namedPlayers(body.outcomes)) assertMayActFor(caller, player);
    const submitted = checkOutcomes(body.outcomes, caller.player);
    const { fresh, rejected } = await sortOutcomes(call, submitted, playerReader(call));
    const byPlayer = groupBy(fresh, ({ player }) => player);
    await services.outcomes.send(
      Array.from(byPlayer, ([player, outcomes]) => playerMessage(game, player, { outcomes }, receipt)),
    );
    return { accepted: body.outcomes.length - rejected.length, rejected };
  },
});
