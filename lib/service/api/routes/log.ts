import * as z from 'zod';
import { idSchema } from '../../../core/input.ts';
import { type OutcomeRecord, outcomeFieldsSchema } from '../../../core/outcome.ts';
import { ratingViewSchema } from '../../../core/selection/reply.ts';
import { assertMayActFor } from '../auth.ts';
import { defineRoute, pageOf, pageQuerySchema, type Route } from '../route.ts';

const loggedOutcomeSchema = outcomeFieldsSchema.extend({
  sequence: z.int().describe("1 for the player's first outcome."),
  receivedAt: z.iso.datetime(),
  key: z.string().optional().describe('The id of the key that sent it.'),
  settings: z.int().describe('The version of the settings that rated it.'),
  experiment: z.string().optional(),
  arm: z.string().optional(),
  before: ratingViewSchema,
  after: ratingViewSchema,
  against: ratingViewSchema.describe("The level's rating at the time."),
  forecast: z.number(),
  rated: z.boolean(),
  void: z.boolean().optional().describe('A rebuild leaves it out.'),
});

function viewRecord({
  outcome,
  receivedAt,
  moves,
  evidence: _,
  ...rest
}: OutcomeRecord): z.output<typeof loggedOutcomeSchema> {
  return { ...outcome, ...rest, receivedAt: new Date(receivedAt).toISOString(), rated: moves !== 'neither' };
}

export const logRoute: Route = defineRoute({
  method: 'GET',
  path: '/outcomes',
  summary: "Read a page of a player's log. Each page is sorted by `sequence`, but pages are in no order.",
  roles: ['server', 'read', 'guest'],
  query: pageQuerySchema.extend({ player: idSchema }),
  status: 200,
  reply: pageOf(loggedOutcomeSchema),
  async handle({ services: { store }, game, caller, query }) {
    assertMayActFor(caller, query.player);
    const player = await store.players.get(game.uid, query.player);
    if (!player) return { items: [] };
    const { items, cursor } = await store.log.list(game.uid, player, query);
    return { items: items.map(viewRecord), cursor };
  },
});
