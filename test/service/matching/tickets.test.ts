import { setTimeout as sleep } from 'node:timers/promises';
import { DynamoDBClient, ScanCommand } from '@aws-sdk/client-dynamodb';
import { expect, it } from 'vitest';
import { newPublicGame } from '../../support/guests.ts';
import { useService } from '../../support/service.ts';

const service = useService();
const NEVER_WIDENS = { matching: { widenSeconds: 3600 } };

/** Each action waits for the queue. */
function lobbyOf(game) {
  const act = async (path, body) => {
    const reply = await game.post(path, body);
    await game.drained();
    return reply;
  };
  const ticket = (player) => game.get('/tickets', { player });
  return {
    game,
    act,
    ticket,
    open: (...rounds) =>
      act('/rounds', { rounds: rounds.map((round) => ({ platform: 'pc', capacity: 2, ...round })) }),
    async ask(player, more = {}) {
      await act('/tickets', { player, platform: 'pc', ...more });
      return ticket(player);
    },
    async withdraw(player) {
      expect((await game.call('DELETE', `/tickets?player=${player}`)).status).toBe(204);
      await game.drained();
    },
    roster: async (id) => (await game.get('/rounds', { id })).players.sort(),
  };
}
const newLobby = async (settings) => lobbyOf(await service.newGame(settings));

it('places tickets with default settings, on their own platform, filling one round before the next', async () => {
  const { open, ask, roster, game } = await newLobby();
  await open({ id: 'a' }, { id: 'b' }, { id: 'console', platform: 'ps' });
  const first = await ask('__proto__');
  expect(first.status).toBe('matched');
  expect((await ask('constructor')).round).toBe(first.round);
  expect((await ask('cy')).round).toBe(first.round === 'a' ? 'b' : 'a');
  expect(await roster(first.round)).toEqual(['__proto__', 'constructor']);
  expect(await roster('console')).toEqual([]);
  expect(await game.all('/rounds')).toHaveLength(3);
  expect(await game.get('/status')).toMatchObject({ deadLetters: 0 });
});

it('gives a double tap the first ticket, so that no one is matched against themself', async () => {
  const { open, roster, game } = await newLobby();
  await open({ id: 'a' });
  const taps = await Promise.all(
    [1, 2, 3].map(() => game.post('/tickets', { player: 'ann', platform: 'pc' })),
  );
  await game.drained();
  taps.push(await game.post('/tickets', { player: 'ann', platform: 'pc' }));
  expect(new Set(taps.map(({ id }) => id)).size).toBe(1);
  expect(await roster('a')).toEqual(['ann']);
});

it('proposes a round when none has room, and refills a freed seat with the longest waiting', async () => {
  const { open, ask, ticket, roster, withdraw, act, game } = await newLobby();
  await open({ id: 'a', capacity: 1 });
  await ask('ann');
  const proposal = { platform: 'pc', mode: 'duel', seats: 1 };
  expect(await ask('bo', { mode: 'duel' })).toMatchObject({ status: 'waiting', round: null, proposal });
  await ask('cy', { mode: 'duel' });
  await ask('di', { mode: 'duel' });
  expect(await game.get('/rounds/proposals', { platform: 'pc' })).toEqual({
    proposals: [{ ...proposal, seats: 3 }],
  });

  await act('/rounds/leaves', { round: 'a', players: ['ann', 'cy'] });
  expect([await roster('a'), (await ticket('ann')).status]).toEqual([['bo'], 'left']);
  await withdraw('cy');
  await withdraw('bo');
  expect([await roster('a'), (await ticket('cy')).status]).toEqual([['di'], 'cancelled']);
  expect(await game.get('/rounds/proposals', { platform: 'pc' })).toEqual({ proposals: [] });
});

it('seats a line longer than a page when rounds open', async () => {
  const { open, game } = await newLobby();
  await Promise.all(
    Array.from({ length: 40 }, (_, n) => game.post('/tickets', { player: `p${n}`, platform: 'pc' })),
  );
  await game.drained();
  await open(...Array.from({ length: 19 }, (_, n) => ({ id: `r${n}` })));
  expect(new Set((await game.all('/rounds')).flatMap(({ players }) => players)).size).toBe(38);
});

