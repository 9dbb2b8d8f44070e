import { expect, onTestFinished, test, vi } from 'vitest';
import { startProbe } from './fixture.ts';

test('a request becomes a payload 2.0 event', async () => {
  const { probe } = await startProbe({ routes: ['POST /games/{game}/next'] });
  const { event, remaining } = await probe('/games/a%20b/next?id=1&id=%C3%A9%26', {
    method: 'POST',
    headers: { 'Content-Type': 'application/json; charset=utf-8', 'X-Mixed': 'Case', Cookie: 'a=1; b=2' },
    body: '{"é":1}',
  });
  expect(event).toMatchObject({
    version: '2.0',
    routeKey: 'POST /games/{game}/next',
    rawPath: '/games/a b/next',
    rawQueryString: 'id=1&id=%C3%A9%26',
    queryStringParameters: { id: '1,é&' },
    pathParameters: { game: 'a b' },
    headers: { 'x-mixed': 'Case' },
    cookies: ['a=1', 'b=2'],
    body: '{"é":1}',
    isBase64Encoded: false,
    requestContext: { http: { method: 'POST', sourceIp: '127.0.0.1' }, stage: '$default' },
  });
  expect(remaining).toBeGreaterThan(0);
  expect(remaining).toBeLessThanOrEqual(20_000);
});

test('empty parts are left out, and a body that is not text comes in base64', async () => {
  const { probe } = await startProbe();
  const { event } = await probe('/');
  for (const part of ['body', 'cookies', 'pathParameters', 'queryStringParameters']) {
    expect(event).not.toHaveProperty(part);
  }
  const form = await probe('/', { method: 'POST', body: new URLSearchParams('a=1') });
  expect(form.event).toMatchObject({ body: 'YT0x', isBase64Encoded: true });
});

test('the most specific route wins', async () => {
  const routes = ['$default', 'ANY /a/{rest+}', 'ANY /a/{x}', 'GET /a/{x}', 'GET /a/b'];
  const { probe } = await startProbe({ routes });
  const routeOf = async (method, path) => (await probe(path, { method })).event.routeKey;
  expect(await routeOf('GET', '/a/b')).toBe('GET /a/b');
  expect(await routeOf('GET', '/a/c')).toBe('GET /a/{x}');
  expect(await routeOf('PUT', '/a/b')).toBe('ANY /a/{x}');
  expect(await routeOf('GET', '/a/b/c')).toBe('ANY /a/{rest+}');
  expect(await routeOf('GET', '/b')).toBe('$default');
});

test("the function's status, headers and body are passed on", async () => {
  const response = await fetch(`${(await startProbe()).url}/?act=reply`);
  expect([response.status, response.headers.get('x-tea'), await response.text()]).toEqual([
    418,
    'yes',
    'short',
  ]);
});

test('the gateway refuses unknown routes, broken paths and payloads past 6 MB', async () => {
  const { url } = await startProbe({ routes: ['ANY /a'] });
  const status = async (path, body) => (await fetch(url + path, { method: 'POST', body })).status;
  expect(await status('/b')).toBe(404);
  expect(await status('/%zz')).toBe(400);
  expect(await status('/a?act=reply', 'x'.repeat(6_000_000))).toBe(418);
  expect(await status('/a', 'x'.repeat(7_000_000))).toBe(413);
  expect(await status('/a', new Uint8Array(5_000_000))).toBe(413); // larger in base64
  expect(await status('/a?act=huge')).toBe(500);
});

test.each([
  ['throw', 'asked to throw'],
  ['exit', 'exited with code 3'],
  ['spin', 'timed out after 2 s'],
])(
  'a function that fails (%s) gives a 500, is logged, and serves again',
  { timeout: 20_000 },
  async (act, cause) => {
    const { url, logged } = await startProbe({ timeout: 2 });
    expect((await fetch(`${url}/?act=${act}`)).status).toBe(500);
    expect(logged.join('')).toContain(cause);
    expect((await fetch(url)).status).toBe(200);
  },
);

test('a crowd of requests takes turns, sixteen at a time', { timeout: 20_000 }, async () => {
  const { probe } = await startProbe();
  const replies = await Promise.all(Array.from({ length: 100 }, () => probe('/?act=crowd')));
  expect(Math.max(...replies.map(({ most }) => most))).toBeLessThanOrEqual(16);
});

test("a function inherits none of the user's environment, and only its warnings are shown", async () => {
  vi.stubEnv('AWS_PROFILE', 'production');
  vi.stubEnv('HTTPS_PROXY', 'http://127.0.0.1:1');
  onTestFinished(() => vi.unstubAllEnvs());
  const { probe, logged, aws } = await startProbe();
  const { env } = await probe('/?act=log');
  expect(env).toMatchObject({ AWS_ENDPOINT_URL: aws.endpoint, AWS_EC2_METADATA_DISABLED: 'true' });
  for (const name of ['AWS_PROFILE', 'HTTPS_PROXY', 'PATH']) expect(env).not.toHaveProperty(name);
  await expect.poll(() => logged.join(''), { timeout: 4000 }).toBe('worrying\n');
});
