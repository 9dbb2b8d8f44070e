import * as z from 'zod';
import { parseInput } from '../../core/input.ts';
import type { Game } from '../games/store/games.ts';
import type { Services } from '../platform/services.ts';
import type { Caller, Role } from './credentials.ts';
import { Problem } from './problem.ts';

/** A request that has been authenticated and allowed. */
export class Call<Query = unknown, Body = unknown> {
  readonly services: Services;
  readonly caller: Caller;
  readonly gameName: string;
  readonly query: Query;
  readonly body: Body;
  readonly #game: Game | undefined;

  constructor({ services, caller, gameName, game }: Access, query: Query, body: Body) {
    this.services = services;
    this.caller = caller;
    this.gameName = gameName;
    this.query = query;
    this.body = body;
    this.#game = game;
  }

  /** Answers 404 if there is none. */
  get game(): Game {
    if (!this.#game)
      throw new Problem('no-such-game', `There is no game named ${this.gameName}. PUT it first.`);
    return this.#game;
  }
}

export interface Access {
  services: Services;
  caller: Caller;
  gameName: string;
  game: Game | undefined;
}

/** All there is to know of a route. The gateway, validation, types and the OpenAPI file all come from it. */
interface RouteSpec<Query extends z.ZodType, Body extends z.ZodType, Reply extends z.ZodType> {
  method: 'GET' | 'PUT' | 'POST' | 'DELETE';
  /** Below the game's own path. */
  path: string;
  summary: string;
  /** The admin key may always call it, and an expert's wherever a read key may. */
  roles: readonly Role[];
  /** Who may call it once the month's budget is spent: nobody, the admin, or all its roles. */
  whenBudgetSpent: 'closed' | 'admin-only' | 'open';
  query?: Query;
  body?: Body;
  status: number;
  /** Absent for a reply with no body. */
  reply?: Reply;
  handle(call: Call<z.output<Query>, z.output<Body>>): Promise<z.output<Reply>>;
}

export interface Route extends Omit<RouteSpec<z.ZodType, z.ZodType, z.ZodType>, 'handle'> {
  run(access: Access, query: unknown, body: unknown): Promise<unknown>;
}

const GAME_PATH = '/v1/games/{game}';

export function defineRoute<
  Query extends z.ZodType,
  Body extends z.ZodType,
  Reply extends z.ZodType = z.ZodVoid,
>({ handle, ...spec }: RouteSpec<Query, Body, Reply>): Route {
  const parse = <Schema extends z.ZodType>(schema: Schema | undefined, input: unknown): z.output<Schema> =>
    (schema && parseInput(schema, input)) as z.output<Schema>;
  return {
    ...spec,
    roles: spec.roles.includes('read') ? [...spec.roles, 'expert'] : spec.roles,
    path: GAME_PATH + spec.path,
    run: (access, query, body) => handle(new Call(access, parse(spec.query, query), parse(spec.body, body))),
  };
}

const MAX_PAGE_SIZE = 1000;

export const pageQuerySchema = z.strictObject({
  cursor: z
    .string()
    .regex(/^[\w-]{12,22}$/, 'must be the cursor of an earlier page')
    .optional(),
  limit: z.coerce.number().int().min(1).max(MAX_PAGE_SIZE).default(500),
});

export function pageOf<Item extends z.ZodType>(
  item: Item,
): z.ZodObject<{ items: z.ZodArray<Item>; cursor: z.ZodOptional<z.ZodString> }> {
  return z.object({
    items: z.array(item),
    cursor: z.string().optional().describe('Absent on the last page.'),
  });
}