it('goes by recent results, keeps to the skill group, and gives the fit term by term', async () => {
  const { open, ask, act } = await newLobby({
    matching: { widenSeconds: 3600, weights: { mode: 3, country: 1, role: 1 } },
  });
  const round = { capacity: 4, level: 'docks' };
  await open(
    { ...round, id: 'strong', mode: 'flag' },
    { ...round, id: 'flag', mode: 'flag' },
    { ...round, id: 'duel', mode: 'duel' },
  );
  await act('/rounds/joins', { round: 'strong', player: 's', skill: 0.5, country: 'DE' });
  await act('/rounds/joins', {
    round: 'flag',
    player: 'f',
    skill: 0.02,
    country: 'FR',
    age: 30,
    role: 'medic',
  });
  await act('/rounds/joins', { round: 'duel', player: 'd', skill: 0.02, country: 'DE' });
  const result = {
    round: 'old',
    player: 'ann',
    kills: 2,
    seconds: 100,
    mode: 'flag',
    role: 'medic',
    level: 'docks',
  };
  await act('/rounds/results', { results: [result] });
  const { round: chosen, fit } = await ask('ann', { country: 'de', age: 27 });
  expect(chosen).toBe('flag');
  expect(fit).toEqual({ total: 0.6, age: 1, country: 0, level: 1, mode: 1, role: 0, vehicle: 0 });
});

it('widens the group as a ticket waits, and lets a ticket expire', async () => {
  const { open, ask, ticket, game } = await newLobby(NEVER_WIDENS);
  await open({ id: 'a', capacity: 3 });
  await ask('ann', { skill: 0.02 });
  for (const [player, skill] of [
    ['up', 0.005],
    ['down', 0.1],
  ])
    expect((await ask(player, { skill })).status).toBe('waiting');
  await game.put({ matching: { widenSeconds: 0.001, ticketSeconds: 0.001 } });
  await ticket('up');
  await game.drained();
  expect([(await ticket('up')).round, (await ticket('down')).round]).toEqual(['a', 'a']);

  const { id } = await ask('late');
  await sleep(5);
  await open({ id: 'b' });
  expect(await ticket('late')).toMatchObject({ status: 'expired', round: null });
  await game.put({});
  const again = await ask('late');
  expect([again.round, again.id === id]).toEqual(['b', false]);
});

it('keeps a party together, and dissolves a waiting one that a member leaves', async () => {
  const { open, ask, ticket, roster, withdraw, game } = await newLobby();
  await open({ id: 'small' });
  expect((await ask('ann', { party: ['bo', { player: 'cy', age: 20 }] })).status).toBe('waiting');
  expect((await game.call('POST', '/tickets', { player: 'di', platform: 'pc', party: ['bo'] })).status).toBe(
    409,
  );
  await ask('x', { party: ['y', 'z'] });
  await withdraw('y');
  await open({ id: 'large', capacity: 6 });
  expect([await roster('small'), await roster('large')]).toEqual([[], ['ann', 'bo', 'cy']]);
  expect((await ticket('x')).status).toBe('cancelled');
});

it('moves a player who joins another round, refuses a full one, and frees everyone on closing', async () => {
  const { open, ask, act, roster, ticket, game } = await newLobby();
  await open({ id: 'a', capacity: 1 });
  await ask('ann');
  await open({ id: 'b' });
  await act('/rounds/joins', { round: 'b', player: 'ann' });
  await act('/rounds/joins', { round: 'b', player: 'bo' });
  expect([await roster('a'), await roster('b')]).toEqual([[], ['ann', 'bo']]);
  expect((await game.call('POST', '/rounds/joins', { round: 'b', player: 'cy' })).status).toBe(409);
  const refusal = async (round) => (await open(round)).rejected[0].reason;
  expect(await refusal({ id: 'b', capacity: 1 })).toMatch(/^capacity/);
  expect(await refusal({ id: 'b', platform: 'ps' })).toMatch(/^platform/);
  await open({ id: 'b', closed: true });
  expect([await roster('b'), (await ticket('bo')).status]).toEqual([[], 'left']);
  expect(await refusal({ id: 'b' })).toMatch(/closed/);
  expect([(await ask('bo')).round, (await ask('ann')).round]).toEqual(['a', null]);
});

