import * as z from 'zod';
import { idSchema } from '../../core/input.ts';
import { assertMayActFor } from '../http/credentials.ts';
import { Problem } from '../http/problem.ts';
import { defineRoute, pageOf, pageQuerySchema, type Route } from '../http/route.ts';
import { Migration } from '../migration/migration.ts';
import { storedPlayerSchema, viewStoredPlayer } from './store/player-view.ts';
import { PLAYER_STATES, PlayerStore } from './store/players.ts';

export const playerRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/players',
    summary: 'Read one player, or without `id` a page of players. A guest may read only their own.',
    roles: ['server', 'read', 'guest'],
    query: pageQuerySchema.extend({
      id: idSchema.optional(),
      state: z
        .enum(PLAYER_STATES)
        .optional()
        .describe('A `suspect` has a record of answers that looks like cheating.'),
    }),
    reply: z.union([storedPlayerSchema, pageOf(storedPlayerSchema)]),
    async handle({ services: { table }, game, caller, query }) {
      const isGuest = caller.role === 'guest';
      const players = PlayerStore.of(table);
      if (query.id === undefined) {
        if (isGuest) throw new Problem('forbidden', 'id: a token can read only its own player');
        if (query.state) await Migration.of(table).require();
        const { items, cursor } = await (query.state
          ? players.listIn(game.uid, query.state, query)
          : players.list(game.uid, query));
        return { items: items.map(({ state }) => viewStoredPlayer(state)), cursor };
      }
      assertMayActFor(caller, query.id);
      const entity = await players.find(game.uid, query.id);
      if (!entity) throw new Problem('not-found', 'id: this game has no such player');
      return { ...viewStoredPlayer(entity.state), ...(isGuest && { excluded: undefined }) };
    },
  }),
];
