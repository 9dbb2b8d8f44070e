import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import pMap from 'p-map';
import { expect, onTestFinished, test } from 'vitest';
import { startRuntime } from '../../lib/local/runtime.ts';
import { createRequest } from '../../scripts/demo/game.ts';
import { clients, temporaryFolder } from './fixture.ts';

const slow = { timeout: 120_000 };
const PLAYERS = 12;
const LEVELS = 5;

const outcomesOf = (count) =>
  Array.from({ length: count }, (_, n) => ({
    id: `o${n}`,
    player: `p${n % PLAYERS}`,
    level: `l${n % LEVELS}`,
    result: n % 7 < 4 ? 'win' : 'loss',
  }));
const inChunks = (items, size) =>
  Array.from({ length: Math.ceil(items.length / size) }, (_, n) => items.slice(n * size, (n + 1) * size));
const gameAt = ({ url, adminKey }) => createRequest(`${url}/v1/games/test`, adminKey);

function launch(args, env = {}) {
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env } });
  const output = { stdout: '', stderr: '' };
  for (const name of ['stdout', 'stderr']) child[name].on('data', (text) => (output[name] += text));
  const closed = once(child, 'close');
  const kill = (signal) => {
    child.kill(signal);
    return closed;
  };
  onTestFinished(() => kill('SIGKILL'));
  return { child, output, closed, kill };
}

const serveArguments = (data) => ['dist/bin/levelmatch.js', 'serve', '--port', '0', '--data', data, '--json'];

async function serve(data) {
  const server = launch(serveArguments(data));
  const [line] = await once(createInterface(server.child.stdout), 'line');
  return { ...server, line, request: gameAt(JSON.parse(line)) };
}

async function drain(request) {
  await expect
    .poll(() => request('GET', '/status'), { timeout: 60_000, interval: 50 })
    .toEqual({ pending: 0, deadLetters: 0 });
}

async function readAll(request, path) {
  const all = [];
  for (let cursor = ''; ; ) {
    const page = await request('GET', cursor ? `${path}&cursor=${encodeURIComponent(cursor)}` : path);
    all.push(...page.items);
    if (!page.cursor) return all;
    cursor = page.cursor;
  }
}

/** Checks that players, levels and the log each hold exactly `outcomes`, and gives the players and levels. */
async function expectStored(request, outcomes) {
  const stored = {};
  for (const side of ['player', 'level']) {
    const expected = {};
    for (const outcome of outcomes) {
      expected[outcome[side]] ??= { wins: 0, losses: 0 };
      expected[outcome[side]][outcome.result === 'win' ? 'wins' : 'losses']++;
    }
    stored[side] = await readAll(request, `/${side}s?`);
    expect(Object.fromEntries(stored[side].map(({ id, wins, losses }) => [id, { wins, losses }]))).toEqual(
      expected,
    );
  }
  const logs = await pMap(stored.player, ({ id }) => readAll(request, `/outcomes?player=${id}`));
  const ids = (items) => items.map(({ id }) => id).sort();
  expect(ids(logs.flat())).toEqual(ids(outcomes));
  return stored;
}

test('kill -9 under load loses and doubles nothing', slow, async () => {
  const data = temporaryFolder();
  const outcomes = outcomesOf(1200);
  const unsent = inChunks(outcomes, 20);
  let server = await serve(data);
  await server.request('PUT', '', {});

  for (const acceptedBeforeKill of [12, 20, 16]) {
    const { request, kill, closed } = server;
    let accepted = 0;
    // What was acknowledged is never sent again, so it must survive. What was not is sent again, and may be a repeat.
    const send = async () => {
      for (let chunk = unsent.shift(); chunk; chunk = unsent.shift()) {
        const reply = await request('POST', '/outcomes', { outcomes: chunk }).catch(() => undefined);
        if (!reply) return unsent.push(chunk);
        if (++accepted === acceptedBeforeKill) kill('SIGKILL');
      }
    };
    await Promise.all([send(), send(), send()]);
    expect(await closed).toEqual([null, 'SIGKILL']);
    server = await serve(data);
  }

  for (const chunk of unsent) await server.request('POST', '/outcomes', { outcomes: chunk });
  await drain(server.request);
  await expectStored(server.request, outcomes);
});

