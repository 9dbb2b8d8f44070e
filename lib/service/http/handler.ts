import type { APIGatewayProxyEventV2, APIGatewayProxyStructuredResultV2 } from 'aws-lambda';
import * as z from 'zod';
import { InputError, parseInput, slugSchema } from '../../core/input.ts';
import { parseMessage } from '../../core/json.ts';
import { GameStore } from '../games/store/games.ts';
import { optimistically } from '../platform/assumptions.ts';
import type { Services } from '../platform/services.ts';
import { answerPreflight, corsHeaders, isPreflight } from './cors.ts';
import { authenticate, type TokenVerifier } from './credentials.ts';
import { Problem } from './problem.ts';
import type { Access, Route } from './route.ts';

type Response = APIGatewayProxyStructuredResultV2;

export const MAX_BODY_BYTES = 1024 * 1024;

/** What the features add to the handler. */
export interface Features {
  /** Tried first, so that the others load only when one of them is called. They alone start on assumptions. */
  commonRoutes: readonly Route[];
  allRoutes(): Promise<readonly Route[]>;
  verifyToken: TokenVerifier;
  /** Runs a request that has been allowed, or refuses it for what it would cost. */
  admit(access: Access, route: Route, run: () => Promise<Response>): Promise<Response>;
  /** For a path that is no route. */
  servePage(event: APIGatewayProxyEventV2): Promise<Response | undefined>;
}

export type HttpHandler = (event: APIGatewayProxyEventV2) => Promise<Response>;

const pathSchema = z.object({ game: slugSchema });
const utf8 = new TextDecoder('utf-8', { fatal: true });

export function createHandler(services: Services, features: Features): HttpHandler {
  return async (event) => {
    let cors: Record<string, string> | undefined;
    let response: Response;
    const attempt = async (): Promise<Response> => {
      cors = await corsHeaders(services, event);
      return isPreflight(event) ? answerPreflight(cors) : answer(services, features, event);
    };
    try {
      response = await (findRoute(features.commonRoutes, event) ? optimistically(attempt) : attempt());
    } catch (error) {
      const problem = toProblem(services, event, error);
      response = respond(problem.status, problem, {
        ...problem.headers,
        'content-type': 'application/problem+json',
      });
    }
    return { ...response, headers: { ...response.headers, ...cors } };
  };
}

/** API Gateway has done the routing: it names the route that it matched, or "$default". */
function findRoute(routes: readonly Route[], { routeKey }: APIGatewayProxyEventV2): Route | undefined {
  return routes.find(({ method, path }) => `${method} ${path}` === routeKey);
}

async function answer(
  services: Services,
  features: Features,
  event: APIGatewayProxyEventV2,
): Promise<Response> {
  const route = findRoute(features.commonRoutes, event) ?? findRoute(await features.allRoutes(), event);
  if (!route) return (await features.servePage(event)) ?? refuseRoute(await features.allRoutes(), event);
  const gameName = route.path.includes('{game}') ? parseInput(pathSchema, event.pathParameters).game : '';
  const game = gameName ? await GameStore.of(services.table).get(gameName) : undefined;
  const caller = await authenticate(services, game, features.verifyToken, event.headers.authorization);
  if (caller.role !== 'admin' && !route.roles.includes(caller.role)) {
    throw new Problem('forbidden', `This needs one of these roles: ${[...route.roles, 'admin'].join(', ')}.`);
  }
  const access = { services, caller, gameName, game, headers: event.headers };

  // `queryStringParameters` would join repeated names with commas, which an id may contain.
  const query = Object.fromEntries(new URLSearchParams(event.rawQueryString));
  return features.admit(access, route, async () => {
    const reply = await route.run(access, query, route.body && readBody(event));
    return respond(route.status, reply, route.replyHeaders?.(reply));
  });
}

function readBody({ body = '', isBase64Encoded }: APIGatewayProxyEventV2): unknown {
  const bytes = Buffer.from(body, isBase64Encoded ? 'base64' : 'utf8');
  if (bytes.length > MAX_BODY_BYTES)
    throw new Problem('too-large', `body: must be at most ${MAX_BODY_BYTES} bytes`);
  try {
    return bytes.length === 0 ? {} : parseMessage(utf8.decode(bytes));
  } catch (error) {
    throw new InputError(`body: is not valid JSON (${(error as Error).message})`);
  }
}

function refuseRoute(routes: readonly Route[], { rawPath }: APIGatewayProxyEventV2): never {
  const path = rawPath.replace(/^(\/v1\/games\/)[^/]+/, '$1{game}');
  const allow = routes
    .filter((route) => route.path === path)
    .map(({ method }) => method)
    .join(', ');
  throw allow
    ? new Problem('method-not-allowed', `This path takes ${allow}.`, { allow })
    : new Problem('no-such-route', 'There is no such route.');
}

function toProblem({ telemetry }: Services, event: APIGatewayProxyEventV2, error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof InputError) return new Problem('invalid-input', error.message);

  const { requestId } = event.requestContext;
  telemetry.logger.error('A request failed', { requestId, route: event.routeKey, error });
  return new Problem('unavailable', `Request ${requestId} failed. It is safe to send it again.`, {
    'retry-after': '1',
  });
}

function respond(statusCode: number, body: unknown, headers: Record<string, string> = {}): Response {
  return {
    statusCode,
    headers: {
      'content-type': 'application/json',
      'cache-control': 'no-store',
      'x-content-type-options': 'nosniff',
      ...headers,
    },
    body: JSON.stringify(body),
  };
}
