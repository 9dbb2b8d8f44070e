import type { APIGatewayProxyEventV2, APIGatewayProxyStructuredResultV2 } from 'aws-lambda';
import * as z from 'zod';
import { InputError, parseInput, slugSchema } from '../../core/input.ts';
import { ErasedError } from '../store/journals.ts';
import { authenticate } from './auth.ts';
import { admit } from './budget.ts';
import { answerPreflight, corsHeaders, isPreflight } from './cors.ts';
import { ERASED_REASON } from './intake.ts';
import { Problem } from './problem.ts';
import type { Route } from './route.ts';
import { nextRoute } from './routes/next.ts';
import { reportRoute } from './routes/outcomes.ts';
import type { ApiServices } from './services.ts';

type Response = APIGatewayProxyStructuredResultV2;

export const MAX_BODY_BYTES = 1024 * 1024;

/** A new instance is nearly always started for one of these. The others load when one of them is first called. */
const PLAY_ROUTES = [nextRoute, reportRoute];
const allRoutes = async (): Promise<readonly Route[]> => (await import('./routes.ts')).ROUTES;

const pathSchema = z.object({ game: slugSchema });
const utf8 = new TextDecoder('utf-8', { fatal: true });

export function createApi(services: ApiServices): (event: APIGatewayProxyEventV2) => Promise<Response> {
  return async (event) => {
    let cors: Record<string, string> | undefined;
    let response: Response;
    try {
      cors = await corsHeaders(services, event);
      response = isPreflight(event) ? answerPreflight(cors) : await answer(services, event);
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

async function answer(services: ApiServices, event: APIGatewayProxyEventV2): Promise<Response> {
  // API Gateway has done the routing: it names the route that it matched, or "$default".
  const isMatched = ({ method, path }: Route): boolean => `${method} ${path}` === event.routeKey;
  const route = PLAY_ROUTES.find(isMatched) ?? (await allRoutes()).find(isMatched);
  if (!route) {
    const { servePage } = await import('./pages.ts');
    return (await servePage(event)) ?? refuseRoute(await allRoutes(), event);
  }
  const { game: gameName } = parseInput(pathSchema, event.pathParameters);
  const game = await services.store.games.get(gameName);
  const caller = await authenticate(services, game, event.headers.authorization);
  if (caller.role !== 'admin' && !route.roles.includes(caller.role)) {
    throw new Problem(403, `This needs one of these roles: ${[...route.roles, 'admin'].join(', ')}.`);
  }
  const access = { services, caller, gameName, game };
  await admit(access, route);
  // `queryStringParameters` would join repeated names with commas, which an id may contain.
  const query = Object.fromEntries(new URLSearchParams(event.rawQueryString));
  const reply = await route.run(access, query, route.body && readBody(event));
  return respond(route.status, reply);
}

function readBody({ body = '', isBase64Encoded }: APIGatewayProxyEventV2): unknown {
  const bytes = Buffer.from(body, isBase64Encoded ? 'base64' : 'utf8');
  if (bytes.length > MAX_BODY_BYTES) throw new Problem(413, `body: must be at most ${MAX_BODY_BYTES} bytes`);
  try {
    return bytes.length === 0 ? {} : JSON.parse(utf8.decode(bytes));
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
    ? new Problem(405, `This path takes ${allow}.`, { allow })
    : new Problem(404, 'There is no such route.');
}

function toProblem({ telemetry }: ApiServices, event: APIGatewayProxyEventV2, error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof InputError) return new Problem(400, error.message);
  if (error instanceof ErasedError) return new Problem(410, ERASED_REASON);
  const { requestId } = event.requestContext;
  telemetry.logger.error('A request failed', { requestId, route: event.routeKey, error });
  return new Problem(503, `Request ${requestId} failed. It is safe to send it again.`, {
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
