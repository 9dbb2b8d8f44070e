import { mean, range } from 'd3-array';
import { assignTickets } from '../../lib/core/matching/assign.ts';
import { lineupOf, type Traits } from '../../lib/core/matching/traits.ts';
import { resolveSettings } from '../../lib/core/settings.ts';
import { GameStore } from '../../lib/service/games/store/games.ts';
import { RoundStore } from '../../lib/service/matching/store.ts';
import type { AwsClients } from '../../lib/service/platform/aws.ts';
import { pack } from '../../lib/service/platform/batching.ts';
import { Table } from '../../lib/service/platform/table.ts';
import { createPopulation } from './population.ts';
import { createMatchService } from './service.ts';

const CAPACITY = 16;
const TICKETS = 1000;
const { matching } = resolveSettings({});
const population = createPopulation(matching, 0.5);

function player(): Traits {
  const { trueSkill: _, ...traits } = population.player();
  return traits;
}

async function cpuMs(work: () => unknown): Promise<number> {
  const start = process.cpuUsage();
  await work();
  const { user, system } = process.cpuUsage(start);
  return (user + system) / 1000;
}

/** The whole of `rate-players`' work for a ticket, the memory table's included. */
async function throughHandlers(size: number): Promise<object[]> {
  const { table, call, drain } = await createMatchService();
  const rounds = range(size).map((id) => ({
    id: `r${id}`,
    platform: 'pc',
    capacity: CAPACITY,
    ...population.round(),
  }));
  // Half full, written straight to the store since that is quicker than joining. Registering them posts them.
  const store = new Table(table as unknown as AwsClients['dynamodb'], 'table');
  const uid = String((await GameStore.of(store).get('bench'))?.uid);
  const regulars = range(1000).map(player);
  const anyRegular = (): Traits => regulars[Math.floor(population.random() * regulars.length)] ?? {};
  for (const round of rounds) {
    const { skill } = anyRegular();
    const seats = range(CAPACITY / 2).map((seat) => ({
      ...anyRegular(),
      skill,
      player: `${round.id}-${seat}`,
      ticket: '',
    }));
    await RoundStore.of(store).write(uid, { ...round, registeredAt: 0, writes: 0 }, seats);
  }
  for (const some of pack(rounds, 500)) await call('POST', '/rounds', { rounds: some });
  await drain();

  let players = 0;
  const rows = [];
  // The first warms the code up.
  for (const batch of [1, 1, 10]) {
    const spent = { cpu: 0, read: 0, write: 0, mostRead: 0 };
    const first = players;
    while (players < first + TICKETS) {
      for (const _ of range(batch))
        await call('POST', '/tickets', { player: `p${players++}`, platform: 'pc', ...player() });
      Object.assign(table.meter, { read: 0, write: 0 });
      spent.cpu += await cpuMs(drain);
      spent.read += table.meter.read;
      spent.write += table.meter.write;
      spent.mostRead = Math.max(spent.mostRead, table.meter.read / batch);
    }
    const fits = [];
    for (const id of range(first, players))
      fits.push((await call<{ fit?: { total: number } }>('GET', `/tickets?player=p${id}`)).fit?.total);
    const each = (total: number): number => Number((total / TICKETS).toFixed(2));
    rows.push({
      rounds: size,
      batch,
      placed: fits.filter((fit) => fit !== undefined).length,
      fit: Number(mean(fits)?.toFixed(2)),
      'CPU ms': each(spent.cpu),
      'read units': each(spent.read),
      most: spent.mostRead,
      'write units': each(spent.write),
    });
  }
  return rows.slice(1);
}

/** The three steps alone, among the most rounds that a search reads for one player. */
async function choosingMs(): Promise<number> {
  const alike = (): Traits => ({ ...player(), skill: 0.015 });
  const rounds = range(24).map((id) => ({
    id: `${id}`,
    capacity: 64,
    ...population.round(),
    lineup: lineupOf(range(63).map(alike)),
  }));
  const tickets = range(5 * TICKETS).map(() => ({ since: 0, party: [alike()] }));
  return (
    (await cpuMs(() => tickets.map((ticket) => assignTickets(matching, [ticket], rounds, 0)))) /
    tickets.length
  );
}

export async function measurePlacing(size: number): Promise<void> {
  console.log(`Each of ${TICKETS} tickets, through rate-players`);
  console.table([...(await throughHandlers(Math.ceil(size / 10))), ...(await throughHandlers(size))]);
  console.log(`Choosing among 24 rounds of 63 players: ${(await choosingMs()).toFixed(3)} ms of CPU`);
}
