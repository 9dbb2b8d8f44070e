import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { type CallService, createServiceCaller } from '../operator/service-caller.ts';
import { count } from './reporter.ts';

export interface CheckOptions {
  url: string;
  key: string;
  /** Seconds. */
  timeout: number;
  json?: boolean;
}

interface StepResult {
  name: string;
  milliseconds: number;
  error?: string;
}

interface Status {
  deadLetters: number;
  budget?: {
    dollars: number;
    spent: number;
    games?: { game: string; guests: number; guestShare?: number }[];
  };
}

type Step = <Result>(name: string, work: () => Promise<Result>) => Promise<Result>;
type Tallies = { items: { id: string; wins: number }[] };

const POLL_MS = 250;
/** Not ASCII, and with what a URL gives meaning to, since the gateway must pass it on unchanged. */
const PLAYER = 'check é/?#%2F+,';
const LEVELS = [{ id: 'a' }, { id: 'b' }];

function expect(holds: boolean, otherwise: string): void {
  if (!holds) throw new Error(otherwise);
}

async function waitFor(seconds: number, otherwise: string, holds: () => Promise<boolean>): Promise<void> {
  const deadline = Date.now() + seconds * 1000;
  while (!(await holds())) {
    expect(Date.now() < deadline, `${otherwise} after ${seconds} s`);
    await sleep(POLL_MS);
  }
}

/** Touches every function, queue and permission that a play needs. */
async function play(step: Step, call: CallService, timeout: number): Promise<void> {
  const next = (outcomes: object[] = []): Promise<{ levels: { id: string }[]; confirmed: string[] }> =>
    call('POST', '/next', JSON.stringify({ player: PLAYER, outcomes }));

  await step('add levels', () => call('POST', '/levels', JSON.stringify({ levels: LEVELS })));
  await step('pick a level', () =>
    waitFor(timeout, 'no level was offered', async () => (await next()).levels.length > 0),
  );
  // Two together, since in a quiet game `rate-players` does the work of `rate-levels` for a lone one.
  const outcomes = LEVELS.map(({ id }) => ({ id, player: PLAYER, level: id, result: 'win' }));
  await step('send an outcome twice', async () => {
    const { accepted } = await call<{ accepted: number }>('POST', '/outcomes', JSON.stringify({ outcomes }));
    expect(accepted === outcomes.length, 'an outcome was rejected');
    await next(outcomes);
  });
  const winsIn = async (route: string): Promise<number> =>
    (await call<Tallies>('GET', route)).items.reduce((sum, { wins }) => sum + wins, 0);
  for (const [side, consumer] of [
    ['player', 'rate-players'],
    ['level', 'rate-levels'],
  ]) {
    await step(`rate the ${side}`, () =>
      waitFor(
        timeout,
        `${consumer} has not applied the outcomes`,
        async () => (await winsIn(`/${side}s`)) >= outcomes.length,
      ),
    );
  }
  await step('count it once', async () => {
    const log = await call<{ items: unknown[] }>(
      'GET',
      `/outcomes?${new URLSearchParams({ player: PLAYER })}`,
    );
    const counts = [log.items.length, await winsIn('/players'), await winsIn('/levels')];
    expect(
      counts.every((n) => n === outcomes.length),
      `of ${outcomes.length} outcomes, the log, player and levels count ${counts.join(', ')}`,
    );
    expect((await next(outcomes)).confirmed.length === outcomes.length, 'an outcome is not confirmed');
  });
}

function warningsOf({ deadLetters, budget }: Status): string[] {
  const warnings = [];
  if (deadLetters > 0) warnings.push(`The service holds ${count(deadLetters, 'dead letter')}.`);
  if (budget && budget.spent >= 0.8 * budget.dollars) {
    warnings.push(`$${budget.spent.toFixed(2)} of this month's $${budget.dollars} is spent.`);
  }
  for (const { game, guests, guestShare } of budget?.games ?? []) {
    if (guestShare !== undefined && guests >= 0.8 * guestShare)
      warnings.push(
        `The guests of ${game} have spent $${guests.toFixed(2)} of their $${guestShare.toFixed(2)}.`,
      );
  }
  return warnings;
}

export async function check({ url, key, timeout, json }: CheckOptions): Promise<void> {
  const game = `check-${randomBytes(8).toString('hex')}`;
  const callWith = (key: string): CallService => createServiceCaller({ url, key, game });
  const admin = callWith(key);
  const steps: StepResult[] = [];
  const warnings: string[] = [];

  const step: Step = async (name, work) => {
    const start = performance.now();
    const finish = (error?: string): void => {
      const milliseconds = Math.round(performance.now() - start);
      steps.push({ name, milliseconds, error });
      if (!json) console.log(`${error === undefined ? 'ok    ' : 'FAILED'} ${name} (${milliseconds} ms)`);
    };
    try {
      const result = await work();
      finish();
      return result;
    } catch (error) {
      finish((error as Error).message);
      throw error;
    }
  };

  async function inOwnGame(): Promise<void> {
    await step('create a game', () => admin('PUT', '', '{}'));
    try {
      const status = await step('read the status', () => admin<Status>('GET', '/status'));
      warnings.push(...warningsOf(status));
      const { dollars = Number.POSITIVE_INFINITY, spent = 0 } = status.budget ?? {};
      await step('have budget left', async () => expect(spent < dollars, "this month's budget is spent"));
      await step('refuse a wrong key', async () => {
        const refusal = await callWith('wrong')('GET', '').then(
          () => 'it was accepted',
          (error: Error) => error.message,
        );
        expect(refusal.includes('(401'), refusal);
      });
      const server = await step('create a key', () =>
        admin<{ key: string }>('POST', '/keys', '{"role":"server"}'),
      );
      await play(step, callWith(server.key), timeout);
    } finally {
      await step('delete the game', () => admin('DELETE', ''));
    }
  }

  // Each failure is in `steps`, and the first is the one to report.
  await inOwnGame().catch(() => {});
  const failed = steps.find(({ error }) => error !== undefined);
  if (json) console.log(JSON.stringify({ ok: !failed, steps, warnings }));
  else for (const line of failed ? warnings : [...warnings, `${url} works.`]) console.log(line);
  if (failed) throw new Error(`could not ${failed.name}: ${failed.error}`);
}
