import { once } from 'node:events';
import { createServer } from 'node:http';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test, vi } from 'vitest';
import { createServiceCaller } from '../../lib/operator/service-caller.ts';
import { fileOf } from '../analysis/files.ts';
import { run } from './run.ts';

vi.setConfig({ testTimeout: 30_000 });

const LOG = 'player,level,result\nann,a,win\n\nbob,a,loss\n';

/** A stand-in for the service. `interfere` may answer a request in its place, or 'drop' its connection. */
async function startService(interfere = (_request, _number) => undefined) {
  const served = [];
  let received = 0;
  let pending = 2;
  const server = createServer(async (incoming, response) => {
    const raw = await text(incoming);
    const route = incoming.url.replace('/v1/games/demo', '');
    const { authorization } = incoming.headers;
    const request = { route, authorization, bytes: Buffer.byteLength(raw), ...JSON.parse(raw || '{}') };
    const number = received++;
    // The game is empty and idle until something is sent.
    const isLookUp = incoming.method === 'GET' && !served.length && /^\/(status|players)/.test(route);
    await sleep((number * 7) % 5);
    const answer = interfere(request, number);
    if (answer === 'drop') return void incoming.socket.destroy();
    if (!answer && isLookUp) return void response.end('{"pending":0,"items":[]}');
    if (!answer) served.push(request);
    const [status, body] =
      answer ??
      (route === '/status'
        ? [200, { pending: Math.max(0, pending--), deadLetters: 0 }]
        : [202, { accepted: request.outcomes?.length, rejected: [] }]);
    response.writeHead(status).end(JSON.stringify(body));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}/`;
  const send = (content, ...args) => run('import', fileOf(content), '--url', url, '--game', 'demo', ...args);
  vi.stubEnv('LEVELMATCH_KEY', 'secret');
  return { url, served, send, received: () => received };
}

test('keeps each player in order through failures, with skills first and players grouped', async () => {
  const failures = { 3: [503, {}], 9: [429, {}], 25: 'drop' };
  const { served, send } = await startService((_request, number) => failures[number]);
  const rows = Array.from({ length: 4500 }, (_, row) => `p${row % 37},l${Math.floor(row / 50)},win,${row},s`);
  const { code, stdout } = await send(`player,level,result,moves,skills\n${rows.join('\n')}`, '--json');
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ accepted: 4500, levels: 90, status: { pending: 0 } });

  const tagged = new Set();
  const lastMove = new Map();
  let messages = 0;
  for (const { levels = [], outcomes = [], authorization } of served) {
    expect(authorization).toBe('Bearer secret');
    expect(outcomes.length).toBeLessThanOrEqual(100);
    for (const { id } of levels) tagged.add(id);
    messages += new Set(outcomes.map(({ player }) => player)).size;
    for (const { player, level, moves } of outcomes) {
      expect(tagged.has(level)).toBe(true);
      expect(moves).toBe((lastMove.get(player) ?? (moves % 37) - 37) + 37);
      lastMove.set(player, moves);
    }
  }
  expect(messages).toBeLessThan(200); // in the file's order it would be 45 requests of 37 players
  expect(served.filter(({ route }) => route === '/status')).toHaveLength(3);
});

test('a catalogue goes in requests within both limits', async () => {
  const { served, send } = await startService();
  const rows = Array.from({ length: 1200 }, (_, row) => `l${row},${row < 150 ? 'é'.repeat(8000) : ''}`);
  expect((await send(`id,data\n${rows.join('\n')}`, '--levels')).stdout).toBe('Sent 1,200 levels to demo.');
  expect(served.flatMap(({ levels }) => levels.map(({ id }) => id))).toEqual(rows.map((_, row) => `l${row}`));
  expect(Math.max(...served.map(({ levels }) => levels.length))).toBe(500);
  expect(Math.max(...served.map(({ bytes }) => bytes))).toBeLessThanOrEqual(1_000_000);
});

test('a rejection is reported with its line, and --no-wait does not wait', async () => {
  const { send, served } = await startService(({ outcomes }) =>
    outcomes?.[0].player === 'bob'
      ? [202, { accepted: 0, rejected: [{ index: 0, reason: 'erased' }] }]
      : undefined,
  );
  const { code, stderr } = await send(LOG, '--no-wait');
  expect([code, stderr[0]]).toEqual([1, expect.stringMatching(/: line 4: erased$/)]);
  expect(served.map(({ route }) => route)).toEqual(['/outcomes']);
});

test('a refusal of a level names its line, and how far the import got', async () => {
  const detail = 'levels[1].pool: the game has no pool named "sceince"';
  const { send } = await startService(({ levels }) =>
    levels[0].id === 'l500' ? [400, { detail }] : undefined,
  );
  const rows = Array.from({ length: 502 }, (_, row) => `l${row}`);
  const { code, stderr } = await send(`id\n${rows.join('\n')}`, '--levels');
  expect([code, stderr[0]]).toEqual([
    1,
    expect.stringMatching(/line 503: .*no pool named "sceince" \(500 levels had/),
  ]);
});

test.each([
  [401, /key was refused \(401: why\)/],
  [403, /key may not do this/],
  [404, /no game "demo"/],
  [400, /answered 400: why/],
])('a %i ends the import at once, with its cause', async (status, message) => {
  const { send, received } = await startService(() => [status, { detail: 'why' }]);
  const result = await send('player,level,result\nann,a,win\n');
  expect(result).toMatchObject({ code: 1, stderr: [expect.stringMatching(message)] });
  expect(received()).toBe(1);
});

test.each([
  [[500, { detail: 'down' }], 'answered 500: down', 10],
  ['drop', 'cannot reach', 3],
])('retries end after %j', async (answer, message, tries) => {
  const { url, received } = await startService(() => answer);
  const call = createServiceCaller({ url, key: 'secret', game: 'demo' }, { firstPauseMs: 0 });
  await expect(call('GET', '/status')).rejects.toThrow(message);
  expect(received()).toBe(tries);
});
