import * as z from 'zod';
import { slugSchema } from '../../core/input.ts';
import { reportedOutcomeSchema } from '../../core/outcome.ts';
import { problemSchema } from './problem.ts';
import type { Route } from './route.ts';

type Json = z.core.JSONSchema.BaseSchema;
type Convert = (schema: z.ZodType, io: 'input' | 'output') => Json;

/** Schemas that have an `id` go into `shared`, once as they are sent and once as they are returned. */
function converterInto(shared: Record<string, unknown>): Convert {
  return (schema, io) => {
    const suffix = io === 'input' ? 'Input' : '';
    const text = JSON.stringify(z.toJSONSchema(schema, { io })).replace(
      /"#\/\$defs\/(\w+)"/g,
      `"#/components/schemas/$1${suffix}"`,
    );
    const { $schema: _, $defs = {}, ...json }: Json = JSON.parse(text);
    for (const [name, definition] of Object.entries($defs)) shared[name + suffix] = definition;
    return json;
  };
}

function operation(
  { path, summary, roles, whenBudgetSpent, query, body, status, reply }: Route,
  jsonSchema: Convert,
): object {
  const { properties = {}, required = [] } = query ? jsonSchema(query, 'input') : {};
  return {
    summary,
    description: `Roles: ${[...roles, 'admin'].join(', ')}. Once the budget is spent: ${whenBudgetSpent}.`,
    parameters: [
      ...(path.includes('{game}')
        ? [{ name: 'game', in: 'path', required: true, schema: jsonSchema(slugSchema, 'input') }]
        : []),
      ...Object.entries(properties).map(([name, schema]) => ({
        name,
        in: 'query',
        required: required.includes(name),
        schema,
      })),
    ],
    requestBody: body && {
      required: true,
      content: { 'application/json': { schema: jsonSchema(body, 'input') } },
    },
    responses: {
      [status]: {
        description: 'Success.',
        content: reply && { 'application/json': { schema: jsonSchema(reply, 'output') } },
      },
      default: { $ref: '#/components/responses/Problem' },
    },
  };
}

/** The OpenAPI 3.1 description of every route. */
export function describeApi(routes: readonly Route[]): object {
  const schemas: Record<string, unknown> = {};
  const jsonSchema = converterInto(schemas);
  schemas.Outcome = jsonSchema(reportedOutcomeSchema, 'input');
  const paths: Record<string, object> = {};
  for (const route of routes)
    paths[route.path] = { ...paths[route.path], [route.method.toLowerCase()]: operation(route, jsonSchema) };
  return {
    openapi: '3.1.0',
    info: { title: 'levelmatch', version: '1' },
    security: [{ bearer: [] }],
    paths,
    components: {
      securitySchemes: { bearer: { type: 'http', scheme: 'bearer' } },
      schemas,
      responses: {
        Problem: {
          description: 'A refusal or a failure.',
          content: { 'application/problem+json': { schema: jsonSchema(problemSchema, 'output') } },
        },
      },
    },
  };
}
