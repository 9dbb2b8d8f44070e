import * as z from 'zod';
import { resolveSettings, settingsInputSchema, settingsSchema } from '../../core/settings.ts';
import { defineRoute, type Route } from '../http/route.ts';
import { checkChange } from './checks.ts';
import { type Game, GameStore } from './store/games.ts';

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
    reply: gameSchema,
    async handle({ services: { table }, gameName, body: { version: _, ...input } }) {
      const settings = resolveSettings(input);
      const game = await GameStore.of(table).put(gameName, settings, (current) =>
        checkChange(table, current, settings),
      );
      return viewGame(game);
    },
  }),
  defineRoute({
    method: 'GET',
    path: '',
    summary: "Read a game's settings.",
    roles: ['server', 'read'],
    reply: gameSchema,
    handle: async ({ game }) => viewGame(game),
  }),
];
