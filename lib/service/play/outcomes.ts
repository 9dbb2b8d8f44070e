import * as z from 'zod';
import { assertMayActFor } from '../http/credentials.ts';
import { defineRoute, type Route } from '../http/route.ts';
import { acceptanceSchema, describeAcceptance, enqueue, receiptOf } from './accept.ts';
import { checkOutcomes, outcomeListSchema, playerReader, sortOutcomes } from './intake.ts';
import { levelReader } from './store/level-source.ts';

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
  reply: acceptanceSchema.extend({ accepted: z.int().describe('Repeats count as accepted.') }),
  async handle(call) {
    const { services, game, caller, body } = call;
    const receipt = receiptOf(call);
    for (const player of namedPlayers(body.outcomes)) assertMayActFor(caller, player);
    const submitted = checkOutcomes(body.outcomes, caller.player);
    const readLevel = levelReader(services.table, game.uid);
    const intake = await sortOutcomes(call, submitted, playerReader(call), readLevel);
    const unoffered = await enqueue(call, intake, receipt, readLevel);
    return {
      accepted: body.outcomes.length - intake.rejected.length,
      ...(await describeAcceptance(call, submitted, intake, unoffered, receipt, readLevel)),
    };
  },
});
