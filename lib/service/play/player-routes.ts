import * as z from 'zod';
import { playerViewSchema, viewPlayer } from '../../core/engine/views.ts';
import { idSchema } from '../../core/input.ts';
import { assertMayActFor } from '../http/credentials.ts';
import { Problem } from '../http/problem.ts';
import { defineRoute, pageOf, pageQuerySchema, type Route } from '../http/route.ts';
import { PlayerStore } from './store/players.ts';

const storedPlayerSchema = playerViewSchema.extend({
  excluded: z.literal(true).optional().describe('They move no level. Not shown to a guest.'),
});

export const playerRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/players',
    summary: 'Read one player, or without `id` a page of players. A guest may read only their own.',
    roles: ['server', 'read', 'guest'],
    query: pageQuerySchema.extend({ id: idSchema.optional() }),
    reply: z.union([storedPlayerSchema, pageOf(storedPlayerSchema)]),
    async handle({ services: { table }, game, caller, query }) {
      const isGuest = caller.role === 'guest';
      if (query.id === undefined) {
        if (isGuest) throw new Problem('forbidden', 'id: a token can read only its own player');
        const { items, cursor } = await PlayerStore.of(table).list(game.uid, query);
        return {
          items: items.map(({ state }) => ({ ...viewPlayer(state), excluded: state.excluded })),
          cursor,
        };
      }
      assertMayActFor(caller, query.id);
      const entity = await PlayerStore.of(table).find(game.uid, query.id);
      if (!entity) throw new Problem('not-found', 'id: this game has no such player');
      return { ...viewPlayer(entity.state), excluded: isGuest ? undefined : entity.state.excluded };
    },
  }),
];
