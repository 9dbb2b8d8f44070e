import { expect, it } from 'vitest';
import { resolveSettings } from '../../../lib/core/settings.ts';
import { matchesOrigin } from '../../../lib/service/http/cors.ts';
import { useService } from '../../support/service.ts';

const service = useService();

const send = (game, method, headers) =>
  fetch(`${service.runtime.url}/v1/games/${game.name}/guests`, { method, headers });
const preflight = (game, origin) =>
  send(game, 'OPTIONS', { origin, 'access-control-request-method': 'POST' });
const allowed = ({ headers }) => headers.get('access-control-allow-origin');

it.each([
  ['https://game.example', 'https://game.example', true],
  ['HTTPS://Game.Example:443/', 'https://game.example', true],
  ['https://game.example', 'http://game.example', false],
  ['https://game.example', 'https://game.example:8443', false],
  ['https://game.example', 'https://game.example.other.example', false],
  ['https://a.game.example', 'https://a-game.example', false],
  ['https://*.game.example', 'https://a.b.game.example', true],
  ['https://*.game.example', 'https://notgame.example', false],
  ['http://localhost:*', 'http://localhost', true],
  ['http://localhost:*', 'http://localhost.other.example:80', false],
  ['http://[::1]:*', 'http://[::1]:5173', true],
  ['capacitor://localhost', 'capacitor://localhost', true],
  ['*', 'null', true],
])('%s against %s is %s', (pattern, origin, expected) => {
  const [stored] = resolveSettings({ allowedOrigins: [pattern] }).allowedOrigins;
  expect(matchesOrigin(stored, origin)).toBe(expected);
});

it.each([
  { allowedOrigins: ['game.example'] },
  { allowedOrigins: ['https://game.example/play'] },
  { allowedOrigins: ['https://*game.example'] },
  { openId: [{ issuer: 'http://login.example', audience: 'a' }] },
  { openId: [{ issuer: 'login.example', audience: 'a' }] },
])('refuses the settings %j', (settings) => {
  expect(() => resolveSettings(settings)).toThrow(Object.keys(settings)[0]);
});

it("allows only the developer's machine by default, whether or not the game exists", async () => {
  for (const game of [await service.newGame(), { name: 'missing' }]) {
    expect(allowed(await preflight(game, 'http://localhost:5173'))).toBe('http://localhost:5173');
    const refused = await preflight(game, 'https://game.example');
    expect([refused.status, allowed(refused)]).toEqual([403, null]);
  }
});

it('answers preflights, successes and errors for the origins of that game', async () => {
  const origin = 'https://game.example';
  const game = await service.newGame({ allowedOrigins: [origin] });
  const authorization = `Bearer ${(await game.post('/keys', { role: 'public' })).key}`;
  const replies = [
    await preflight(game, origin),
    await send(game, 'POST', { origin, authorization }),
    await send(game, 'POST', { origin }),
    await send(game, 'PATCH', { origin }),
  ];
  expect(replies.map(({ status }) => status)).toEqual([204, 201, 401, 405]);
  expect(replies.map(allowed)).toEqual([origin, origin, origin, origin]);
  expect(replies[0].headers.get('access-control-allow-headers')).toContain('authorization');
  expect(replies[2].headers.get('access-control-expose-headers')).toBe('retry-after');
  expect(allowed(await send(game, 'POST', { origin: 'http://localhost:5173', authorization }))).toBeNull();
});
