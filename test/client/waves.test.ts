import { randomLcg } from 'd3-random';
import { expect, it, onTestFinished, vi } from 'vitest';
import { createClient } from '../../lib/client/index.ts';
import { newPublicGame } from '../support/guests.ts';
import { useService } from '../support/service.ts';
import { memoryStorage } from '../support/web-storage.ts';

const service = useService();

const at = (skill) => ({ accuracy: skill, livesLost: 1 - skill, enemiesPerWave: skill, enemiesTotal: skill });

async function setUp(settings) {
  const { game, key } = await newPublicGame(service, settings);
  const storage = memoryStorage();
  const network = { calls: 0, errors: [], fetch };
  function open() {
    const client = createClient({
      url: service.runtime.url,
      game: game.name,
      key,
      storage,
      onError: (error) => network.errors.push(error.message),
      fetch(...request) {
        network.calls++;
        return network.fetch(...request);
      },
    });
    onTestFinished(client.close);
    return client;
  }
  async function journal(client, kind = 'wave') {
    const { player } = await client.guest();
    return (await game.all('/journal', { player, kind })).sort((a, b) => a.sequence - b.sequence);
  }
  return { game, open, network, journal };
}

const busy = async () => new Response('{}', { status: 503, headers: { 'retry-after': '60' } });

it.each([
  {},
  { waves: { rule: 'literal' } },
  { waves: { smooth: true } },
  { experiment: { name: 'e', arms: [{ name: 'a', settings: { adaptivity: { mode: 'fixed-first' } } }] } },
])('agrees with the service wave for wave, with no network between waves: %j', async (settings) => {
  const { open, network, journal } = await setUp(settings);
  const client = open();
  const waves = await client.startWaves({ declared: 'easy', segment: 'casual' });
  const [random, before] = [randomLcg(0.5), network.calls];
  const seen = Array.from({ length: 16 }, (_, wave) => {
    if (wave === 8) waves.playAgain();
    const { difficulty, variables, version, traits } = waves.finish({
      ...at(0.5 + random() / 2),
      accuracy: wave % 3 ? random() : null,
    });
    return { difficulty, variables, version, smoothed: traits };
  });
  expect(network.calls).toBe(before);
  expect(new Set(seen.map(({ difficulty }) => difficulty)).size).toBeGreaterThan(1);
  await client.flush();
  expect(await journal(client)).toMatchObject(seen);
  expect((await open().startWaves()).state).toEqual(waves.state);
});

it('starts from what it last knew when the service is away, and logs each wave once', async () => {
  const { open, network, journal } = await setUp();
  (await open().startWaves()).finish(at(1));
  // The wave arrives, and the reply is lost.
  network.fetch = (...request) => fetch(...request).then(busy);
  const offline = await open().startWaves();
  expect(offline.state.waves).toBe(1);
  for (const skill of [1, 1]) offline.finish(at(skill));
  expect(offline.state.difficulty).toBe('hard');

  network.fetch = fetch;
  const client = open();
  const [{ state }] = await Promise.all([client.startWaves(), open().flush()]);
  expect(state).toEqual(offline.state);
  expect(await journal(client)).toHaveLength(3);
});

it('also flushes a wave that ends during the flush', async () => {
  const { open, network, journal } = await setUp();
  const client = open();
  const waves = await client.startWaves();
  waves.finish(at(1));
  network.fetch = (...request) => {
    if (waves.state.waves === 1) waves.finish(at(0));
    return fetch(...request);
  };
  await client.flush();
  expect(await journal(client)).toHaveLength(2);
});

it('throws for a bad trait, and is not held up by refused answers', async () => {
  const { open, network, journal } = await setUp({ adaptivity: { segments: { casual: 'fixed' } } });
  const client = open();
  const waves = await client.startWaves({ segment: 'casual' });
  expect(() => waves.finish({ accuracy: 0 / 0 })).toThrow('traits.accuracy: must be from 0 to 1');
  waves.finish(at(1));
  await client.answer({ answers: [9] });
  await client.answer({ answers: Array(38).fill(5) });
  expect(network.errors).toEqual([expect.stringContaining('answers[0]: must be')]);
  expect(await journal(client, 'survey')).toMatchObject([{ version: 'fixed', segment: 'casual' }]);
  expect(await journal(client)).toHaveLength(1);
});

it("gives nobody else a guest's waves, after an erasure or a change of guest", async () => {
  const { game, open, journal } = await setUp();
  const client = open();
  const first = await client.guest();
  (await client.startWaves()).finish(at(1));
  await game.call('DELETE', `/players?id=${encodeURIComponent(first.player)}`);
  await expect(client.flush()).rejects.toMatchObject({ status: 410 });
  const waves = await client.startWaves();
  expect(waves.state.waves).toBe(0);

  const second = await client.guest();
  waves.finish(at(1));
  const { key } = await game.post('/keys', { role: 'public' });
  await client.recover((await game.withKey(key).post('/guests', {})).recoveryCode);
  expect(await game.all('/journal', { player: second.player, kind: 'wave' })).toHaveLength(1);
  expect(await journal(client)).toEqual([]);
});

it('keeps one difficulty for two tabs, which is the one in the log', async () => {
  const { open, journal } = await setUp();
  const clients = [open(), open()];
  const tabs = await Promise.all(clients.map((client) => client.startWaves()));
  const seen = Array.from({ length: 6 }, (_, wave) => tabs[wave % 2].finish(at(1)));
  expect(tabs[0].state).toEqual(tabs[1].state);
  await clients[0].flush();
  expect(await journal(clients[0])).toMatchObject(
    seen.map(({ waves, difficulty, traits }) => ({ sequence: waves, difficulty, smoothed: traits })),
  );
});

it('does not let a late reply undo a wave that another tab has played and sent', async () => {
  const { open, network } = await setUp();
  const first = open();
  const waves = await first.startWaves();
  network.fetch = async (...request) => {
    network.fetch = fetch;
    const reply = await fetch(...request);
    waves.finish(at(1));
    await first.flush();
    return reply;
  };
  expect((await open().startWaves()).state.waves).toBe(1);
  expect(waves.state.waves).toBe(1);
});

it("starts from the device while the service hangs, and takes up the service's word when it comes", async () => {
  const { game, open, network } = await setUp();
  await open().startWaves();
  await game.put({ waves: { learningRate: 0.5 } });
  let answer;
  const hanging = new Promise((resolve) => {
    answer = resolve;
  });
  network.fetch = (...request) => hanging.then(() => fetch(...request));
  vi.useFakeTimers({ toFake: ['setTimeout'] });
  onTestFinished(() => vi.useRealTimers());
  const [client, started] = [open(), vi.fn()];
  client.startWaves().then(started);
  await vi.advanceTimersByTimeAsync(2000);
  vi.useRealTimers();
  const [waves] = started.mock.lastCall;
  expect(waves.rules.waves.learningRate).toBe(0.2);
  answer();
  await client.flush();
  expect(waves.rules.waves.learningRate).toBe(0.5);
});

it('sends waves unasked when the browser comes online', async () => {
  const page = new EventTarget();
  vi.stubGlobal('addEventListener', page.addEventListener.bind(page));
  onTestFinished(() => vi.unstubAllGlobals());
  const { open, network, journal } = await setUp();
  const client = open();
  (await client.startWaves()).finish(at(1));
  network.fetch = busy;
  await expect(client.flush()).rejects.toMatchObject({ status: 503 });
  network.fetch = fetch;
  page.dispatchEvent(new Event('online'));
  await expect.poll(() => journal(client), { timeout: 30_000 }).toHaveLength(1);
});