test('serve prints one line, keeps a second server out of its folder, and stops cleanly', slow, async () => {
  const data = temporaryFolder();
  const { request, kill, output, line } = await serve(data);
  await request('PUT', '', {});
  await request('POST', '/outcomes', { outcomes: outcomesOf(3) });
  await drain(request);

  const second = launch(serveArguments(data));
  expect(await second.closed).toEqual([1, null]);
  expect(second.output.stderr).toContain('Another levelmatch is using the data folder');

  expect(await kill('SIGTERM')).toEqual([0, null]);
  expect(output).toEqual({ stdout: `${line}\n`, stderr: '' });
});

test(
  'a resend after deduplication has passed doubles nothing, by HTTP or straight to the queue',
  slow,
  async () => {
    let skipped = 0;
    const runtime = await startRuntime({ now: () => Date.now() + skipped });
    onTestFinished(runtime.stop);
    const request = gameAt(runtime);
    const { sqs } = clients(runtime.aws);
    const outcomes = outcomesOf(300);
    const post = (some) =>
      pMap(inChunks(some, 50), (chunk) => request('POST', '/outcomes', { outcomes: chunk }));
    const enqueue = (some) =>
      pMap(inChunks(some, 50), async (chunk) => {
        const MessageBody = JSON.stringify({ type: 'outcomes', version: 1, game: 'test', outcomes: chunk });
        const QueueUrl = runtime.aws.outcomesQueue;
        return (await sqs.sendMessage({ QueueUrl, MessageBody, MessageGroupId: 'back-end' })).MessageId;
      });

    await request('PUT', '', {});
    await post(outcomes.slice(150));
    const firstIds = await enqueue(outcomes.slice(0, 150));
    await drain(request);
    const before = await expectStored(request, outcomes);

    skipped += 301_000;
    await post(outcomes);
    const laterIds = await enqueue(outcomes);
    expect(laterIds.filter((id) => firstIds.includes(id))).toEqual([]); // so the queue did not drop them
    await drain(request);
    expect(await expectStored(request, outcomes)).toEqual(before);
  },
);

test('the demo plays its game, and prints one address, whose links and curl line work', slow, async () => {
  const { output, kill } = launch(['--import', 'tsx', 'scripts/demo.ts'], { PORT: '0' });
  await expect.poll(() => output.stdout + output.stderr, slow).toContain('Still serving');
  expect(output.stdout).toMatch(/\d+% reached, 70% desired/);
  const rightBy = (method) => Number(RegExp(`${method} +(\\d+)%`).exec(output.stdout)[1]);
  expect(rightBy('levelmatch')).toBeGreaterThan(70);
  expect(rightBy('majority of 7')).toBeGreaterThan(rightBy('majority of 5'));
  const addresses = output.stdout.match(/http\S+/g);
  expect(addresses).toHaveLength(1);
  const pageAt = async (path) => (await fetch(new URL(path, addresses[0]))).text();
  const home = await pageAt('');
  const [, url, key, body] = /curl (\S+) -H 'Authorization: Bearer (\S+)'.* -d '(.*?)'/.exec(home);
  expect((await createRequest(url, key)('POST', '', JSON.parse(body))).levels).toHaveLength(1);
  const links = home.match(/(?<=href=")\/\w+|http[^"]+\/console/g);
  const titles = await Promise.all(links.map(async (link) => /<title>(.*?)[<:]/.exec(await pageAt(link))[1]));
  expect(new Set(titles)).toEqual(new Set(['levelmatch console', 'Lights Out', 'Seabed', 'Waves']));
  expect(await kill('SIGINT')).toEqual([0, null]);
});
