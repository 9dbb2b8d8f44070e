import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { createApi } from '../../../lib/service/api.ts';
import { adminKeyReader } from '../../../lib/service/platform/admin-secret.ts';
import { createServices } from '../../../lib/service/wiring.ts';
import { MemoryTable } from '../../support/memory-table.ts';

beforeEach(() => vi.useFakeTimers({ toFake: ['Date'] }));
afterEach(() => vi.useRealTimers());

/** A player's instance whose caches have all expired, and another through which the operator works. */
async function quietGame(role) {
  const table = new MemoryTable();
  const state = { adminKey: 'admin', sent: [], table };
  const instance = () => {
    const sqs = { send: async ({ input }) => state.sent.push(...input.Entries) };
    const telemetry = { logger: { warn: expect.fail, error: expect.fail }, count() {} };
    const surroundings = { clients: { dynamodb: table, sqs }, setting: (name) => name, telemetry };
    const api = createApi(
      createServices(
        surroundings,
        adminKeyReader(async () => state.adminKey),
      ),
    );
    return async (key, method, route, body) => {
      const [path, rawQueryString] = route.split('?');
      const reply = await api({
        routeKey: `${method} /v1/games/{game}${path}`,
        pathParameters: { game: 'g' },
        headers: { authorization: `Bearer ${key}` },
        requestContext: {},
        rawQueryString,
        body: JSON.stringify(body),
      });
      return { status: reply.statusCode, ...(reply.body && JSON.parse(reply.body)) };
    };
  };
  const [players, operators] = [instance(), instance()];
  state.admin = (...request) => operators('admin', ...request);
  await state.admin('PUT', '', {});
  await state.admin('POST', '/levels', { levels: [{ id: 'a' }, { id: 'b' }] });
  const { id, key } = await state.admin('POST', '/keys', { role });
  const { player = 'p', token = key } = role === 'public' ? await operators(key, 'POST', '/guests', {}) : {};
  let plays = 0;
  state.play = () => {
    vi.setSystemTime(Date.now() + 61_000);
    state.sent.length = 0;
    Object.assign(table.meter, { read: 0, write: 0 });
    return players(token, 'POST', '/next', {
      player,
      outcomes: [{ id: `${++plays}`, level: 'a', result: 'win' }],
    });
  };
  expect(await state.play()).toMatchObject({ status: 200 });
  return Object.assign(state, { keyId: id, player });
}

it.each([
  ['a revoked key', 'server', 401, (game) => game.admin('DELETE', `/keys?id=${game.keyId}`)],
  ['a deleted game', 'server', 401, (game) => game.admin('DELETE', '')],
  ['a revoked token', 'public', 401, (game) => game.admin('POST', '/signing-keys', { revoke: true })],
  ['a token of the old admin key', 'public', 401, (game) => Object.assign(game, { adminKey: 'new' })],
  ['an erased guest', 'public', 410, (game) => game.admin('DELETE', `/players?id=${game.player}`)],
])('writes and sends nothing for %s that its expired copies would admit', async (_, role, status, change) => {
  const game = await quietGame(role);
  await change(game);
  expect(await game.play()).toMatchObject({ status });
  expect([game.sent, game.table.meter.write]).toEqual([[], 0]);
});

it('plays once, under settings that changed since its copy', async () => {
  const game = await quietGame('public');
  await game.admin('PUT', '', { desiredWinRate: 0.55 });
  expect(await game.play()).toMatchObject({ status: 200, desiredWinRate: 0.55 });
  expect(game.sent.map(({ MessageBody }) => JSON.parse(MessageBody).settings)).toEqual([2]);
  expect(game.table.meter.write).toBe(1);
});

it('reads no more than the settings, the signing key and the guest to refuse a guest again', async () => {
  const game = await quietGame('public');
  await game.admin('DELETE', `/players?id=${game.player}`);
  await game.play();
  expect(await game.play()).toMatchObject({ status: 410 });
  expect(game.table.meter.read).toBe(3);
});
