import * as z from 'zod';
import { idSchema } from '../../core/input.ts';
import type { OutcomeRecord } from '../../core/outcome.ts';
import { settingsSchema } from '../../core/settings.ts';
import { GuestStore } from '../guests/store.ts';
import { defineRoute, latestGame, pageOf, pageQuerySchema, type Route } from '../http/route.ts';
import { memoize, settleAll } from '../platform/batching.ts';
import { LevelStore } from '../play/store/levels.ts';
import { LogStore } from '../play/store/log.ts';
import { logId } from '../play/store/log-ids.ts';
import { PlayerStore } from '../play/store/players.ts';
import { TermStore } from '../play/store/terms.ts';
import { type ListedLevel, type ListedPlayer, type LogPage, MAX_PER_STEP } from './protocol.ts';
import { logReadsSchema, stepSchema } from './schemas.ts';
import { takeStep } from './steps.ts';
import { RebuildStore, type Run } from './store.ts';
import { recountLevel } from './subjects.ts';

const FOR_THE_CLI = 'For `levelmatch void` and `levelmatch rebuild`, and may change with them:';

const runSchema = z.object({
  generation: z.int(),
  phase: z.enum(['staging', 'switching', 'done']),
  undo: z.boolean(),
  replays: z.boolean().optional(),
  voidsBefore: z.int().optional(),
  cutOff: z.int().describe('Milliseconds since 1970.'),
  model: settingsSchema.shape.model.optional(),
});

function viewRun({ terms: _, epoch: __, ...run }: Run): z.output<typeof runSchema> {
  return run;
}

const rebuildRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/rebuild',
    summary: 'Read the generation in force, and the latest rebuild.',
    roles: ['operator'],
    reply: z.object({ generation: z.int(), run: runSchema.optional(), settings: settingsSchema }),
    async handle(call) {
      const game = await latestGame(call);
      const { run } = await RebuildStore.of(call.services.table).run(game.uid);
      return {
        generation: game.generation?.number ?? 0,
        run: run && viewRun(run),
        settings: game.rules.settings,
      };
    },
  }),
  defineRoute({
    method: 'POST',
    path: '/rebuild',
    summary: `${FOR_THE_CLI} take one step of a rebuild.`,
    roles: ['operator'],
    body: stepSchema,
    reply: runSchema,
    handle: async (call) =>
      viewRun(await takeStep(call.services, await latestGame(call), call.body, call.caller)),
  }),
];

const readingRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/repair/players',
    summary: `${FOR_THE_CLI} list players.`,
    roles: ['operator'],
    query: pageQuerySchema.extend({
      generation: z.coerce.number().int().optional(),
      guests: z.stringbool().optional(),
    }),
    reply: pageOf(z.unknown()),
    async handle({ services: { table }, game: { uid }, query: { generation, guests, ...page } }) {
      const { items, cursor } = await PlayerStore.of(table).list(uid, page);
      const listed = items.map(async ({ state: { id, sequence }, owed }): Promise<ListedPlayer> => {
        const staged = generation
          ? await RebuildStore.of(table).snapshot({ type: 'player', uid, id, slot: 'staged', generation })
          : undefined;
        const guest = guests ? await GuestStore.of(table).get(uid, id) : undefined;
        return {
          id,
          sequence,
          covered: staged?.through ?? 0,
          owed,
          guest: guest && { createdAt: guest.createdAt },
        };
      });
      return { items: await settleAll(listed), cursor };
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/repair/levels',
    summary: `${FOR_THE_CLI} list levels.`,
    roles: ['operator'],
    query: pageQuerySchema.extend({
      voidsBefore: z.coerce
        .number()
        .int()
        .optional()
        .describe('For a replay: give each level its edits, and its task as the rebuild will leave it.'),
    }),
    reply: pageOf(z.unknown()),
    async handle({ services: { table }, game, query }) {
      const { uid } = game;
      const { rules } = await TermStore.of(table).rulesOf(game, 'strong');
      const { items, cursor } = await LevelStore.of(table).list(uid, query);
      const listed = items.map(async (entity): Promise<ListedLevel> => {
        const { state, owed } = entity;
        if (query.voidsBefore === undefined) return { level: state.level, revisions: [], owed };
        return {
          level: await recountLevel(table, uid, rules, entity, query),
          revisions: await LevelStore.of(table).revisions(uid, state),
          owed,
        };
      });
      return { items: await settleAll(listed), cursor };
    },
  }),
  defineRoute({
    method: 'POST',
    path: '/repair/logs',
    summary: `${FOR_THE_CLI} read a page each of several players' logs.`,
    roles: ['operator'],
    body: z.strictObject({ reads: logReadsSchema }),
    reply: z.object({ pages: z.array(z.unknown()) }),
    async handle({ services: { table }, game: { uid }, body }) {
      const pages = body.reads.map(async ({ player: id, ...page }): Promise<LogPage> => {
        const player = await PlayerStore.of(table).find(uid, id);
        if (!player) return { items: [] };
        const { items, cursor } = await LogStore.of(table).entries(uid, player, page);
        for (const { record } of items) record.outcome.data = undefined;
        const refOf = ({ outcome }: OutcomeRecord): string | undefined =>
          outcome.score === undefined ? undefined : logId(uid, outcome);
        return { items: items.map((entry) => ({ ...entry, ref: refOf(entry.record) })), cursor };
      });
      return { pages: await settleAll(pages) };
    },
  }),
];

const voidRoutes: Route[] = [
  defineRoute({
    method: 'POST',
    path: '/repair/void',
    summary: 'Flag outcomes as void, or clear the flag. Ratings change at the next rebuild.',
    roles: ['operator'],
    body: z.strictObject({
      outcomes: z.array(z.strictObject({ player: idSchema, id: idSchema })).max(MAX_PER_STEP),
      void: z.boolean(),
    }),
    status: 204,
    async handle(call) {
      const {
        services: { table },
        body,
      } = call;
      const { uid, generation } = await latestGame(call);
      const readPlayer = memoize((id) => PlayerStore.of(table).find(uid, id));
      await settleAll(
        body.outcomes.map(async (outcome) => {
          const player = await readPlayer(outcome.player);
          if (player)
            await LogStore.of(table).setVoid(uid, logId(uid, outcome), body.void, generation?.number ?? 0);
        }),
      );
    },
  }),
];

export const repairRoutes: Route[] = [...rebuildRoutes, ...readingRoutes, ...voidRoutes];
