import * as z from 'zod';
import { budgetViewSchema, viewBudget } from '../budget/view.ts';
import { defineRoute, type Route } from '../http/route.ts';
import { DeadLetters } from '../platform/dead-letters.ts';
import { LevelIndex } from '../play/store/level-index.ts';

const statusSchema = z.object({
  pending: z.int().describe('0 when all queued work is done.'),
  deadLetters: z.int(),
  lagSeconds: z.number().optional().describe('How old the counts may be. Absent where they are exact.'),
  ...budgetViewSchema.shape,
});
export type Status = z.output<typeof statusSchema>;

export const statusRoute: Route = defineRoute({
  method: 'GET',
  path: '/status',
  summary:
    'Count queued and dead-lettered messages, of all games together. On AWS the counts are approximate.',
  roles: ['server', 'read'],
  whenBudgetSpent: 'open',
  reply: statusSchema,
  async handle({ services, game, caller }) {
    // Counted in the order that work flows, so that a message which moves on meanwhile is not missed.
    const count = async (): Promise<number> =>
      (await services.outcomes.depth()) + (await services.evidence.depth());
    // An answer that closes a task sends grades round a second time.
    const pending = (await count()) || (await count());
    const deadLetters = await new DeadLetters(services).count();
    // Whoever is told that all is done expects the next pick to show it.
    if (pending === 0) LevelIndex.of(services.table).forget(game.uid);
    const money = services.budget && (await viewBudget(services.budget, game.name, caller.role === 'admin'));
    return { pending, deadLetters, lagSeconds: services.lag.counts || undefined, ...money };
  },
});
