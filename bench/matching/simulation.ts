import { deviation, mean } from 'd3-array';
import { assignTickets, type Seeker } from '../../lib/core/matching/assign.ts';
import { fitOf } from '../../lib/core/matching/fit.ts';
import type { MatchingSettings } from '../../lib/core/matching/settings.ts';
import { groupsApart, matchGroupOf, reachAfter } from '../../lib/core/matching/skill-groups.ts';
import { lineupOf, type OpenRound } from '../../lib/core/matching/traits.ts';
import { resolveSettings } from '../../lib/core/settings.ts';
import { createPopulation, type Population } from './population.ts';

const CAPACITY = 16;
const LOAD = 0.85;
const MEAN_STAY = 600;
const [WARM_UP, SECONDS] = [1800, 3600];
const SEEDS = [0.11, 0.42];

type Player = ReturnType<Population['player']>;
type Ticket = Seeker & { player: Player; stay: number };
type Round = OpenRound & { seats: { player: Player; until: number }[] };
type Rule = (
  settings: MatchingSettings,
  tickets: Ticket[],
  rounds: Round[],
  now: number,
) => { ticket: Ticket; round: Round }[];

/** With no fit to go by, the same code takes the round in the group that is nearest in mean skill. */
const nearestSkill: Rule = (settings, tickets, rounds, now) =>
  assignTickets(
    settings,
    tickets.map((ticket) => ({ ...ticket, party: [{ skill: ticket.player.skill }] })),
    rounds,
    now,
  );

/** Any round with room, or with `inGroup` any that steps 1 and 2 leave. */
const lottery =
  (random: () => number, inGroup: boolean): Rule =>
  (settings, tickets, rounds, now) => {
    const free = new Map(rounds.map((round) => [round, round.capacity - round.seats.length]));
    return tickets.flatMap((ticket) => {
      const group = matchGroupOf(settings, lineupOf(ticket.party));
      const reach = inGroup ? reachAfter(settings, now - ticket.since) : Number.POSITIVE_INFINITY;
      const open = rounds.filter(
        (round) => free.get(round) && groupsApart(group, matchGroupOf(settings, round.lineup)) <= reach,
      );
      const round = open[Math.floor(random() * open.length)];
      if (round) free.set(round, (free.get(round) ?? 0) - 1);
      return round ? [{ ticket, round }] : [];
    });
  };

const RULES: Record<string, (random: () => number) => Rule> = {
  nested: () => assignTickets,
  'skill group': (random) => lottery(random, true),
  'nearest skill': () => nearestSkill,
  random: (random) => lottery(random, false),
};

function simulate(
  settings: MatchingSettings,
  rule: Rule,
  size: number,
  seed: number,
): Record<'fit' | 'spread' | 'wait', number> {
  const population = createPopulation(settings, seed);
  const rounds = Array.from(
    { length: size },
    (_, id): Round => ({
      id: `${id}`,
      capacity: CAPACITY,
      ...population.round(),
      lineup: lineupOf([]),
      seats: [],
    }),
  );
  const reseat = (round: Round, seats: Round['seats']): void => {
    if (seats.length !== round.seats.length)
      Object.assign(round, { seats, lineup: lineupOf(seats.map(({ player }) => player)) });
  };
  const exponential = (average: number): number => -average * Math.log(1 - population.random());
  const [fits, spreads, waits]: [number[], number[], number[]] = [[], [], []];
  let waiting: Ticket[] = [];
  let arrival = 0;
  // One batch a second.
  for (let now = 1; now <= SECONDS; now++) {
    for (; arrival < now; arrival += exponential(MEAN_STAY / (LOAD * size * CAPACITY))) {
      const player = population.player();
      waiting.push({ since: arrival * 1000, party: [player], player, stay: exponential(MEAN_STAY) });
    }
    for (const round of rounds)
      reseat(
        round,
        round.seats.filter(({ until }) => until > now),
      );
    const placements = rule(settings, waiting, rounds, now * 1000);
    for (const { ticket, round } of placements) {
      if (now > WARM_UP) {
        fits.push(fitOf(settings, [ticket.player], round).total);
        waits.push(now - ticket.since / 1000);
      }
      reseat(round, [...round.seats, { player: ticket.player, until: now + ticket.stay }]);
    }
    waiting = waiting.filter(({ player }) => !placements.some(({ ticket }) => ticket.player === player));
    if (now > WARM_UP && now % 60 === 0)
      spreads.push(
        ...rounds.flatMap(({ seats }) => deviation(seats, ({ player }) => Math.log(player.trueSkill)) ?? []),
      );
  }
  return { fit: mean(fits) ?? 0, spread: mean(spreads) ?? 0, wait: mean(waits) ?? 0 };
}

export function compareRules(): void {
  const { matching } = resolveSettings({});
  for (const size of [50, 200]) {
    console.log(
      `${size} rounds of ${CAPACITY}, ${LOAD * 100}% full; spread is the deviation of log true skill in a round`,
    );
    const rows = Object.entries(RULES).map(([name, rule]) => {
      const runs = SEEDS.map((seed) =>
        simulate(matching, rule(createPopulation(matching, seed / 2).random), size, seed),
      );
      const average = (measure: 'fit' | 'spread' | 'wait'): number =>
        Number(mean(runs, (run) => run[measure])?.toFixed(3));
      return [name, { fit: average('fit'), spread: average('spread'), 'wait (s)': average('wait') }];
    });
    console.table(Object.fromEntries(rows));
  }
}
