import assert from 'node:assert/strict';
import { randomUUID } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import pMap from 'p-map';
import { readPages } from '../../lib/analysis/pages.ts';
import type { Client } from '../../lib/client/index.ts';
import type { Runtime } from '../../lib/local/runtime.ts';
import { pack } from '../../lib/service/platform/batching.ts';
import { Population } from '../support/population.ts';
import { CLI, cpuMs, runNode } from '../support/process.ts';
import { createClient } from './built.ts';

export interface Feature {
  name: string;
  through: 'library' | 'HTTP' | 'queue' | 'client' | 'command';
  /** The small input. The large one is ten times this. */
  size: number;
  unit: string;
  /** Makes the input, and gives the work that is timed. */
  prepare(size: number, stage: Stage): Promise<() => unknown> | (() => unknown);
}

const REQUESTS_AT_ONCE = 8;

export function times<Result>(count: number, task: (index: number) => Promise<Result>): Promise<Result[]> {
  return pMap(Array.from({ length: count }), (_, index) => task(index), { concurrency: REQUESTS_AT_ONCE });
}

/** A feature that is one kind of exchange, made `size` times in a game with levels. */
export function requests(
  name: string,
  send: (stage: Stage, index: number) => Promise<unknown>,
  { unit = 'requests', settings = {} }: { unit?: string; settings?: object } = {},
): Feature {
  return {
    name,
    through: 'HTTP',
    size: 20,
    unit,
    async prepare(size, stage) {
      await stage.open(0, settings);
      return () => times(size, (index) => send(stage, index));
    },
  };
}

/** What one measurement has to itself: players, a folder, and a game in the running service. */
export class Stage {
  readonly game = randomUUID();
  readonly population = new Population(200);
  readonly runtime: Runtime;
  readonly folder: string;
  /** Called once the clock has stopped. */
  readonly cleanUps: (() => unknown)[] = [];
  #commandsMs = 0;

  constructor(runtime: Runtime, folder: string) {
    this.runtime = runtime;
    this.folder = folder;
  }

  async call<Reply>(method: string, route: string, body?: object): Promise<Reply> {
    const response = await fetch(`${this.runtime.url}/v1/games/${this.game}${route}`, {
      method,
      headers: { authorization: `Bearer ${this.runtime.adminKey}` },
      body: JSON.stringify(body),
    });
    const text = await response.text();
    assert(response.ok, `${method} ${route}: ${text}`);
    const reply = JSON.parse(text || '{}');
    assert.deepEqual(reply.rejected ?? [], []);
    return reply;
  }

  /** Posts a list in as many requests as it takes. */
  async postAll(route: string, field: string, items: readonly object[], perRequest = 100): Promise<void> {
    const batches = pack(items, perRequest);
    await times(batches.length, (index) => this.call('POST', route, { [field]: batches[index] }));
    await this.runtime.drained();
  }

  /** Creates the game with its levels, and rates that many outcomes. */
  async open(outcomes = 0, settings: object = {}): Promise<void> {
    await this.call('PUT', '', settings);
    await this.postAll(
      '/levels',
      'levels',
      this.population.levels.map((id) => ({ id })),
    );
    await this.postAll('/outcomes', 'outcomes', this.population.plays(outcomes));
  }

  /** A new guest's client. */
  async client(): Promise<Client> {
    const { key } = await this.call<{ key: string }>('POST', '/keys', { role: 'public' });
    const client = createClient({
      url: this.runtime.url,
      game: this.game,
      key,
      onError: assert.ifError,
      onRejected: (_, reason) => assert.fail(reason),
    });
    this.cleanUps.push(client.close);
    return client;
  }

  /** Fails unless the list is that long. */
  async readList(length: number, route: string, query?: Record<string, string>): Promise<void> {
    let read = 0;
    for await (const items of readPages((page) => this.call('GET', page), route, query)) read += items.length;
    assert.equal(read, length, route);
  }

  async file(name: string, content: string): Promise<string> {
    const path = join(this.folder, name);
    await writeFile(path, content);
    return path;
  }

  get out(): string {
    return join(this.folder, 'out');
  }

  /** The CPU time of this process, which holds the service, and of the commands that it has run. */
  get cpuMs(): number {
    return cpuMs() + this.#commandsMs;
  }

  async command(...args: (string | number)[]): Promise<void> {
    const { cpuSeconds } = await runNode([CLI, ...args.map(String)], {
      LEVELMATCH_KEY: this.runtime.adminKey,
    });
    this.#commandsMs += cpuSeconds * 1000;
  }

  /** A command that works on this game. */
  remoteCommand(...args: string[]): Promise<unknown> {
    return this.command(...args, '--url', this.runtime.url, '--game', this.game);
  }
}
