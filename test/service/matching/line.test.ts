import { range } from 'd3-array';
import { expect, it } from 'vitest';
import { newArena } from '../../support/arena.ts';

it('replaces a waiting ticket with one that asks for something else, and keeps it for a repeat', async () => {
  const { ask, ticket, open, roster, proposals } = await newArena();
  const first = await ask('ann', { mode: 'duel' });
  expect((await ask('ann', { mode: 'duel' })).id).toBe(first.id);
  expect((await ask('ann', { mode: 'flag' })).proposal.mode).toBe('flag');
  const request = { platform: 'ps', party: ['bo', 'cy'] };
  const { id, platform } = await ask('ann', request);
  expect([platform, await proposals()]).toEqual(['ps', []]);
  expect([(await ask('ann', request)).id, (await ask('bo', { platform: 'ps' })).id]).toEqual([id, id]);
  await ask('ann', { platform: 'ps', party: ['bo'] });
  await open({ id: 'a', platform: 'ps', capacity: 4 });
  expect([await roster('a'), (await ticket('cy')).status]).toEqual([['ann', 'bo'], 'cancelled']);
  expect((await ask('ann', { platform: 'ps', party: ['di'] })).type).toBe('urn:levelmatch:has-ticket');
});

it('holds a ticket to the mode or level that it requires', async () => {
  const { ask, ticket, open, pass } = await newArena();
  await open({ id: 'duel', mode: 'duel', level: 'docks', capacity: 4 });
  expect((await ask('ann', { require: ['mode'] })).status).toBe(400);
  expect((await ask('ann', { mode: 'flag' })).round).toBe('duel');
  await ask('bo', { mode: 'flag', require: ['mode'] });
  await ask('cy', { level: 'mall', require: ['level'] });
  pass(100);
  expect([(await ticket('bo')).status, (await ticket('cy')).status]).toEqual(['waiting', 'waiting']);
  await open({ id: 'flag', mode: 'flag', level: 'mall', minSize: 2 });
  expect([(await ticket('bo')).round, (await ticket('cy')).round]).toEqual(['flag', 'flag']);
});

it('seats guests who give one code together, once all have come', async () => {
  const { ask, ticket, open, withdraw, roster, newGuest, proposals } = await newArena();
  const guests = [await newGuest(), await newGuest(), await newGuest(), await newGuest()];
  const [ann, bo, cy, di] = guests;
  const come = ({ player, token }) => ask(player, { partyCode: 'k7m2qx', partySize: 3 }, token);
  await open({ id: 'small' });
  expect((await ask(ann.player, { partyCode: 'k7m2qx' }, ann.token)).status).toBe(400);
  await come(ann);
  expect([(await come(bo)).gathered, await proposals()]).toEqual([2, []]);
  await withdraw(bo.player, bo.token);
  await come(cy);
  expect(await come(di)).toMatchObject({ status: 'waiting', gathered: 3, proposal: { seats: 3 } });
  expect((await come(bo)).gathered).toBe(1);
  await open({ id: 'large', capacity: 8 });
  expect([await roster('small'), await roster('large')]).toEqual([
    [],
    [ann, cy, di].map(({ player }) => player).sort(),
  ]);
  expect((await ticket(bo.player, bo.token)).status).toBe('waiting');
});

it('proposes only the modes and levels of a guest that a server has named', async () => {
  const { ask, open, newGuest, proposals } = await newArena();
  await open({ id: 'old', mode: 'flag', closed: true });
  for (const wish of [
    { mode: 'flag', level: 'made-up' },
    { mode: 'made-up' },
    { mode: 'made-up', require: ['mode'] },
  ]) {
    const { player, token } = await newGuest();
    await ask(player, wish, token);
  }
  expect(await proposals()).toEqual([
    { platform: 'pc', mode: 'flag', seats: 1 },
    { platform: 'pc', seats: 1 },
  ]);
});

it('counts a long line whole, and spends no more on a pass for its length', async () => {
  const { service, open, join, roster, proposals } = await newArena();
  await open({ id: 'a', mode: 'flag', capacity: 1 }, { id: 'b', mode: 'duel', capacity: 64 });
  await join('a', 'first');
  const readsOf = async (route, body) => {
    await service.call('POST', route, body);
    service.table.meter.read = 0;
    await service.drain();
    return service.table.meter.read;
  };
  const costs = [];
  for (const [from, to] of [
    [0, 10],
    [10, 500],
  ]) {
    for (const n of range(from, to))
      await service.call('POST', '/tickets', {
        player: `p${n}`,
        platform: 'pc',
        mode: 'flag',
        require: ['mode'],
      });
    await service.drain();
    costs.push([
      await readsOf('/tickets', { player: `lone${to}`, platform: 'pc' }),
      await readsOf('/rounds/leaves', { round: 'a', players: await roster('a') }),
    ]);
  }
  expect([await proposals(), await roster('b')]).toEqual([
    [{ platform: 'pc', mode: 'flag', seats: 498 }],
    ['lone10', 'lone500'],
  ]);
  // The game's settings are read again now and then.
  for (const index of [0, 1]) expect(costs[1][index]).toBeLessThanOrEqual(costs[0][index] + 1);
});

