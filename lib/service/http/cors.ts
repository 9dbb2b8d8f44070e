// Answered here and not by the gateway, since each game has origins of its own.
import type { APIGatewayProxyEventV2 } from 'aws-lambda';
import { slugSchema } from '../../core/input.ts';
import { DEFAULT_ORIGINS } from '../../core/origins.ts';
import { GameStore } from '../games/store/games.ts';
import type { Services } from '../platform/services.ts';
import { Problem } from './problem.ts';

type Headers = Record<string, string>;

const PREFLIGHT_HEADERS: Headers = {
  'access-control-allow-methods': 'GET, POST, PUT, PATCH, DELETE',
  'access-control-allow-headers': 'authorization, content-type, if-match',
  // The most that Chromium honours. Each preflight is a billed request.
  'access-control-max-age': '7200',
};

/** The settings allow `*` only as the whole pattern, as its first label or as its port. */
export function matchesOrigin(pattern: string, origin: string): boolean {
  if (pattern === '*') return true;
  const source = pattern
    .replace(/[.+[\]]/g, '\\$&')
    .replace(/:\*$/, '(:\\d+)?')
    .replace('*', '[a-z\\d_.-]+');
  return new RegExp(`^${source}$`).test(origin);
}

/** For every reply to a page whose origin the game allows. A game that does not exist has the default origins. */
export async function corsHeaders(
  { table }: Services,
  { headers: { origin }, rawPath }: APIGatewayProxyEventV2,
): Promise<Headers | undefined> {
  if (!origin) return undefined;
  const { data: name } = slugSchema.safeParse(/^\/v1\/games\/([^/]+)/.exec(rawPath)?.[1]);
  const game = name === undefined ? undefined : await GameStore.of(table).get(name);
  const allowed = game?.rules.settings.allowedOrigins ?? DEFAULT_ORIGINS;
  if (!allowed.some((pattern) => matchesOrigin(pattern, origin))) return undefined;
  return {
    'access-control-allow-origin': origin,
    'access-control-expose-headers': 'retry-after',
    vary: 'origin',
  };
}

export function isPreflight({ headers, requestContext }: APIGatewayProxyEventV2): boolean {
  return 'access-control-request-method' in headers && requestContext.http.method === 'OPTIONS';
}

export function answerPreflight(cors: Headers | undefined): { statusCode: number; headers: Headers } {
  if (!cors) throw new Problem('origin-not-allowed', "origin: is not in this game's allowedOrigins setting");
  return { statusCode: 204, headers: PREFLIGHT_HEADERS };
}
