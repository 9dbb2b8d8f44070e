import * as z from 'zod';
import { MICRODOLLARS } from '../platform/prices.ts';
import type { Budget } from './budget.ts';
import { NO_GAME } from './ledger.ts';

const MAX_GAMES_SHOWN = 100;

const spendingSchema = z.object({
  game: z.string(),
  spent: z.number().describe('By all its callers.'),
  guests: z.number().describe('The part of `spent` that its guests and public keys caused.'),
  guestShare: z.number().optional().describe('Where its guests are stopped. Absent if it has none.'),
});

export const budgetViewSchema = z.object({
  spending: spendingSchema
    .optional()
    .describe("This game's, in dollars this month, where there is a budget."),
  budget: z
    .object({
      dollars: z.number(),
      spent: z.number(),
      games: z.array(spendingSchema).describe(`The ${MAX_GAMES_SHOWN} that spent most, in that order.`),
    })
    .optional()
    .describe("This month's, in dollars. Shown to the admin, where there is one."),
});

/** Only the admin may learn of other games. */
export async function viewBudget(
  budget: Budget,
  ownGame: string,
  isAdmin: boolean,
): Promise<z.output<typeof budgetViewSchema>> {
  const ledger = await budget.ledger();
  const sharing = new Set(ledger.shares.values());
  const share = ledger.guestShare(budget.dollars * MICRODOLLARS) / MICRODOLLARS;
  const view = (game: string): z.output<typeof spendingSchema> => {
    const { trusted, guests } = ledger.of(game);
    return {
      game,
      spent: (trusted + guests) / MICRODOLLARS,
      guests: guests / MICRODOLLARS,
      guestShare: sharing.has(game) ? share : undefined,
    };
  };
  if (!isAdmin) return { spending: view(ownGame) };
  const games = [...ledger.spending.keys()]
    .filter((game) => game !== NO_GAME)
    .map(view)
    .sort((a, b) => b.spent - a.spent)
    .slice(0, MAX_GAMES_SHOWN);
  return {
    spending: view(ownGame),
    budget: { dollars: budget.dollars, spent: ledger.total / MICRODOLLARS, games },
  };
}
