import * as z from 'zod';
import { idSchema } from '../../core/input.ts';
import { GameStore } from '../games/store/games.ts';
import { Allowance } from '../guests/allowance.ts';
import { assertMayActFor } from '../http/credentials.ts';
import { defineRoute, type Route } from '../http/route.ts';
import { hashId } from '../platform/keys.ts';
import { erasePlayer } from './erase.ts';
import { eraseMessage, purgeMessage } from './messages.ts';

/** Most players are gone by the time of the reply. The queue finishes the others. */
const SWEEP_MS = 2000;

export const erasureRoutes: Route[] = [
  defineRoute({
    method: 'DELETE',
    path: '/players',
    summary: 'Erase a player with their log, stored yet or not. The id is refused from then on.',
    roles: ['operator', 'guest'],
    whenBudgetSpent: 'open',
    query: z.strictObject({ id: idSchema }),
    status: 204,
    async handle(call) {
      const {
        services,
        game,
        caller,
        query: { id },
      } = call;
      assertMayActFor(caller, id);
      // A guest who is gone has asked before, and the queue finishes that request.
      if (caller.role === 'guest' && !(await Allowance.of(call))) return;
      const hash = hashId(game.uid, id);
      const guest = caller.role === 'guest';
      // First, so that a failure below cannot leave a tombstone with a log behind it.
      await services.evidence.send([eraseMessage(game, hash, { guest })]);
      await erasePlayer(services, game, hash, Date.now() + SWEEP_MS, guest);
    },
  }),
  defineRoute({
    method: 'DELETE',
    path: '',
    summary: 'Delete a game with its keys, levels, players and log.',
    roles: [],
    status: 204,
    async handle({ services, game }) {
      // In this order, a failure in between cannot leave a deleted game's data behind.
      await services.evidence.send([purgeMessage(game)]);
      await GameStore.of(services.table).delete(game);
    },
  }),
];
