import fc from 'fast-check';
import { expect, it } from 'vitest';
import { assignTickets } from '../../../lib/core/matching/assign.ts';
import { fitOf } from '../../../lib/core/matching/fit.ts';
import { joinLineups, lineupOf } from '../../../lib/core/matching/traits.ts';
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
/** Where deferred acceptance is defined: no fit depends on who else is placed, and no round has yet to be opened. */
const fixedFits = settingsWith({ weights: { level: 1, mode: 2 } });
const batch = (maxParty, minSeated = 1) =>
  fc
    .tuple(
      fc.array(fc.array(player, { minLength: 1, maxLength: maxParty }), { maxLength: 12 }),
      fc.array(fc.tuple(fc.array(player, { minLength: minSeated, maxLength: 3 }), fc.nat(4), label, label), {
        maxLength: 5,
      }),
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
  const rounds = [roundOf('two up', 2, [{ skill: 0.013 }])];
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
  const settings = fixedFits;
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
  const settings = fixedFits;
  fc.assert(
    fc.property(batch(1), (given) => {
      // The procedure needs fixed lists. Ties go by skill, which a batch cannot move in rosters this large.
      const tickets = given.tickets.map(({ since, party }) => solo({ ...party[0], skill: 0.01 }, since));
      const rounds = given.rounds.map(({ id, capacity, lineup, level, mode }) =>
        roundOf(id, 200 + capacity - lineup.size, Array(200).fill({ skill: 0.01 + id / 1000 }), {
          level,
          mode,
        }),
      );
      const fit = (ticket, round) => fitOf(settings, ticket.party, round).total;
      const free = (round) => round.capacity - round.lineup.size;
      const lists = new Map(
        tickets.map((ticket) => [ticket, rounds.toSorted((a, b) => fit(ticket, b) - fit(ticket, a))]),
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

const empties = (count, capacity, more) =>
  Array.from({ length: count }, (_, id) => roundOf(`${id}`, capacity, [], more));
const rostersGiven = (...given) => {
  const placed = assignTickets(...given);
  return [...new Set(placed.map(({ round }) => round))].map((round) =>
    placed.filter((own) => own.round === round).flatMap(({ ticket }) => ticket.party),
  );
};

it('puts identical players in one round, though an empty one needs their role more', () => {
  const tickets = [0, 1, 2, 3].map((since) => solo({ role: 'tank', skill: 0.01 }, since));
  expect(roundsGiven(settings, tickets, empties(4, 4), 0)).toEqual(['0', '0', '0', '0']);
  expect(
    roundsGiven(settings, [tickets[0]], [...empties(1, 4), roundOf('r', 4, tickets[1].party)], 0),
  ).toEqual(['r']);
});

it('never parts two players of nearly equal skill', () => {
  for (let skill = 0.0001; skill < 1; skill *= 1.03) {
    const rounds = [...empties(1, 2), roundOf('r', 2, [{ skill }])];
    expect(roundsGiven(settingsWith({}), [solo({ skill: skill * 1.05 })], rounds, 0)).toEqual(['r']);
  }
});

it('waits to share a round that widening will reach, unless a crowd can open another', () => {
  const rounds = [...empties(1, 8), roundOf('r', 8, [{ skill: 0.01 }])];
  const strong = (count) => Array.from({ length: count }, () => solo({ skill: 0.05 }));
  expect([0, 10_000].map((now) => roundsGiven(settings, strong(3), rounds, now))).toEqual([
    [],
    ['r', 'r', 'r'],
  ]);
  expect(roundsGiven(settings, strong(4), rounds, 0)).toEqual(['0', '0', '0', '0']);
  expect(roundsGiven({ ...settings, shareSeconds: 0 }, strong(1), rounds, 0)).toEqual(['0']);
});

it.each([
  ['role', ['tank', 'healer', 'scout', 'sniper'], 4],
  ['country', ['DE', 'FR', 'BR', 'JP'], 1],
  ['age', [15, 30, 45, 60], 1],
])('fits a batch among itself by %s', (trait, values, kindsInEach) => {
  for (const valueAt of [(n) => values[n % 4], (n) => values[n >> 2]]) {
    const tickets = Array.from({ length: 16 }, (_, n) => solo({ [trait]: valueAt(n) }, n));
    const rosters = rostersGiven(settingsWith({}), tickets, empties(4, 4), 0);
    expect(rosters.map((roster) => new Set(roster.map((own) => own[trait])).size)).toEqual(
      Array(4).fill(kindsInEach),
    );
  }
});

it('says that a role was needed only for those who came while it was', () => {
  const placed = assignTickets(
    settings,
    [0, 1, 2].map((n) => solo({ role: 'tank' }, n)),
    empties(1, 4),
    0,
  );
  expect(placed.map(({ fit }) => fit.role)).toEqual([1, 0, 0]);
});

it('opens a round only at its least size, and refills a short one before a better fit', () => {
  const tickets = [0, 1, 2].map((since) => solo({ mode: 'flag' }, since));
  const rounds = empties(2, 4, { minSize: 3 });
  expect([2, 3].map((count) => roundsGiven(settings, tickets.slice(0, count), rounds, 0))).toEqual([
    [],
    ['0', '0', '0'],
  ]);
  const occupied = [roundOf('fits', 4, [{}], { mode: 'flag' }), roundOf('short', 4, [{}], { minSize: 2 })];
  expect(roundsGiven(settings, tickets.slice(0, 2), occupied, 0)).toEqual(['short', 'fits']);
});

it('opens the round that lets two play together over the one that the first prefers', () => {
  const rounds = ['flag', 'duel'].map((mode) => roundOf(mode, 2, [], { mode }));
  const tickets = [solo({ mode: 'flag' }), { ...solo({ mode: 'duel' }, 1), required: { mode: 'duel' } }];
  expect(roundsGiven(settings, tickets, rounds, 0)).toEqual(['duel', 'duel']);
});

it('has baselines that leave out step 3, and step 2 as well', () => {
  const rounds = [
    roundOf('fits', 9, [{ skill: 0.015 }], { mode: 'flag' }),
    roundOf('nearest', 9, [{ skill: 0.01 }]),
    roundOf('far', 9, [{ skill: 5 }]),
  ];
  const chosen = (rule) =>
    Array.from(
      { length: 300 },
      (_, n) => roundsGiven({ ...settings, rule }, [solo({ skill: 0.01, mode: 'flag' }, n)], rounds, n)[0],
    );
  expect([...new Set(chosen('nested')), ...new Set(chosen('skill'))]).toEqual(['fits', 'nearest']);
  for (const { id } of rounds)
    expect(chosen('random').filter((round) => round === id).length).toBeGreaterThan(75);
});

it('keeps every condition, and opens no round for someone whom an open one could take', () => {
  const conditions = fc.array(fc.tuple(label, fc.constantFrom('0', '9')), { minLength: 12, maxLength: 12 });
  fc.assert(
    fc.property(batch(2, 0), conditions, fc.integer({ min: 1, max: 3 }), (given, asked, minSize) => {
      const rounds = given.rounds.map((round) => ({ ...round, minSize }));
      const tickets = given.tickets.map((ticket, n) => ({
        ...ticket,
        required: { mode: asked[n][0] },
        avoid: [asked[n][1]],
      }));
      const placed = assignTickets(settings, tickets, rounds, 0);
      const sizeOf = (round) =>
        placed.reduce(
          (size, own) => size + (own.round === round ? own.ticket.party.length : 0),
          round.lineup.size,
        );
      const allows = (round, { required, avoid }) =>
        (required.mode ?? round.mode) === round.mode && avoid[0] !== round.id;
      const hasRoom = (round, ticket) =>
        allows(round, ticket) && sizeOf(round) + ticket.party.length <= round.capacity;
      for (const { round, ticket } of placed) {
        expect([allows(round, ticket), sizeOf(round) <= round.capacity]).toEqual([true, true]);
        if (round.lineup.size > 0) continue;
        expect(sizeOf(round)).toBeGreaterThanOrEqual(minSize);
        expect(rounds.filter((other) => other.lineup.size > 0 && hasRoom(other, ticket))).toEqual([]);
      }
      for (const ticket of tickets.filter((own) => !placed.some((made) => made.ticket === own)))
        expect(
          rounds.filter((round) => hasRoom(round, ticket) && (sizeOf(round) > 0 || minSize === 1)),
        ).toEqual([]);
    }),
    { seed: 1, numRuns: 300 },
  );
});

it('adds a party to a lineup as if it were summed up afresh', () => {
  const summary = ({ size, age, roles }) => [size, age?.toFixed(9), roles.toSorted()];
  fc.assert(
    fc.property(fc.array(player), fc.array(player), (roster, party) => {
      expect(summary(joinLineups(lineupOf(roster), lineupOf(party)))).toEqual(
        summary(lineupOf([...roster, ...party])),
      );
    }),
    { seed: 1 },
  );
});
