import * as z from 'zod';
import { levelViewSchema, viewLevel } from '../../core/engine/views.ts';
import { idSchema } from '../../core/input.ts';
import { type LevelEdit, levelEditSchema } from '../../core/level.ts';
import { Problem } from '../http/problem.ts';
import { defineRoute, pageOf, pageQuerySchema, type Route } from '../http/route.ts';
import { groupBy } from '../platform/batching.ts';
import { LevelIndex } from './store/level-index.ts';
import { LevelStore } from './store/levels.ts';
import { TermStore } from './store/terms.ts';

const MAX_LEVELS_PER_REQUEST = 500;

export const levelRoutes: Route[] = [
  defineRoute({
    method: 'POST',
    path: '/levels',
    summary: 'Add levels, or edit them. Fields that are left out, and learned ratings, are kept.',
    roles: ['server'],
    whenBudgetSpent: 'closed',
    body: z.strictObject({ levels: z.array(levelEditSchema).max(MAX_LEVELS_PER_REQUEST) }),
    status: 200,
    reply: z.object({ added: z.int(), edited: z.int(), unchanged: z.int() }),
    async handle({ services: { table }, game, body }) {
      const { rules } = await TermStore.of(table).rulesOf(game, 'strong');
      const counts = { added: 0, edited: 0, unchanged: 0 };
      const changes = await Promise.all(
        Array.from(groupBy(body.levels, ({ id }) => id).values(), (edits) =>
          LevelStore.of(table).edit(game.uid, rules, edits as [LevelEdit, ...LevelEdit[]]),
        ),
      );
      for (const change of changes) counts[change]++;
      LevelIndex.of(table).forget(game.uid);
      return counts;
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/levels',
    summary: 'Read one level with its data, or without `id` a page of levels.',
    roles: ['server', 'read'],
    whenBudgetSpent: 'admin-only',
    query: pageQuerySchema.extend({ id: idSchema.optional() }),
    status: 200,
    reply: z.union([levelViewSchema, pageOf(levelViewSchema)]),
    async handle({ services: { table }, game, query }) {
      if (query.id === undefined) {
        const { items, cursor } = await LevelStore.of(table).list(game.uid, query);
        return { items: items.map(({ state }) => viewLevel(state.level)), cursor };
      }
      const entity = await LevelStore.of(table).get(game.uid, query.id, 'strong');
      if (!entity) throw new Problem('not-found', 'id: this game has no such level');
      return viewLevel(entity.state.level, await LevelStore.of(table).data(game.uid, entity.state));
    },
  }),
];
