import fc from 'fast-check';
import { expect, it } from 'vitest';
import { assignTickets } from '../../../lib/core/matching/assign.ts';
import { fitOf } from '../../../lib/core/matching/fit.ts';
import { matchGroupOf } from '../../../lib/core/matching/skill-groups.ts';
import { lineupOf } from '../../../lib/core/matching/traits.ts';
import { resolveSettings } from '../../../lib/core/settings.ts';

const settingsWith = (matching) => resolveSettings({ matching }).matching;
const settings = settingsWith({
  skillRatio: 2,
  weights: { age: 1, country: 2, level: 4, mode: 8, role: 16, vehicle: 32 },
});
const roundOf = (id, capacity, players = [], more = {}) => ({
  id,
  capacity,
  lineup: lineupOf(players),
  ...more,
});
const solo = (traits, since = 0) => ({ since, party: [traits] });
const roundsGiven = (...given) => assignTickets(...given).map(({ round }) => round.id);

const label = fc.constantFrom(undefined, 'x', '__proto__');
const player = fc.record({
  age: fc.constantFrom(undefined, 20, 40),
  country: label,
  level: label,
  mode: label,
  role: label,
  vehicle: label,
});
const batch = (maxParty) =>
  fc
    .tuple(
      fc.array(fc.array(player, { minLength: 1, maxLength: maxParty }), { maxLength: 12 }),
      fc.array(fc.tuple(fc.array(player, { maxLength: 3 }), fc.nat(4), label, label), { maxLength: 5 }),
    )
    .map(([parties, rounds]) => ({
      tickets: parties.map((party, since) => ({ since, party })),
      rounds: rounds.map(([seated, free, level, mode], id) =>
        roundOf(`${id}`, seated.length + free, seated, { level, mode }),
      ),
    }));

it('weighs the six terms, and averages them over a party', () => {
  const seated = [
    { age: 20, country: 'DE', role: 'medic' },
    { age: 30, country: 'DE', vehicle: 'tank' },
    { country: 'FR' },
  ];
  const round = roundOf('r', 4, seated, { level: 'docks', mode: 'flag' });
  const suited = { age: 30, country: 'DE', level: 'docks', mode: 'flag', role: 'scout', vehicle: 'jet' };
  const unsuited = { age: 31, country: 'FR', level: 'mall', mode: 'duel', role: 'medic', vehicle: 'tank' };
  const totalOf = (...party) => fitOf(settings, party, round).total;
  expect([totalOf(suited), totalOf(unsuited), totalOf({}), totalOf(suited, unsuited)]).toEqual([
    1, 0, 0, 0.5,
  ]);
  expect(totalOf({ ...unsuited, mode: 'flag', age: 25 })).toBeCloseTo(9 / 63, 8);
});

it('widens by one group for each wait', () => {
  expect([0, 0.0009, 0.0011, 0.0021].map((skill) => matchGroupOf(settings, lineupOf([{ skill }])))).toEqual([
    0, 0, 1, 2,
  ]);
  const rounds = [roundOf('two up', 2, [{ skill: 0.012 }])];
  expect([9999, 10_000].map((now) => roundsGiven(settings, [solo({ skill: 0.003 })], rounds, now))).toEqual([
    [],
    ['two up'],
  ]);
});

it('does not put two groups in one empty round', () => {
  const tickets = [0.003, 0.3, 0.003].map((skill) => solo({ skill }));
  const placed = assignTickets(settings, tickets, [roundOf('a', 4), roundOf('b', 4)], 0);
  expect(placed.map(({ round }) => round.id)).toEqual(['a', 'b', 'a']);
});

it('can go by play style in place of skill', () => {
  const rounds = [
    roundOf('rush', 4, [{ style: 'rush', skill: 1 }]),
    roundOf('camp', 4, [{ style: 'camp', skill: 0.01 }]),
  ];
  const tickets = [solo({ style: 'rush', skill: 0.01 })];
  expect(roundsGiven(settingsWith({ groupBy: 'style' }), tickets, rounds, 0)).toEqual(['rush']);
  expect(roundsGiven(settings, tickets, rounds, 0)).toEqual(['camp']);
});

it('leaves no blocking pair and overfills no round, with parties too', () => {
  fc.assert(
    fc.property(batch(3), ({ tickets, rounds }) => {
      const placed = assignTickets(settings, tickets, rounds, 0);
      expect(new Set(placed.map(({ ticket }) => ticket)).size).toBe(placed.length);
      for (const round of rounds) {
        const roomBeside = (least) =>
          placed
            .filter((other) => other.round === round && other.fit.total >= least)
            .reduce((room, other) => room - other.ticket.party.length, round.capacity - round.lineup.size);
        expect(roomBeside(0)).toBeGreaterThanOrEqual(0);
        for (const ticket of tickets) {
          const { total } = fitOf(settings, ticket.party, round);
          const has = placed.find((own) => own.ticket === ticket)?.fit.total ?? -1;
          if (total > has) expect(roomBeside(total)).toBeLessThan(ticket.party.length);
        }
      }
    }),
    { seed: 1, numRuns: 300 },
  );
});

it("agrees with Gale and Shapley's own procedure", () => {
  fc.assert(
    fc.property(batch(1), ({ tickets, rounds }) => {
      const fit = (ticket, round) => fitOf(settings, ticket.party, round).total;
      const free = (round) => round.capacity - round.lineup.size;
      const byTies = rounds.toSorted((a, b) => !a.lineup.size - !b.lineup.size || free(a) - free(b));
      const lists = new Map(
        tickets.map((ticket) => [ticket, byTies.toSorted((a, b) => fit(ticket, b) - fit(ticket, a))]),
      );
      const held = new Map(rounds.map((round) => [round, []]));
      for (const unplaced = [...tickets]; unplaced.length > 0; ) {
        const ticket = unplaced.pop();
        const round = lists.get(ticket).shift();
        if (!round) continue;
        const suitors = held.get(round);
        suitors.push(ticket);
        suitors.sort((a, b) => fit(b, round) - fit(a, round) || a.since - b.since);
        unplaced.push(...suitors.splice(free(round)));
      }
      const expected = [...held].flatMap(([round, own]) => own.map(({ since }) => `${since} ${round.id}`));
      const placed = assignTickets(settings, tickets, rounds, 0).map(
        ({ ticket, round }) => `${ticket.since} ${round.id}`,
      );
      expect(placed.sort()).toEqual(expected.sort());
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('keeps a weight of 0, and refuses all of them 0', () => {
  expect(settingsWith({ weights: { age: 0, mode: 1 } }).weights.age).toBe(0);
  expect(() => settingsWith({ weights: {} })).toThrow('matching.weights: must not all be 0');
});
