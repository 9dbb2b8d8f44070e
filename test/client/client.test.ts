import { readFileSync } from 'node:fs';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { afterEach, describe, expect, it, onTestFinished, vi } from 'vitest';
import { createClient } from '../../lib/client/index.ts';
import { newPublicGame } from '../support/guests.ts';
import { startIssuer } from '../support/issuer.ts';
import { useService } from '../support/service.ts';
import { memoryStorage } from '../support/web-storage.ts';

const service = useService();
const WIN = { level: 'a', result: 'win' };
const PATIENT = { timeout: 60_000 };

function refuse() {
  throw new Error('refused');
}

/** `open` is a page load: its clients share a storage unless they are given another. */
async function setUp(settings) {
  const setup = await newPublicGame(service, settings);
  const storage = memoryStorage();
  function open(options) {
    const { url } = service.runtime;
    const client = createClient({
      url,
      game: setup.game.name,
      key: setup.key,
      storage,
      onError() {},
      ...options,
    });
    onTestFinished(client.close);
    return client;
  }
  const logOf = async (client) => setup.logOf((await client.guest()).player);
  return { ...setup, storage, open, logOf };
}

it('gives each verdict once, with its level', PATIENT, async () => {
  const { game, open } = await setUp({ pools: { default: { showVerdict: true, menu: true } } });
  await game.post('/levels', { levels: [{ id: 'g', gold: 'sand' }] });
  const client = open();
  const { verdicts } = await client.next({ level: 'g', result: 'done', answer: 'rock' });
  expect(verdicts).toMatchObject([{ level: 'g', result: 'loss', gold: 'sand' }]);
  expect(await client.next()).not.toHaveProperty('verdicts');
});

it('is under 5 KB gzipped, with no dependency', async () => {
  const { outputFiles, metafile } = await build({
    entryPoints: ['lib/client/index.ts'],
    bundle: true,
    minify: true,
    format: 'esm',
    write: false,
    metafile: true,
  });
  expect(gzipSync(outputFiles[0].contents).length).toBeLessThan(5000);
  expect(
    Object.keys(metafile.inputs).filter(
      (path) => !/^lib\/(client\/|core\/waves\/|core\/arithmetic\.ts$)/.test(path),
    ),
  ).toEqual([]);
});

it('reports and gets the next level in one request, and resends until confirmed', async () => {
  const { game, open, logOf } = await setUp();
  const spy = vi.fn(fetch);
  const client = open({ fetch: spy });
  const { levels } = await client.next();
  spy.mockClear();
  const next = await client.next({ level: levels[0].id, result: 'win' });
  expect(next.player.rating).toBeGreaterThan(1500);
  expect(client.pending()).toBe(0);
  await game.drained();
  await client.next();
  await client.next();
  expect(spy.mock.calls.map(([, { body }]) => JSON.parse(body).outcomes.length)).toEqual([1, 1, 0]);
  expect(await logOf(client)).toHaveLength(1);
});

it('reads its outbox a few times in a burst of reports, and not once for each', async () => {
  const { open, storage } = await setUp();
  const [reads, onPending] = [vi.spyOn(storage, 'getItem'), vi.fn()];
  const client = open({ onPending, fetch: refuse });
  for (let count = 0; count < 300; count++) client.report(WIN);
  await Promise.resolve();
  expect(onPending).toHaveBeenLastCalledWith(300);
  expect(reads.mock.calls.length).toBeLessThan(5 * 300);
});

it.each(['next', 'flush'])(
  'keeps 250 outcomes through a reload, and %s sends them in order',
  async (method) => {
    const { open, logOf, storage } = await setUp();
    const offline = open({ fetch: refuse });
    const ids = Array.from({ length: 250 }, () => offline.report(WIN));
    offline.close();
    const reloaded = open();
    expect(reloaded.pending()).toBe(250);
    await reloaded[method]();
    expect(await logOf(reloaded)).toEqual(ids);
    await reloaded.next();
    expect(storage.length).toBe(2);
  },
);

it('sends what an earlier page left, unasked', async () => {
  const { open, logOf } = await setUp();
  const offline = open({ fetch: refuse });
  await expect(offline.next({ ...WIN, id: 'left' })).rejects.toMatchObject({ status: 0 });
  offline.close();
  const counts = [];
  const reloaded = open({ onPending: (count) => counts.push(count) });
  await vi.waitFor(() => expect(counts).toEqual([1, 0]), PATIENT);
  expect(await logOf(reloaded)).toEqual(['left']);
});

