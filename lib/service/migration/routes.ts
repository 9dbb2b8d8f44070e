import * as z from 'zod';
import { defineRoute, type Route } from '../http/route.ts';
import { Migration } from './migration.ts';

export const migrationRoute: Route = defineRoute({
  method: 'POST',
  path: '/v1/migration',
  summary: 'Carry on indexing what an earlier release stored, for a few seconds. Call it until it is done.',
  roles: [],
  body: z.strictObject({ restart: z.boolean().default(false).describe('Go over the whole table again.') }),
  reply: z.object({ done: z.boolean(), items: z.int().describe('How many have been looked at.') }),
  handle: ({ services, body }) => Migration.of(services.table).work(body),
});
