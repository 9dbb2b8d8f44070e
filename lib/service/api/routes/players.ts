import * as z from 'zod';
import { playerViewSchema, viewPlayer } from '../../../core/engine/views.ts';
import { idSchema } from '../../../core/input.ts';
import { Lobby } from '../../matching/lobby.ts';
import { eraseMessage, matchMessage } from '../../queues/messages.ts';
import { hashId } from '../../store/keys.ts';
import { assertMayActFor } from '../auth.ts';
import { Problem } from '../problem.ts';
import { defineRoute, pageOf, pageQuerySchema, type Route } from '../route.ts';

/** Most players are gone by the time of the reply. The queue finishes the others. */
const SWEEP_MS = 2000;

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
    status: 200,
    reply: z.union([storedPlayerSchema, pageOf(storedPlayerSchema)]),
    async handle({ services: { store }, game, caller, query }) {
      const isGuest = caller.role === 'guest';
      if (query.id === undefined) {
        if (isGuest) throw new Problem(403, 'id: a token can read only its own player');
        const { items, cursor } = await store.players.list(game.uid, query);
        return {
          items: items.map(({ state }) => ({ ...viewPlayer(state), excluded: state.excluded })),
          cursor,
        };
      }
      assertMayActFor(caller, query.id);
      const entity = await store.players.get(game.uid, query.id);
      if (!entity || entity.erased) throw new Problem(404, 'id: this game has no such player');
      return { ...viewPlayer(entity.state), excluded: isGuest ? undefined : entity.state.excluded };
    },
  }),
  defineRoute({
    method: 'DELETE',
    path: '/players',
    summary: 'Erase a player with their log, stored yet or not. The id is refused from then on.',
    roles: ['guest'],
    query: z.strictObject({ id: idSchema }),
    status: 204,
    async handle({ services: { store, evidence, outcomes }, game, caller, query: { id } }) {
      assertMayActFor(caller, id);
      const hash = hashId(game.uid, id);
      // First, so that a failure below cannot leave a tombstone with a log behind it.
      await evidence.send([eraseMessage(game, hash)]);
      await store.erasure.bury(game.uid, hash);
      await store.guests.erase(game.uid, id);
      // Before the sweep, which takes the ticket that says where they sit.
      const round = await new Lobby(store, game).evict(hash);
      if (round)
        await outcomes.send([matchMessage(game, { platform: round.platform, rounds: [round.hash] })]);
      await store.erasure.sweep(game.uid, hash, Date.now() + SWEEP_MS);
    },
  }),
];
