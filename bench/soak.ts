// npm run build && npx tsx bench/soak.ts [OUTCOMES=200000] [KILLS=20]
// Sends outcomes, a tenth of them twice, to a throttled service that is killed again and again. The kills fall in
// the first half, so that the second shows memory over one long life. Exits 1 unless everything adds up.
import assert from 'node:assert/strict';
import { type ChildProcess, fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import pMap from 'p-map';
import { type Outcome, RESULTS } from '../lib/core/outcome.ts';
import { createRandom } from '../lib/core/random.ts';
import { RemoteGame } from '../lib/operator/remote-game.ts';
import { createServiceCaller } from '../lib/operator/service-caller.ts';
import { groupBy } from '../lib/service/platform/batching.ts';
import type { Reading } from './soak/server.ts';

const [total = 200_000, kills = 20] = process.argv.slice(2).map(Number);
const PLAYERS = Math.ceil(total / 100);
const LEVELS = 200;
const OUTCOMES_PER_REQUEST = 20;
/** A player's outcomes come in runs of this many. */
const RUN = 5;
const DUPLICATE_SHARE = 0.1;
/** Messages. Without a limit, memory would measure the backlog. */
const MAX_PENDING = 200;
const MEMORY_READINGS = 40;
const MAX_MEMORY_GROWTH = 1.15;
/** In a shorter run the heaps and caches are still filling. */
const OUTCOMES_TO_JUDGE_MEMORY = 100_000;

const random = createRandom(1);
const below = (limit: number): number => Math.floor(random() * limit);
const runs = Array.from({ length: Math.ceil(total / RUN) }, () => `p${below(PLAYERS)}`);
const outcomes: Outcome[] = Array.from({ length: total }, (_, index) => ({
  id: String(index),
  player: String(runs[Math.floor(index / RUN)]),
  // Cubed, so that a few levels are hot.
  level: `l${Math.floor(random() ** 3 * LEVELS)}`,
  result: RESULTS[below(RESULTS.length)] ?? 'win',
}));

class Server {
  throttled = 0;
  address = { url: 'http://127.0.0.1:0', key: '' };
  readonly #data: string;
  #child: ChildProcess | undefined;

  constructor(data: string) {
    this.#data = data;
  }

  async start(): Promise<void> {
    this.#child = fork(new URL('soak/server.ts', import.meta.url), [
      this.#data,
      new URL(this.address.url).port,
    ]);
    this.address = await this.#reply();
  }

  read(): Promise<Reading> {
    this.#child?.send('read');
    return this.#reply();
  }

  async kill(): Promise<void> {
    if (!this.#child?.connected) return;
    this.throttled += (await this.read()).throttled;
    this.#child.kill('SIGKILL');
    await once(this.#child, 'exit');
  }

  #reply<Reply>(): Promise<Reply> {
    return new Promise((resolve, reject) => {
      const died = (): void => reject(new Error('The server ended by itself'));
      this.#child?.once('exit', died).once('message', (reply) => {
        this.#child?.off('exit', died);
        resolve(reply as Reply);
      });
    });
  }
}

async function sendAll(
  game: RemoteGame,
  server: Server,
): Promise<{ duplicates: number; killed: number; memory: number[] }> {
  const report = { duplicates: 0, killed: 0, memory: [] as number[] };
  let accepted = 0;
  const starts = Array.from(
    { length: Math.ceil(total / OUTCOMES_PER_REQUEST) },
    (_, index) => index * OUTCOMES_PER_REQUEST,
  );
  const send = async (start: number): Promise<void> => {
    const fresh = outcomes.slice(start, start + OUTCOMES_PER_REQUEST);
    // Half of the duplicates are likely to be in flight still, and half are of any age.
    const again = fresh
      .filter(() => random() < DUPLICATE_SHARE)
      .map(() => outcomes[start - below(random() < 0.5 ? Math.min(start, 200) : start)]);
    while ((await game.get<{ pending: number }>('/status')).pending > MAX_PENDING) await sleep(100);
    const { rejected } = await game.post<{ rejected: unknown[] }>('/outcomes', {
      outcomes: [...fresh, ...again],
    });
    assert.deepEqual(rejected, []);
    report.duplicates += again.length;
    accepted += fresh.length;
  };
  const reach = async (share: number): Promise<void> => {
    while (accepted < share * total) await sleep(20, undefined, { ref: false });
  };
  const disturb = async (): Promise<void> => {
    while (report.killed < kills) {
      await reach(++report.killed / kills / 2);
      await server.kill();
      await server.start();
    }
    for (let reading = 1; reading <= MEMORY_READINGS; reading++) {
      await reach(0.5 + reading / MEMORY_READINGS / 2);
      report.memory.push((await server.read()).bytes);
    }
  };
  await Promise.all([pMap(starts, send, { concurrency: 4 }), disturb()]);
  return report;
}

