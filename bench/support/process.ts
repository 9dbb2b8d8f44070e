import { type ChildProcess, spawn } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Readable } from 'node:stream';
import { text } from 'node:stream/consumers';

export const DIST = join(import.meta.dirname, '..', '..', 'dist');
export const CLI = join(DIST, 'bin', 'levelmatch.js');

export interface Finished {
  seconds: number;
  cpuSeconds: number;
  megabytes: number;
  stdout: string;
}

const REPORT_USAGE = `data:text/javascript,import { writeSync } from 'node:fs';
  process.on('exit', () => writeSync(3, JSON.stringify(process.resourceUsage())));`;

/** Runs Node to its end, and throws unless that is a success. */
export async function runNode(args: readonly string[], env: Record<string, string> = {}): Promise<Finished> {
  const start = performance.now();
  const child = spawn(process.execPath, ['--import', REPORT_USAGE, ...args], {
    env: { ...process.env, ...env },
    stdio: ['ignore', 'pipe', 'pipe', 'pipe'],
  });
  const outputs = Promise.all(child.stdio.slice(1).map((stream) => text(stream as Readable)));
  const [code] = await once(child, 'close');
  const seconds = (performance.now() - start) / 1000;
  const [stdout = '', stderr, usage = ''] = await outputs;
  if (code !== 0) throw new Error(`node ${args.join(' ')} failed: ${stderr}`);
  const { userCPUTime, systemCPUTime, maxRSS } = JSON.parse(usage) as NodeJS.ResourceUsage;
  return { seconds, cpuSeconds: (userCPUTime + systemCPUTime) / 1e6, megabytes: maxRSS / 1024, stdout };
}

export interface Served {
  url: string;
  adminKey: string;
  readySeconds: number;
}

async function stop(child: ChildProcess): Promise<void> {
  if (child.kill()) await once(child, 'exit');
}

/** Runs `levelmatch serve` on a new data folder for as long as `work` takes. */
export function withServer<Result>(work: (served: Served) => Promise<Result>): Promise<Result> {
  return inFolder(async (data) => {
    const start = performance.now();
    const child = spawn(process.execPath, [CLI, 'serve', '--json', '--port', '0', '--data', data], {
      stdio: ['ignore', 'pipe', 'inherit'],
    });
    try {
      for await (const line of createInterface(child.stdout)) {
        return await work({ ...JSON.parse(line), readySeconds: (performance.now() - start) / 1000 });
      }
      throw new Error('`serve` ended before it was ready');
    } finally {
      await stop(child);
    }
  });
}

export async function inFolder<Result>(work: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = await mkdtemp(join(tmpdir(), 'levelmatch-bench-'));
  try {
    return await work(folder);
  } finally {
    await rm(folder, { recursive: true, force: true });
  }
}

/** Gives each task's results. The tasks take turns, so that a change in the machine's load falls on all alike. */
export async function takeTurns<Result>(
  rounds: number,
  tasks: (() => Promise<Result>)[],
): Promise<Result[][]> {
  const results = tasks.map((): Result[] => []);
  for (let round = 0; round < rounds; round++)
    for (const [index, task] of tasks.entries()) results[index]?.push(await task());
  return results;
}

/** The CPU time of this process so far, with all its threads. */
export function cpuMs(): number {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
}