it('finds the one round that suits among more than it reads whole', async () => {
  const { open, ask, call } = await newArena();
  const ids = range(70).map((n) => `r${n}`);
  await open(...ids.map((id) => ({ id, mode: 'duel' })), { id: 'rare', mode: 'flag' }, { id: 'near' });
  for (const round of ids) await call('POST', '/rounds/joins', { round, player: round, skill: 0.002 });
  await call('POST', '/rounds/joins', { round: 'rare', player: 'x', skill: 0.04 });
  await call('POST', '/rounds/joins', { round: 'near', player: 'y', skill: 0.5 });
  expect((await ask('ann', { skill: 0.055, mode: 'flag', require: ['mode'] })).round).toBe('rare');
  expect((await ask('bo', { skill: 0.36 })).round).toBe('near');
});

it('keeps the arms of an experiment in rounds of their own, each by its rule, until it ends', async () => {
  const { open, ask, call, roster } = await newArena({
    matching: { shareSeconds: 0, skillRatio: 2 },
    experiment: { name: 'rules', template: 'matching', requireConsent: true },
  });
  await open(...range(8).map((n) => ({ id: `r${n}`, capacity: 40, mode: 'flag' })));
  const tickets = [];
  for (const n of range(30)) tickets.push(await ask(`p${n}`, { skill: n % 2 ? 0.01 : 1, consent: true }));
  const declined = await ask('no', { skill: 1 });
  const roundsOf = (arm) =>
    new Set(tickets.filter(({ experiment }) => experiment.arm === arm).map(({ round }) => round)).size;
  expect(['nested', 'skill', 'random'].map(roundsOf)).toEqual([2, 2, 1]);
  expect([new Set(tickets.map(({ round }) => round)).size, await roster(declined.round)]).toEqual([
    5,
    ['no'],
  ]);

  const { round, player, experiment } = tickets[0];
  await call('POST', '/rounds', { rounds: [{ id: round, platform: 'pc', capacity: 40, closed: true }] });
  const result = { round, kills: 1, seconds: 30, roundSeconds: 60 };
  await call('POST', '/rounds/results', {
    results: [
      { ...result, player },
      { ...result, player: 'no' },
    ],
  });
  const settingOf = async (id) => (await call('GET', `/journal?player=${id}&kind=round`)).items[0].setting;
  expect([await settingOf(player), await settingOf('no')]).toEqual([
    { platform: 'pc', mode: 'flag', experiment: 'rules', arm: experiment.arm },
    { platform: 'pc', mode: 'flag' },
  ]);

  await call('PUT', '', { matching: { shareSeconds: 0, skillRatio: 2 } });
  expect(await roster((await ask('late', { skill: 0.01 })).round)).not.toEqual(['late']);
});

it('serves a line, and weighs results, as format 1 stored them', async () => {
  const { service, ask, open, roster, proposals, call } = await newArena();
  const post = (result) => call('POST', '/rounds/results', { results: [{ player: 'ann', ...result }] });
  await post({ round: 'old', kills: 1, seconds: 100 });
  await ask('ann');
  for (const pointer of service.table.ofType('pointer'))
    if (pointer.sk.S.startsWith('wait#')) delete pointer.note;
  for (const { state } of service.table.ofType('journal'))
    state.S = state.S.replace('"seconds":100', '"other":0');
  expect(await proposals()).toEqual([{ platform: 'pc', seats: 1 }]);
  await open({ id: 'a' });
  await post({ round: 'new', kills: 1, seconds: 20 });
  // (1 + 0.8 × 6) / (20 + 0.8 × 600)
  expect([await roster('a'), (await call('GET', '/rounds/averages?player=ann')).skill]).toEqual([
    ['ann'],
    expect.closeTo(0.0116, 9),
  ]);
});

it("takes an erased player out of the line, and out of their party's gathering", async () => {
  const { service, ask, call } = await newArena();
  await ask('ann');
  await ask('bo', { partyCode: 'k7m2qx', partySize: 2 });
  const inLine = () => service.table.ofType('pointer').filter(({ sk }) => /^(wait|party)/.test(sk.S)).length;
  const before = inLine();
  for (const player of ['ann', 'bo']) await call('DELETE', `/players?id=${player}`);
  expect([before, inLine()]).toEqual([2, 0]);
});