function tallyOf(own: readonly Outcome[]): object {
  const count = (result: string): number => own.filter((outcome) => outcome.result === result).length;
  return { wins: count('win'), losses: count('loss'), skips: count('skip'), done: count('done') };
}

const oneTo = (length: number): number[] => Array.from({ length }, (_, index) => index + 1);

async function verify(game: RemoteGame): Promise<void> {
  const byPlayer = groupBy(outcomes, ({ player }) => player);
  const byLevel = groupBy(outcomes, ({ level }) => level);
  const positions = new Map([...byLevel.keys()].map((id) => [id, [] as number[]]));
  const players = await game.players();
  assert.equal(players.length, byPlayer.size, 'players');
  await game.readLogs(players, (log, { id }) => {
    const logged = log.map(({ record }) => record.outcome).sort((a, b) => Number(a.id) - Number(b.id));
    assert.deepEqual(logged, byPlayer.get(id));
    assert.deepEqual(
      log.map(({ record }) => record.sequence),
      oneTo(log.length),
    );
    for (const { record, position } of log) positions.get(record.outcome.level)?.push(position ?? 0);
  });
  for (const own of positions.values())
    assert.deepEqual(
      own.sort((a, b) => a - b),
      oneTo(own.length),
    );
  assert.equal((await game.levels()).length, byLevel.size, 'levels');
  for (const [route, expected] of [
    ['/players', byPlayer],
    ['/levels', byLevel],
  ] as const) {
    for (const [id, own] of expected) {
      const { wins, losses, skips, done } = await game.get<Record<string, number>>(`${route}?id=${id}`);
      assert.deepEqual({ id, wins, losses, skips, done }, { id, ...tallyOf(own) });
    }
  }
  assert.equal((await game.get<{ deadLetters: number }>('/status')).deadLetters, 0, 'dead letters');
}

const data = await mkdtemp(join(tmpdir(), 'levelmatch-soak-'));
const server = new Server(data);
try {
  const began = Date.now();
  await server.start();
  const call = createServiceCaller({ ...server.address, game: 'soak' });
  await call('PUT', '', '{}');
  const game = new RemoteGame(call);
  const { duplicates, killed, memory } = await sendAll(game, server);
  assert.ok(await game.waitForQueues(600), 'the queues did not drain');
  await verify(game);
  await server.kill();

  const quarters = [0, 1, 2, 3].map((quarter) => {
    const readings = memory.slice((quarter * MEMORY_READINGS) / 4, ((quarter + 1) * MEMORY_READINGS) / 4);
    return Math.round(readings.reduce((sum, bytes) => sum + bytes) / readings.length / 2 ** 20);
  });
  const seconds = Math.round((Date.now() - began) / 1000);
  console.log(
    `${total} outcomes, ${duplicates} duplicates, ${killed} kills, ${server.throttled} throttled calls, ${seconds} s`,
  );
  console.log('Players, levels and the log equal what was accepted.');
  console.log(`Mean memory in each quarter of the last life: ${quarters.join(', ')} MiB`);
  // The first quarter is the warm-up.
  if (total < OUTCOMES_TO_JUDGE_MEMORY) console.log('This run is too short to judge memory by.');
  else assert.ok(Number(quarters[3]) <= Number(quarters[1]) * MAX_MEMORY_GROWTH, 'memory is not flat');
} finally {
  await server.kill();
  await rm(data, { recursive: true, force: true });
}