it('takes a round whose server has gone quiet out of play', async () => {
  const { open, ask, game } = await newLobby();
  await open({ id: 'a' });
  await ask('ann');
  await game.put({ matching: { roundSeconds: 0.001 } });
  expect([(await ask('bo')).status, (await ask('ann')).status]).toEqual(['waiting', 'waiting']);
});

it('counts a result once, and rejects a bad or conflicting one alone', async () => {
  const { game } = await newLobby();
  const first = { round: '1', player: 'ann', kills: 9, seconds: 100, role: 'medic', vehicle: null };
  const second = { round: '2', player: 'ann', kills: 0, seconds: 50, role: 'scout' };
  const results = [first, second, first, { ...first, kills: 1 }, { ...first, round: '3', seconds: 0 }];
  for (const _ of [1, 2]) {
    const { accepted, rejected } = await game.post('/rounds/results', { results });
    expect([accepted, rejected.map(({ reason }) => reason.split(':')[0])]).toEqual([3, ['round', 'seconds']]);
  }
  // (0 + 0.8 × 9) / (50 + 0.8 × 100)
  expect(await game.get('/rounds/averages', { player: 'ann' })).toEqual({
    player: 'ann',
    rounds: 2,
    skill: expect.closeTo(7.2 / 130, 12),
    role: 'scout',
  });
});

it("lets a guest act only for themself, and shows them nothing of another's age or country", async () => {
  const { game, newGuest } = await newPublicGame(service);
  const { open, ask } = lobbyOf(game);
  const { player, token } = await newGuest();
  const guest = game.withKey(token);
  await open({ id: 'a' });
  await ask('ann', { age: 30, country: 'DE' });
  const own = { player, platform: 'pc', age: 30, country: 'DE' };
  for (const [method, path, body] of [
    ['POST', '/tickets', { ...own, player: 'ann' }],
    ['POST', '/tickets', { ...own, party: ['bo'] }],
    ['POST', '/tickets', { ...own, skill: 0 }],
    ['GET', '/tickets?player=ann'],
    ['DELETE', '/tickets?player=ann'],
    ['GET', '/rounds/averages?player=ann'],
    ['GET', '/rounds?id=a'],
  ])
    expect((await guest.call(method, path, body)).status).toBe(403);
  await guest.post('/tickets', own);
  await game.drained();
  expect((await guest.get('/tickets', { player })).fit).toEqual({ level: 0, mode: 0, role: 0, vehicle: 0 });
  expect(JSON.stringify(await game.get('/rounds', { id: 'a' }))).not.toMatch(/DE|age/);
});

it('erases a player from their seat with their age and country, and refills it', async () => {
  const { open, ask, roster, game } = await newLobby();
  await open({ id: 'a', capacity: 1 });
  await ask('forget-me', { age: 77.125, country: 'TUV' });
  await ask('next');
  await game.call('DELETE', '/players?id=forget-me');
  await game.drained();
  expect(await roster('a')).toEqual(['next']);
  const { aws } = service.runtime;
  const { Items } = await new DynamoDBClient(aws).send(new ScanCommand({ TableName: aws.table }));
  expect(JSON.stringify(Items)).toContain('next');
  expect(JSON.stringify(Items)).not.toMatch(/forget-me|77\.125|"TUV\\/);
  expect((await game.call('POST', '/tickets', { player: 'forget-me', platform: 'pc' })).status).toBe(410);
});

it('can take published play styles as step 2', async () => {
  const { open, ask, act } = await newLobby({ matching: { groupBy: 'style', widenSeconds: 3600 } });
  const groups = Object.entries({ ann: 'rush', bo: 'camp', cy: 'camp', di: 'roam' }).map(
    ([player, group]) => ({ player, group }),
  );
  await act('/groups', { id: 'first', groups });
  await open({ id: 'a' }, { id: 'b' });
  const rounds = [];
  for (const { player } of groups) rounds.push((await ask(player)).round);
  expect(rounds[0]).not.toBe(rounds[1]);
  expect(rounds.slice(2)).toEqual([rounds[1], null]);
});
