import { afterEach, expect, it, vi } from 'vitest';
import { Lobby } from '../../../lib/service/matching/lobby.ts';
import { RoundStore } from '../../../lib/service/matching/store.ts';
import { World } from './world.ts';

vi.mock('node:timers/promises', async (original) => ({ ...(await original()), setTimeout: async () => {} }));

// Ids decide the order of keys, so the seed must fix them too.
const ids = vi.hoisted(() => ({ made: 0 }));
vi.mock('node:crypto', async (original) => ({
  ...(await original()),
  randomBytes: (size) => Buffer.from(String(ids.made++).padStart(size, '0')),
}));

const SCHEDULES = Number(process.env.LEVELMATCH_SCHEDULES ?? 12);
const DEFAULT_AVOID_SECONDS = 60;
const PLAYERS = ['ann', 'bo', 'cy', 'di', 'ed', 'forgotten'];
const ROUNDS = [
  { id: 'a', platform: 'pc', capacity: 1 },
  { id: 'b', platform: 'pc', capacity: 2, confirmSeconds: 1 },
  { id: 'c', platform: 'pc', capacity: 2 },
  { id: 'd', platform: 'ps', capacity: 2, minSize: 2 },
];

afterEach(() => {
  vi.restoreAllMocks();
  vi.useRealTimers();
});

async function insist(world, method, route, body) {
  vi.setSystemTime(Date.now() + 1);
  const reply = await world.request(method, route, body);
  if (!reply || reply.status === 503) return insist(world, method, route, body);
  expect(reply.status, JSON.stringify(reply.body)).not.toBe(400);
  return reply.body;
}

const rostersOf = ({ table }) =>
  table.ofType('round').map(({ state, seats }) => ({
    ...JSON.parse(state.S),
    players: JSON.parse(seats.S).map(({ player }) => player),
  }));

/** A game with rounds, whose rosters are checked after every single write. */
async function createWorld(seed, rounds = ROUNDS) {
  ids.made = 0;
  vi.useFakeTimers({ toFake: ['Date'], now: 1_000_000 });
  const world = Object.assign(new World(seed), { violations: [], seatings: 0 });
  const put = world.table.put.bind(world.table);
  world.table.put = (input) => {
    const reply = put(input);
    if (input.Item.type.S !== 'round') return reply;
    const rosters = rostersOf(world);
    const seated = rosters.flatMap(({ players }) => players);
    if (rosters.some(({ players, capacity }) => players.length > capacity))
      world.violations.push('overfilled');
    if (new Set(seated).size < seated.length) world.violations.push('seated twice');
    if (input.Item.seats.S !== '[]') world.seatings++;
    return reply;
  };
  world.call = (...call) => world.run(insist(world, ...call));
  await world.call('PUT', '', {});
  await world.call('POST', '/rounds', { rounds });
  return world;
}

/** Several clients at once act for the same few players. */
async function scramble(world) {
  const pick = (options) => options[Math.floor(world.random() * options.length)];
  const ticket = (player) => [
    'POST',
    '/tickets',
    { player, platform: pick(['pc', 'pc', 'ps']), country: player === 'forgotten' ? 'TUV' : 'DE' },
  ];
  const actions = [
    ticket,
    ticket,
    ticket,
    (player) => ['POST', '/tickets', { player, platform: 'pc', party: [pick(PLAYERS)] }],
    (player) => ['POST', '/tickets', { player, platform: 'pc', partyCode: 'friends', partySize: 2 }],
    (player) => {
      vi.setSystemTime(Date.now() + 1000);
      return ['GET', `/tickets?player=${player}`];
    },
    (player) => ['DELETE', `/tickets?player=${player}`],
    (player) => ['POST', '/rounds/joins', { round: pick(ROUNDS).id, player }],
    (player) => ['POST', '/rounds/leaves', { round: pick(ROUNDS).id, players: [player, pick(PLAYERS)] }],
  ];
  const client = async (finale) => {
    for (let turn = 0; turn < 6; turn++) {
      await insist(world, ...pick(actions)(pick(PLAYERS)));
      if (turn === 3 && finale) await insist(world, ...finale);
    }
  };
  world.faulty = true;
  await world.run(
    Promise.all([
      client(['DELETE', '/players?id=forgotten']),
      client(['POST', '/rounds', { rounds: [{ ...ROUNDS[2], closed: true }] }]),
      client(),
      client(),
    ]),
  );
  await world.finish();
}

