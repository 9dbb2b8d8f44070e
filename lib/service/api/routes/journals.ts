import * as z from 'zod';
import { idSchema } from '../../../core/input.ts';
import { JOURNAL_KINDS } from '../../store/keys.ts';
import { defineRoute, pageOf, pageQuerySchema, type Route } from '../route.ts';

export const journalRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/journal',
    summary: "Read a page of a player's enrolments, waves, survey answers or round results, in no order.",
    roles: ['server', 'read'],
    query: pageQuerySchema.extend({ player: idSchema, kind: z.enum(JOURNAL_KINDS) }),
    status: 200,
    reply: pageOf(z.unknown()),
    async handle({ services: { store }, game, query }) {
      const { player, kind } = query;
      if ((await store.players.get(game.uid, player))?.erased) return { items: [] };
      return store.journals.list({ game, player, kind }, query);
    },
  }),
];
