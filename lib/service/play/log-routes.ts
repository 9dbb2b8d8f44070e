import * as z from 'zod';
import { idSchema } from '../../core/input.ts';
import { type OutcomeRecord, outcomeFieldsSchema } from '../../core/outcome.ts';
import { ratingViewSchema } from '../../core/selection/reply.ts';
import { assertMayActFor } from '../http/credentials.ts';
import { defineRoute, pageOf, pageQuerySchema, type Route } from '../http/route.ts';
import { JOURNAL_KINDS, JournalStore } from './store/journals.ts';
import { LogStore } from './store/log.ts';
import { PlayerStore } from './store/players.ts';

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
  guest: z.literal(true).optional(),
  counts: z.boolean().optional().describe('Whether it may count towards retirement. Not shown to a guest.'),
  verdict: z
    .enum(['win', 'loss'])
    .optional()
    .describe('How its answer compared with gold. Not shown to a guest.'),
  weight: z.number().optional().describe('Of its answer. Not shown to a guest.'),
  void: z.boolean().optional().describe('A rebuild leaves it out.'),
});

function viewRecord(record: OutcomeRecord, isGuest: boolean): z.output<typeof loggedOutcomeSchema> {
  const {
    outcome,
    receivedAt,
    moves,
    evidence: _,
    unproven: __,
    counts,
    verdict,
    vote,
    excluded,
    ...rest
  } = record;
  const view = {
    ...outcome,
    ...rest,
    receivedAt: new Date(receivedAt).toISOString(),
    rated: moves !== 'neither',
  };
  // A guest is not told how far they are believed, nor what a task's answer is.
  return isGuest
    ? { ...view, lesson: undefined }
    : Object.assign(view, { counts, verdict, excluded, weight: vote?.weight });
}

export const logRoute: Route = defineRoute({
  method: 'GET',
  path: '/outcomes',
  summary: "Read a page of a player's log. Each page is sorted by `sequence`, but pages are in no order.",
  roles: ['server', 'read', 'guest'],
  query: pageQuerySchema.extend({ player: idSchema }),
  reply: pageOf(loggedOutcomeSchema),
  async handle({ services: { table }, game, caller, query }) {
    assertMayActFor(caller, query.player);
    const player = await PlayerStore.of(table).find(game.uid, query.player);
    if (!player) return { items: [] };
    const { items, cursor } = await LogStore.of(table).list(game.uid, player, query);
    return { items: items.map((record) => viewRecord(record, caller.role === 'guest')), cursor };
  },
});

export const journalRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/journal',
    summary: "Read a page of a player's enrolments, waves, survey answers or round results, in no order.",
    roles: ['server', 'read'],
    query: pageQuerySchema.extend({ player: idSchema, kind: z.enum(JOURNAL_KINDS) }),
    reply: pageOf(z.unknown()),
    handle: ({ services: { table }, game, query: { player, kind, ...page } }) =>
      JournalStore.of(table).list({ game, player, kind }, page),
  }),
];
