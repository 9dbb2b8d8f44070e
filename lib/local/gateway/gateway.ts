import { createServer, type IncomingMessage, type Server, type ServerResponse } from 'node:http';
import type { APIGatewayProxyStructuredResultV2 } from 'aws-lambda';
import { readBody, sendJson } from '../http.ts';
import { MAX_PAYLOAD_BYTES } from '../lambda/function.ts';
import type { Stack } from '../template/stack.ts';

import { parseTarget, toEvent } from './event.ts';
import { createRouter } from './routes.ts';
import { createThrottle } from './throttle.ts';

const MAX_HEADER_BYTES = 10_240;
/** Longer than clients keep an idle connection, so that none is closed under a new request. */
const KEEP_ALIVE_MS = 120_000;

type Invoke = (bundle: string, event: string) => Promise<unknown>;

function sendResult(response: ServerResponse, result: APIGatewayProxyStructuredResultV2 | null): void {
  if (result?.statusCode === undefined) {
    sendJson(response, 200, result);
    return;
  }
  response.statusCode = result.statusCode;
  for (const [name, value] of Object.entries(result.headers ?? {})) response.setHeader(name, String(value));
  if (result.cookies) response.setHeader('set-cookie', result.cookies);
  response.end(Buffer.from(result.body ?? '', result.isBase64Encoded ? 'base64' : 'utf8'));
}

/** An API Gateway HTTP API whose routes all go to functions. */
export function createGateway({ routes }: Pick<Stack, 'routes'>, invoke: Invoke): Server {
  const findRoute = createRouter(routes);
  const throttles = new Map(routes.map(({ key, throttle }) => [key, throttle && createThrottle(throttle)]));

  async function answer(request: IncomingMessage, response: ServerResponse): Promise<void> {
    const refuse = (status: number, message: string): void => sendJson(response, status, { message });

    const target = parseTarget(request.url ?? '/');
    if (!target) return refuse(400, 'Bad Request');
    const route = findRoute(request.method ?? 'GET', target.path);
    if (!route) return refuse(404, 'Not Found');
    const body = await readBody(request, MAX_PAYLOAD_BYTES);
    if (throttles.get(route.key)?.() === false) return refuse(429, 'Too Many Requests');
    const event = body && JSON.stringify(toEvent(request, target, route, body));
    if (!event || Buffer.byteLength(event) > MAX_PAYLOAD_BYTES)
      return refuse(413, 'Request Entity Too Large');
    sendResult(response, (await invoke(route.bundle, event)) as APIGatewayProxyStructuredResultV2 | null);
  }

  return createServer(
    { maxHeaderSize: MAX_HEADER_BYTES, keepAliveTimeout: KEEP_ALIVE_MS },
    (request, response) => {
      answer(request, response).catch(() => sendJson(response, 500, { message: 'Internal Server Error' }));
    },
  );
}