it("opens the first release's storage, with its guest, its outcome and its wave", async () => {
  const { game, door, open, logOf } = await setUp();
  const { player, recoveryCode } = await door.post('/guests', {});
  const saved = readFileSync('test/fixtures/client-storage-1.json', 'utf8')
    .replaceAll('http://service\\",\\"g', `${service.runtime.url}\\",\\"${game.name}`)
    .replace('PLAYER', player)
    .replace('CODE', recoveryCode);
  const storage = memoryStorage(Object.entries(JSON.parse(saved)));
  const offline = open({
    storage,
    fetch: () => new Response('', { status: 503, headers: { 'retry-after': '60' } }),
  });
  const { state } = await offline.startWaves();
  expect(state).toMatchObject({ waves: 1, difficulty: 'easy', traits: { accuracy: 0.32 } });
  offline.close();

  const client = open({ storage });
  await client.flush();
  expect(await logOf(client)).toEqual(['left']);
  expect(await game.all('/journal', { player, kind: 'wave' })).toMatchObject([
    { smoothed: { accuracy: expect.closeTo(0.32) } },
  ]);
});

it('rates an outcome once when the reply is lost', async () => {
  const { open, logOf } = await setUp();
  await open().guest();
  const lossy = vi.fn(fetch).mockImplementationOnce((...request) => fetch(...request).then(refuse));
  const client = open({ fetch: lossy });
  await client.next(WIN);
  expect(lossy).toHaveBeenCalledTimes(2);
  expect(await logOf(client)).toHaveLength(1);
});

it('makes two tabs one guest, and loses nothing of either', async () => {
  const { game, open, logOf } = await setUp();
  const tabs = [open(), open()];
  const play = async (tab, number) => {
    for (let turn = 0; turn < 5; turn++) await tab.next({ ...WIN, id: `${number}-${turn}` });
  };
  await Promise.all(tabs.map(play));
  expect(await logOf(tabs[0])).toHaveLength(10);
  expect(await game.all('/players')).toMatchObject([{ wins: 10 }]);
});

it.each([
  ['is full', () => ({ ...memoryStorage(), setItem: refuse })],
  ['is forbidden', () => new Proxy({}, { get: refuse })],
])('carries on, and says so once, when the storage %s', async (_, makeStorage) => {
  const { open, logOf } = await setUp();
  const onError = vi.fn();
  const client = open({ storage: makeStorage(), onError });
  const id = client.report(WIN);
  await client.next({ ...WIN, id: 'second' });
  expect(await logOf(client)).toEqual([id, 'second']);
  expect(client.pending()).toBe(0);
  expect(onError).toHaveBeenCalledOnce();
});

it('drops and reports what is rejected, and sends the rest', async () => {
  const { open, logOf } = await setUp();
  const reasons = {};
  const client = open({
    onRejected: ({ id }, reason) => Object.assign(reasons, { [id]: reason.split(':')[0] }),
  });
  client.report({ ...WIN, id: 'typo', result: 'won' });
  client.report({ ...WIN, id: 'unknown', level: 'z' });
  client.report({ ...WIN, id: 'huge', data: 'x'.repeat(2_000_000) });
  await client.next({ ...WIN, id: 'good' });
  expect(reasons).toEqual({ typo: 'result', unknown: 'level', huge: 'data' });
  expect(await logOf(client)).toEqual(['good']);
});

it('keeps what is over the daily cap', async () => {
  const { open, logOf } = await setUp({ guestOutcomesPerDay: 1 });
  const client = open();
  await client.next({ ...WIN, id: 'first' });
  await expect(client.next(WIN)).rejects.toMatchObject({ status: 429 });
  expect(client.pending()).toBe(1);
  expect(await logOf(client)).toEqual(['first']);
});

it.each(['next', 'flush'])('counts only what did not fit the daily cap, after %s', async (method) => {
  const { open, logOf } = await setUp({ guestOutcomesPerDay: 3 });
  const onPending = vi.fn();
  const client = open({ onPending });
  const ids = Array.from({ length: 5 }, () => client.report(WIN));
  await expect(client[method]()).rejects.toMatchObject({ status: 429 });
  expect(client.pending()).toBe(2);
  expect(onPending).toHaveBeenLastCalledWith(2);
  expect(await logOf(client)).toEqual(ids.slice(0, 3));
});

it('renews a token that is no longer good', async () => {
  const { game, open } = await setUp();
  const spy = vi.fn(fetch);
  const client = open({ fetch: spy });
  const guest = await client.guest();
  await game.post('/signing-keys', { revoke: true });
  // Other instances of the API may take the old token for two seconds more.
  await vi.waitFor(async () => {
    await client.next();
    expect(spy.mock.calls.some(([url]) => url.endsWith('/guests/tokens'))).toBe(true);
  }, PATIENT);
  expect(await client.guest()).toEqual(guest);
});

