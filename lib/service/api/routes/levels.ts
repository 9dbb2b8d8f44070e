import * as z from 'zod';
import { levelViewSchema, viewLevel } from '../../../core/engine/views.ts';
import { idSchema } from '../../../core/input.ts';
import { type LevelEdit, levelEditSchema } from '../../../core/level.ts';
import { groupBy } from '../../batching.ts';
import { Problem } from '../problem.ts';
import { defineRoute, pageOf, pageQuerySchema, type Route } from '../route.ts';

const MAX_LEVELS_PER_REQUEST = 500;

export const levelRoutes: Route[] = [
  defineRoute({
    method: 'POST',
    path: '/levels',
    summary: 'Add levels, or edit them. Fields that are left out, and learned ratings, are kept.',
    roles: ['server'],
    body: z.strictObject({ levels: z.array(levelEditSchema).max(MAX_LEVELS_PER_REQUEST) }),
    status: 200,
    reply: z.object({ added: z.int(), edited: z.int(), unchanged: z.int() }),
    async handle({ services: { store }, game, body }) {
      const { rules } = await store.terms.rulesOf(game, 'strong');
      const counts = { added: 0, edited: 0, unchanged: 0 };
      const changes = await Promise.all(
        Array.from(groupBy(body.levels, ({ id }) => id).values(), (edits) =>
          store.levels.edit(game.uid, rules, edits as [LevelEdit, ...LevelEdit[]]),
        ),
      );
      for (const change of changes) counts[change]++;
      store.indexes.forget(game.uid);
      return counts;
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/levels',
    summary: 'Read one level with its data, or without `id` a page of levels.',
    roles: ['server', 'read'],
    query: pageQuerySchema.extend({ id: idSchema.optional() }),
    status: 200,
    reply: z.union([levelViewSchema, pageOf(levelViewSchema)]),
    async handle({ services: { store }, game, query }) {
      if (query.id === undefined) {
        const { items, cursor } = await store.levels.list(game.uid, query);
        return { items: items.map(({ state }) => viewLevel(state.level)), cursor };
      }
      const entity = await store.levels.get(game.uid, query.id, 'strong');
      if (!entity) throw new Problem(404, 'id: this game has no such level');
      return viewLevel(entity.state.level, await store.levels.data(game.uid, entity.state));
    },
  }),
];
