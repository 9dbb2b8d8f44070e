import * as z from 'zod';
import { KEY_ROLES, mintKey } from '../http/credentials.ts';
import { Problem } from '../http/problem.ts';
import { defineRoute, pageOf, pageQuerySchema, type Route } from '../http/route.ts';
import { ApiKeyStore, type StoredKey } from './store/api-keys.ts';

const keySchema = z.object({ id: z.string(), role: z.enum(KEY_ROLES), createdAt: z.iso.datetime() });

function viewKey({ id, role, createdAt }: StoredKey): z.output<typeof keySchema> {
  return { id, role, createdAt: new Date(createdAt).toISOString() };
}

export const keyRoutes: Route[] = [
  defineRoute({
    method: 'POST',
    path: '/keys',
    summary: 'Create a key. It is shown only this once.',
    roles: [],
    body: z.strictObject({ role: z.enum(KEY_ROLES) }),
    status: 201,
    reply: keySchema.extend({ key: z.string() }),
    async handle({ services, game, body }) {
      const { key, stored } = mintKey(body.role);
      if (body.role === 'public') await services.budget?.ensureShare(game);
      await ApiKeyStore.of(services.table).add(game.uid, stored);
      return { ...viewKey(stored), key };
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/keys',
    summary: "List a game's keys.",
    roles: [],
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
    roles: [],
    query: z.strictObject({ id: z.string().min(1).max(64) }),
    status: 204,
    async handle({ services: { table }, game, query }) {
      if (!(await ApiKeyStore.of(table).get(game.uid, query.id)))
        throw new Problem('not-found', 'id: this game has no such key');
      await ApiKeyStore.of(table).revoke(game.uid, query.id);
    },
  }),
];