it('never overfills a round or seats a player twice, whatever fails', { timeout: 0 }, async () => {
  let [kills, seatings] = [0, 0];
  for (let seed = 1; seed <= SCHEDULES; seed++) {
    const world = await createWorld(seed);
    await scramble(world);
    expect(world.violations, `seed ${seed}`).toEqual([]);
    expect(JSON.stringify([...world.table.items.values()]), `seed ${seed}`).not.toMatch(/forgotten|"TUV\\/);

    // A heartbeat and a poll are all that it takes to mend the hints.
    vi.setSystemTime(Date.now() + 1000 * DEFAULT_AVOID_SECONDS);
    await world.call('POST', '/rounds', { rounds: ROUNDS });
    for (const player of PLAYERS) await world.call('GET', `/tickets?player=${player}`);
    const rosters = rostersOf(world);
    expect(rosters.find(({ closed }) => closed).players).toEqual([]);
    for (const player of PLAYERS) {
      const {
        round = null,
        status,
        platform,
        proposal,
        gathered,
      } = await world.call('GET', `/tickets?player=${player}`);
      expect(round, `seed ${seed}`).toBe(rosters.find(({ players }) => players.includes(player))?.id ?? null);
      const seats = proposal?.seats ?? 1;
      const hasRoom = (roster) =>
        !roster.closed &&
        roster.platform === platform &&
        roster.capacity - roster.players.length >= seats &&
        (roster.players.length > 0 || seats >= (roster.minSize ?? 1));
      if (status === 'waiting' && gathered !== 1) expect(rosters.filter(hasRoom), `seed ${seed}`).toEqual([]);
    }
    kills += world.faults.kill;
    seatings += world.seatings;

    await world.call('DELETE', '');
    await world.finish();
    expect([...world.table.items.values()].map(({ type }) => type.S)).toEqual(['migration', 'settings']);
  }
  expect(Math.min(kills, seatings)).toBeGreaterThan(SCHEDULES);
});

it('would notice if claims were written unconditionally', async () => {
  let violations = [];
  for (let seed = 1; seed <= 60 && violations.length === 0; seed++) {
    const world = await createWorld(seed);
    world.tamper.request = (input) =>
      input.Item?.type.S === 'ticket' ? { ...input, ConditionExpression: undefined } : input;
    await scramble(world);
    violations = world.violations;
  }
  expect(violations).toContain('seated twice');
});

it.each([
  ['its claim', Lobby.prototype, 'seat'],
  ['the roster', RoundStore.prototype, 'write'],
])(
  'does not match a ticket withdrawn just before %s is written, and seats the next',
  async (_, owner, method) => {
    const world = await createWorld(1, []);
    for (const player of ['ann', 'bo', 'cy'])
      await world.call('POST', '/tickets', { player, platform: 'pc' });
    const original = owner[method];
    let isArmed = true;
    vi.spyOn(owner, method).mockImplementation(async function (...given) {
      if (isArmed && JSON.stringify(given).includes('"player":"ann"')) {
        isArmed = false;
        await insist(world, 'DELETE', '/tickets?player=ann');
      }
      return original.apply(this, given);
    });
    await world.call('POST', '/rounds', { rounds: [ROUNDS[0]] });
    const statuses = [];
    for (const player of ['ann', 'bo', 'cy'])
      statuses.push((await world.call('GET', `/tickets?player=${player}`)).status);
    expect([statuses, rostersOf(world)[0].players]).toEqual([['cancelled', 'matched', 'waiting'], ['bo']]);
  },
);

it('counts each round result once, whatever fails', async () => {
  const world = await createWorld(1, []);
  const results = [1, 2, 3, 4, 5, 6].map((round) => ({
    round: `${round}`,
    player: 'ann',
    kills: round,
    seconds: 10,
  }));
  world.faulty = true;
  await world.run(Promise.all([1, 2, 3].map(() => insist(world, 'POST', '/rounds/results', { results }))));
  await world.finish();
  // (0.6 + 0.8 × 0.5 + … + 0.8⁵ × 0.1) / (1 + 0.8 + … + 0.8⁵)
  expect(await world.call('GET', '/rounds/averages?player=ann')).toMatchObject({
    rounds: 6,
    skill: expect.closeTo(1.524288 / 3.68928, 10),
  });
});
