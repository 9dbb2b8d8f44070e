// A game's first hour through the real handlers, on a clock that the benchmark moves.
import { mock } from 'node:test';
import { deviation, greatest, mean, quantile, range, sum } from 'd3-array';
import { fitOf } from '../../lib/core/matching/fit.ts';
import type { MatchingSettings } from '../../lib/core/matching/settings.ts';
import { groupsApart, matchGroupOf } from '../../lib/core/matching/skill-groups.ts';
import { lineupOf, type Traits } from '../../lib/core/matching/traits.ts';
import { resolveSettings } from '../../lib/core/settings.ts';
import { pack } from '../../lib/service/platform/batching.ts';
import { createPopulation, type Population } from './population.ts';
import { createMatchService } from './service.ts';

const MEAN_STAY = 600;
const [RUSH, SECONDS] = [60, 3600];
/** Players online, and the runs that each figure is the mean of. */
const SIZES = [
  [5, 20],
  [50, 5],
  [500, 2],
] as const;
const { matching } = resolveSettings({});

interface Visit {
  player: string;
  traits: Traits;
  trueSkill: number;
  /** In seconds. */
  arrival: number;
  stay: number;
}

interface Round {
  id: string;
  capacity: number;
  level: string;
  mode: string;
  seats: (Visit & { until: number })[];
}

interface Matchmaker {
  ask(visit: Visit): Promise<void>;
  leave(round: Round, visits: readonly Visit[]): Promise<void>;
  /** Lets the queue run. */
  settle(): Promise<void>;
  seatOf(visit: Visit): Promise<{ round: Round; fit: number } | undefined>;
}

async function service(rule: MatchingSettings['rule'], rounds: readonly Round[]): Promise<Matchmaker> {
  const { call, drain } = await createMatchService({ matching: { rule } });
  const registrations = rounds.map(({ seats: _, ...round }) => ({ ...round, platform: 'pc' }));
  for (const some of pack(registrations, 500)) await call('POST', '/rounds', { rounds: some });
  return {
    ask: ({ player, traits }) => call('POST', '/tickets', { player, platform: 'pc', ...traits }),
    leave: ({ id }, visits) =>
      call('POST', '/rounds/leaves', { round: id, players: visits.map(({ player }) => player) }),
    settle: drain,
    async seatOf({ player }) {
      const ticket = await call<{ round: string | null; fit: { total: number } }>(
        'GET',
        `/tickets?player=${player}`,
      );
      const round = rounds.find(({ id }) => id === ticket.round);
      return round && { round, fit: ticket.fit.total };
    },
  };
}

const lineupIn = ({ seats }: Round): ReturnType<typeof lineupOf> =>
  lineupOf(seats.map(({ traits }) => traits));
const hasRoom = ({ seats, capacity }: Round): boolean => seats.length < capacity;

/** The most that filling can do: it sees every round, ignores skill and never waits. */
function fullestFirst(rounds: readonly Round[]): Matchmaker {
  const nothing = async (): Promise<void> => {};
  return {
    ask: nothing,
    leave: nothing,
    settle: nothing,
    async seatOf({ traits }) {
      const round = greatest(rounds.filter(hasRoom), ({ seats }) => seats.length);
      return round && { round, fit: fitOf(matching, [traits], { ...round, lineup: lineupIn(round) }).total };
    },
  };
}

/** `online` come in the first minute, and after that as many as keep about that number playing. */
function drawVisits(population: Population, online: number): Visit[] {
  const exponential = (average: number): number => -average * Math.log(1 - population.random());
  const times = range(online).map(() => RUSH * population.random());
  for (
    let time = RUSH + exponential(MEAN_STAY / online);
    time < SECONDS;
    time += exponential(MEAN_STAY / online)
  )
    times.push(time);
  return times
    .sort((a, b) => a - b)
    .map((arrival, index) => {
      const { trueSkill, ...traits } = population.player();
      return { player: `p${index}`, traits, trueSkill, arrival, stay: exponential(MEAN_STAY) };
    });
}

