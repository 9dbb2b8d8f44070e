import * as z from 'zod';
import { textSchema } from '../../core/input.ts';
import { KEY_ROLES, mintKey } from '../http/credentials.ts';
import { Problem } from '../http/problem.ts';
import { defineRoute, pageOf, pageQuerySchema, type Route } from '../http/route.ts';
import { ApiKeyStore, type StoredKey } from './store/api-keys.ts';

const MAX_NAME_BYTES = 100;

const keySchema = z.object({
  id: z.string(),
  name: z.string().optional(),
  role: z.enum(KEY_ROLES),
  createdAt: z.iso.datetime(),
});
export type KeyView = z.output<typeof keySchema>;

function viewKey({ id, name, role, createdAt }: StoredKey): KeyView {
  return { id, name, role, createdAt: new Date(createdAt).toISOString() };
}

const callerSchema = z.object({
  role: z.enum([...KEY_ROLES, 'admin', 'guest']),
  key: z.string().describe("The key's id, or `admin`."),
  name: z.string().optional(),
});
export type CallerView = z.output<typeof callerSchema>;

export const keyRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/keys/current',
    summary: 'Read the role and the name of the key that is calling.',
    roles: ['server', 'read'],
    whenBudgetSpent: 'open',
    reply: callerSchema,
    handle: async ({ caller: { role, key, name } }) => ({ role, key, name }),
  }),
  defineRoute({
    method: 'POST',
    path: '/keys',
    summary: 'Create a key. It is shown only this once.',
    roles: ['operator'],
    body: z.strictObject({
      role: z.enum(KEY_ROLES),
      name: textSchema(MAX_NAME_BYTES)
        .optional()
        .describe('Who or what holds it. The history of the settings shows it.'),
    }),
    status: 201,
    reply: keySchema.extend({ key: z.string() }),
    async handle({ services, game, body }) {
      const { key, stored } = mintKey(body.role, body.name);
      if (body.role === 'public') await services.budget?.ensureShare(game);
      await ApiKeyStore.of(services.table).add(game.uid, stored);
      return { ...viewKey(stored), key };
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/keys',
    summary: "List a game's keys.",
    roles: ['operator'],
    query: pageQuerySchema,
    reply: pageOf(keySchema),
    async handle({ services, game, query }) {
      const { items, cursor } = await ApiKeyStore.of(services.table).list(game.uid, query);
      return { items: items.map(viewKey), cursor };
    },
  }),
  defineRoute({
    method: 'DELETE',
    path: '/keys',
    summary: 'Revoke a key.',
    roles: ['operator'],
    query: z.strictObject({ id: z.string().min(1).max(64) }),
    status: 204,
    async handle({ services: { table }, game, query }) {
      if (!(await ApiKeyStore.of(table).get(game.uid, query.id)))
        throw new Problem('not-found', 'id: this game has no such key');
      await ApiKeyStore.of(table).revoke(game.uid, query.id);
    },
  }),
];