it('moves to another device by code or account, and leaves each outcome with whoever played it', async () => {
  const issuer = await startIssuer();
  const { game, open, logOf } = await setUp(issuer.settings);
  const first = open();
  const { player, recoveryCode } = await first.guest();
  await first.link(await issuer.idToken('account'));

  const second = open({ storage: memoryStorage() });
  const stranger = await second.guest();
  second.report({ ...WIN, id: 'before' });
  await expect(second.recover('wrong')).rejects.toMatchObject({ status: 404 });
  await second.recover(recoveryCode);
  await second.next({ ...WIN, id: 'after' });
  expect(await logOf(first)).toEqual(['after']);
  expect(await game.all('/outcomes', { player: stranger.player })).toMatchObject([{ id: 'before' }]);
  expect(await open({ storage: memoryStorage() }).signIn(await issuer.idToken('account'))).toMatchObject({
    player,
  });
});

it('acts for a named player with a server key', async () => {
  const { game, open, logOf } = await setUp();
  const client = open({ key: (await game.post('/keys', { role: 'server' })).key, player: 'p 1' });
  await client.next({ ...WIN, id: 'own' });
  expect(await logOf(client)).toEqual(['own']);
  expect(await game.all('/players')).toMatchObject([{ id: 'p 1' }]);
});

describe('against a scripted service', () => {
  const GUEST = { player: 'g', token: 't', recoveryCode: 'code' };
  afterEach(() => vi.useRealTimers());

  function scripted(answer, options) {
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'Date'], now: 0 });
    const times = [];
    const send = async (url) => {
      if (url.endsWith('/guests')) return Response.json(GUEST);
      times.push(Date.now());
      return answer(url);
    };
    const storage = memoryStorage();
    const client = createClient({
      url: '',
      game: 'g',
      key: 'k',
      storage,
      fetch: send,
      onError() {},
      ...options,
    });
    onTestFinished(client.close);
    return { client, times };
  }
  const accepted = () => Response.json({ rejected: [] });

  it.each([
    ['503', () => new Response('', { status: 503 })],
    ['429', () => new Response('', { status: 429 })],
    ['a captive portal', () => new Response('<html>')],
    ['no network', refuse],
  ])('backs off through a day of %s, then delivers', async (_, fail) => {
    const DAY = 86_400_000;
    const { client, times } = scripted(() => (Date.now() < DAY ? fail() : accepted()));
    client.report(WIN);
    await vi.advanceTimersByTimeAsync(600_000);
    expect(times.length).toBeGreaterThan(10);
    expect(times.filter((time) => time > 300_000).length).toBeLessThanOrEqual(33);
    expect(client.pending()).toBe(1);
    vi.setSystemTime(DAY);
    await vi.advanceTimersByTimeAsync(62_000);
    expect(client.pending()).toBe(0);
  });

  it('waits as long as Retry-After says', async () => {
    const { client, times } = scripted(
      () => new Response('', { status: 429, headers: { 'retry-after': '3600' } }),
    );
    client.report(WIN);
    await vi.advanceTimersByTimeAsync(1000);
    client.report(WIN);
    await client.guest();
    await vi.advanceTimersByTimeAsync(3_700_000);
    expect(times).toHaveLength(2);
    expect(times[1]).toBeGreaterThanOrEqual(3_600_000);
  });

  it('forgets an erased guest, and reports its outbox as rejected', async () => {
    const onRejected = vi.fn();
    const { client } = scripted(
      () => Response.json({ type: 'urn:levelmatch:erased', detail: 'player: erased' }, { status: 410 }),
      {
        onRejected,
      },
    );
    await expect(client.next(WIN)).rejects.toMatchObject({ status: 410 });
    expect(onRejected).toHaveBeenCalledExactlyOnceWith(expect.objectContaining(WIN), 'player: erased');
    expect(client.pending()).toBe(0);
  });

  it('takes a ban as final, and stays the same guest', async () => {
    const [onRejected, storage] = [vi.fn(), memoryStorage()];
    const { client, times } = scripted(
      () => Response.json({ type: 'urn:levelmatch:banned', detail: 'player: banned' }, { status: 403 }),
      { onRejected, storage },
    );
    const answering = client.answer({ answers: [] });
    client.report(WIN);
    await expect(answering).rejects.toMatchObject({ type: 'urn:levelmatch:banned' });
    await vi.advanceTimersByTimeAsync(600_000);
    expect(times).toHaveLength(1);
    expect(onRejected).toHaveBeenCalledExactlyOnceWith(expect.objectContaining(WIN), 'player: banned');
    expect(JSON.parse(storage.getItem(storage.key(0)))).toEqual(GUEST);
  });

  it('keeps its guest and outbox when renewal meets a 404 from something else', async () => {
    const { client, times } = scripted(
      (url) => new Response('', { status: url.endsWith('/tokens') ? 404 : 401 }),
    );
    await expect(client.next(WIN)).rejects.toMatchObject({ status: 404 });
    expect(times).toHaveLength(2);
    expect(client.pending()).toBe(1);
  });
});