const isInGroupOf = ({ traits }: Visit, round: Round): boolean =>
  round.seats.length > 0 &&
  groupsApart(matchGroupOf(matching, lineupOf([traits])), matchGroupOf(matching, lineupIn(round))) === 0;

type Rule = MatchingSettings['rule'] | 'fullest first';

async function simulate(
  rule: Rule,
  online: number,
  capacity: number,
  seed: number,
): Promise<Record<string, number | undefined>> {
  mock.timers.enable({ apis: ['Date'] });
  const population = createPopulation(matching, seed);
  const rounds = range(Math.ceil((2 * online) / capacity) + 4).map(
    (id): Round => ({ id: `r${id}`, capacity, ...population.round(), seats: [] }),
  );
  const coming = drawVisits(population, online);
  const matchmaker = rule === 'fullest first' ? fullestFirst(rounds) : await service(rule, rounds);
  const waiting = new Set<Visit>();
  const placed: { fit: number; wait: number; hadChoice: boolean }[] = [];
  const spreads: number[] = [];
  let [seated, occupied, stranded] = [0, 0, 0];

  for (let now = 1; now <= SECONDS; now++) {
    mock.timers.tick(1000);
    for (const round of rounds) {
      const leaving = round.seats.filter(({ until }) => until <= now);
      round.seats = round.seats.filter(({ until }) => until > now);
      if (leaving.length > 0) await matchmaker.leave(round, leaving);
    }
    for (const visit of coming.splice(
      0,
      sum(coming, ({ arrival }) => Number(arrival < now)),
    )) {
      waiting.add(visit);
      await matchmaker.ask(visit);
    }
    await matchmaker.settle();
    const newcomers: [Visit, Round][] = [];
    for (const visit of waiting) {
      const seat = await matchmaker.seatOf(visit);
      if (!seat) continue;
      const hadChoice = rounds.filter((round) => hasRoom(round) && isInGroupOf(visit, round)).length > 1;
      placed.push({ fit: seat.fit, wait: now - visit.arrival, hadChoice });
      seat.round.seats.push({ ...visit, until: now + visit.stay });
      waiting.delete(visit);
      newcomers.push([visit, seat.round]);
    }
    const lone = rounds.filter(({ seats }) => seats.length === 1);
    stranded += sum(newcomers, ([visit, own]) =>
      Number(lone.includes(own) && lone.some((other) => other !== own && isInGroupOf(visit, other))),
    );
    seated += sum(rounds, ({ seats }) => seats.length);
    occupied += sum(rounds, ({ seats }) => Math.sign(seats.length));
    if (now % 60 === 0)
      spreads.push(
        ...rounds.flatMap(({ seats }) => deviation(seats, ({ trueSkill }) => Math.log(trueSkill)) ?? []),
      );
  }
  mock.timers.reset();
  return {
    'left alone': stranded,
    'players a round': seated / occupied,
    fit: mean(placed, ({ fit }) => fit),
    'had a choice': mean(placed, ({ hadChoice }) => Number(hadChoice)),
    'their fit': mean(placed, ({ fit, hadChoice }) => (hadChoice ? fit : undefined)),
    spread: mean(spreads),
    'wait (s)': mean(placed, ({ wait }) => wait),
    p95: quantile(placed, 0.95, ({ wait }) => wait),
  };
}

export async function compareRules(capacity: number): Promise<void> {
  for (const [online, runs] of SIZES) {
    console.log(`${online} online, in rounds of ${capacity}; the mean of ${runs} runs`);
    const rows: Record<string, object> = {};
    for (const rule of ['nested', 'skill', 'fullest first'] as const) {
      const results: Awaited<ReturnType<typeof simulate>>[] = [];
      for (const run of range(runs)) results.push(await simulate(rule, online, capacity, (run + 0.5) / 23));
      const average = (name: string): number => Number(mean(results, (result) => result[name])?.toFixed(3));
      rows[rule] = Object.fromEntries(Object.keys(results[0] ?? {}).map((name) => [name, average(name)]));
    }
    console.table(rows);
  }
}
