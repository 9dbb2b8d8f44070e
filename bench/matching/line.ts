import { range } from 'd3-array';
import { resolveSettings } from '../../lib/core/settings.ts';
import { createPopulation } from './population.ts';
import { createMatchService } from './service.ts';

const REPEATS = 5;
const CAPACITY = 16;

/** What each kind of pass reads while this many wait for a full round. */
async function readsBehind(waiting: number): Promise<object> {
  // Long enough that nobody expires, and so quick to widen that all could take the seat that comes free.
  const { table, call, drain } = await createMatchService({
    matching: { ticketSeconds: 3600, widenSeconds: 0.001 },
  });
  const population = createPopulation(resolveSettings({}).matching, 0.5);
  let players = 0;
  const ask = (more: object): Promise<unknown> => {
    const { trueSkill: _, ...traits } = population.player();
    return call('POST', '/tickets', { ...traits, player: `p${players++}`, platform: 'pc', ...more });
  };
  const open = (id: string, mode: string): Promise<unknown> =>
    call('POST', '/rounds', { rounds: [{ id, platform: 'pc', capacity: CAPACITY, mode }] });
  const busy = { mode: 'busy', require: ['mode'] };
  await open('full', 'busy');
  for (const _ of range(CAPACITY + waiting)) await ask(busy);
  await drain();

  const readsOf = async (act: () => Promise<unknown>, undo?: () => Promise<unknown>): Promise<number> => {
    let total = 0;
    for (const _ of range(REPEATS)) {
      await act();
      table.meter.read = 0;
      await drain();
      total += table.meter.read;
      await undo?.();
      await drain();
    }
    return total / REPEATS;
  };
  const turnedAway = await readsOf(
    () => ask(busy),
    () => call('DELETE', `/tickets?player=p${players - 1}`),
  );
  const freed = await readsOf(
    async () => {
      const { players: seated } = await call<{ players: string[] }>('GET', '/rounds?id=full');
      await call('POST', '/rounds/leaves', { round: 'full', players: seated.slice(0, 1) });
    },
    () => ask(busy),
  );
  await open('quiet', 'quiet');
  await drain();
  const placed = await readsOf(() => ask({ mode: 'quiet' }));
  const heartbeat = await readsOf(() => open('quiet', 'quiet'));
  const { proposals } = await call<{ proposals: { seats: number }[] }>(
    'GET',
    '/rounds/proposals?platform=pc',
  );
  const proposed = proposals.reduce((sum, { seats }) => sum + seats, 0);
  return {
    waiting,
    proposed,
    'ticket turned away': turnedAway,
    'ticket placed': placed,
    'seat refilled': freed,
    heartbeat,
  };
}

/** The dearest case: a round with a free seat that nobody in the line can take, since they all wait in pairs. */
async function readsPast(waiting: number): Promise<number> {
  const { table, call, drain } = await createMatchService({ matching: { ticketSeconds: 3600 } });
  for (const pair of range(waiting))
    await call('POST', '/tickets', { player: `a${pair}`, platform: 'pc', party: [`b${pair}`] });
  await drain();
  await call('POST', '/rounds', { rounds: [{ id: 'small', platform: 'pc', capacity: 1 }] });
  table.meter.read = 0;
  await drain();
  return table.meter.read;
}

export async function measureLine(): Promise<void> {
  console.log('Read units of a pass');
  console.table([await readsBehind(10), await readsBehind(10_000)]);
  console.log(
    `A seat that none of 10 can take: ${await readsPast(10)}; none of 1,000: ${await readsPast(1000)}`,
  );
}
