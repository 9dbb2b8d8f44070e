import * as z from 'zod';
import { resolveSettings, settingsInputSchema, settingsSchema } from '../../../core/settings.ts';
import { purgeMessage } from '../../queues/messages.ts';
import type { Game } from '../../store/games.ts';
import { Problem } from '../problem.ts';
import { defineRoute, type Route } from '../route.ts';

const gameSchema = settingsSchema
  .extend({ version: z.int().describe('Rises with every change.') })
  .meta({ id: 'Game' });

function viewGame({ rules }: Game): z.output<typeof gameSchema> {
  return { ...rules.settings, version: rules.version };
}

export const gameRoutes: Route[] = [
  defineRoute({
    method: 'PUT',
    path: '',
    summary: 'Create a game, or replace its settings. What is left out comes from the preset.',
    roles: [],
    body: settingsInputSchema.extend({
      version: z.int().optional().describe('Ignored, so that a GET can be sent back.'),
    }),
    status: 200,
    reply: gameSchema,
    async handle({ services: { store }, gameName, body: { version: _, ...input } }) {
      const settings = resolveSettings(input);
      const game = await store.games.put(gameName, settings, async ({ uid, rules }) => {
        const current = rules.settings.model.name;
        if (settings.model.name !== current && (await store.players.any(uid))) {
          throw new Problem(
            409,
            `model: this game has outcomes rated by ${current}, so change it with \`levelmatch rebuild --model ${settings.model.name}\``,
          );
        }
      });
      return viewGame(game);
    },
  }),
  defineRoute({
    method: 'GET',
    path: '',
    summary: "Read a game's settings.",
    roles: ['server', 'read'],
    status: 200,
    reply: gameSchema,
    handle: async ({ game }) => viewGame(game),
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
      await services.store.games.delete(game);
    },
  }),
];
