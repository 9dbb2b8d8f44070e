import * as z from 'zod';
import { InputError, parseInput } from '../../core/input.ts';
import { type Game, GameStore } from '../games/store/games.ts';
import type { Services } from '../platform/services.ts';
import type { Caller, Role } from './credentials.ts';
import { Problem } from './problem.ts';

/** A request that has been authenticated and allowed. */
export interface Call<Query = unknown, Body = unknown> extends Access {
  query: Query;
  body: Body;
  /** Reading it answers 404 if there is none. */
  readonly game: Game;
}

export interface Access {
  services: Services;
  caller: Caller;
  gameName: string;
  game: Game | undefined;
  headers: Record<string, string | undefined>;
}

/** All there is to know of a route. The gateway, validation, types and the OpenAPI file all come from it. */
interface RouteSpec<Query extends z.ZodType, Body extends z.ZodType, Reply extends z.ZodType> {
  method: 'GET' | 'PUT' | 'PATCH' | 'POST' | 'DELETE';
  /** Below the game's own path, unless it starts with `/v1/`. */
  path: string;
  summary: string;
  /** The admin key may always call it, an operator's wherever a server key may, and an expert's wherever a read key may. */
  roles: readonly Role[];
  /** Who may call it once the month's budget is spent: nobody, all its roles, or by default the admin and operators. */
  whenBudgetSpent?: 'closed' | 'admin-only' | 'open';
  query?: Query;
  body?: Body;
  /** 200 by default. */
  status?: number;
  /** Absent for a reply with no body. */
  reply?: Reply;
  replyHeaders?(reply: z.output<Reply>): Record<string, string>;

  handle(call: Call<z.output<Query>, z.output<Body>>): Promise<z.output<Reply>>;
}

export interface Route extends Omit<RouteSpec<z.ZodType, z.ZodType, z.ZodType>, 'handle'> {
  status: number;
  run(access: Access, query: unknown, body: unknown): Promise<unknown>;
}

const GAME_PATH = '/v1/games/{game}';

function withImpliedRoles(roles: readonly Role[]): Role[] {
  return [
    ...roles,
    ...(roles.includes('read') ? (['expert'] as const) : []),
    ...(roles.includes('server') ? (['operator'] as const) : []),
  ];
}

export function defineRoute<
  Query extends z.ZodType,
  Body extends z.ZodType,
  Reply extends z.ZodType = z.ZodVoid,
>({ handle, ...spec }: RouteSpec<Query, Body, Reply>): Route {
  const parse = <Schema extends z.ZodType>(schema: Schema | undefined, input: unknown): z.output<Schema> =>
    (schema && parseInput(schema, input)) as z.output<Schema>;
  return {
    status: 200,
    whenBudgetSpent: 'admin-only',
    ...spec,
    roles: withImpliedRoles(spec.roles),
    path: spec.path.startsWith('/v1/') ? spec.path : GAME_PATH + spec.path,
    run: (access, query, body) =>
      handle({
        ...access,
        query: parse(spec.query, query),
        body: parse(spec.body, body),
        get game() {
          if (access.game) return access.game;
          throw new Problem('no-such-game', `There is no game named ${access.gameName}. PUT it first.`);
        },
      }),
  };
}

/** The call's game, as it stands now and not as it was cached. */
export async function latestGame({ services, game }: Call): Promise<Game> {
  const latest = await GameStore.of(services.table).latest(game.name);
  if (latest?.uid !== game.uid) throw new Problem('no-such-game', 'This game has been deleted.');
  return latest;
}

const MAX_PAGE_SIZE = 1000;

export const pageQuerySchema = z.strictObject({
  cursor: z
    .string()
    .regex(/^[\w-]{12,22}$/, 'must be the cursor of an earlier page')
    .optional(),
  limit: z.coerce.number().int().min(1).max(MAX_PAGE_SIZE).default(500),
});

/** A cursor that counts, such as a version or a sequence number. It is padded to pass for any other. */
export function countCursor(count: number): string {
  return String(count).padStart(12, '0');
}

export function isCountCursor(cursor: string): boolean {
  return /^\d{12}$/.test(cursor);
}

export function readCountCursor(cursor: string | undefined): number {
  if (cursor === undefined) return Infinity;
  if (isCountCursor(cursor)) return Number(cursor);
  throw new InputError('cursor: must be the cursor of an earlier page');
}

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; cursor: z.ZodOptional<z.ZodString> }> {
  return z.object({
    items: z.array(item),
    cursor: z.string().optional().describe('Absent on the last page.'),
  });
}
