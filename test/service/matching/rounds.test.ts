import { range } from 'd3-array';
import { expect, it } from 'vitest';
import { newArena } from '../../support/arena.ts';

const many = (count, more) => range(count).map((n) => ({ id: `r${n}`, ...more }));

it('gathers twenty players of spread skills in two rounds of ten', async () => {
  const { open, ask, ticket, pass, rosters } = await newArena();
  await open(...many(20, { capacity: 10 }));
  for (const n of range(20)) {
    await ask(`p${n}`, { skill: 0.008 * 1.08 ** ((n * 7) % 20), role: 'tank' });
    pass(1);
  }
  pass(20);
  for (const n of range(20)) await ticket(`p${n}`);
  expect((await rosters()).map(({ length }) => length)).toEqual([10, 10]);
});

it('gives each round of a waiting batch one of each role', async () => {
  const { open, ask, rosters } = await newArena();
  for (const role of ['a', 'b', 'c', 'd']) for (const n of range(4)) await ask(role + n, { role });
  await open(...many(4, { capacity: 4 }));
  expect((await rosters()).map((roster) => roster.map(([role]) => role).join(''))).toEqual(
    Array(4).fill('abcd'),
  );
});

it('keeps tickets waiting until a round can have its least size, and proposes no other meanwhile', async () => {
  const { open, ask, withdraw, roster, proposals, call } = await newArena();
  expect((await open({ id: 'bad', minSize: 3 })).rejected[0].reason).toMatch(/^minSize/);
  await open({ id: 'a', capacity: 4, minSize: 3 });
  await ask('ann');
  expect(await ask('bo')).toEqual(expect.not.objectContaining({ proposal: expect.anything() }));
  await withdraw('bo');
  await ask('cy');
  expect([await roster('a'), await proposals()]).toEqual([[], []]);
  await ask('di');
  expect(await roster('a')).toEqual(['ann', 'cy', 'di']);
  await call('POST', '/rounds/leaves', { round: 'a', players: ['ann', 'cy'] });
  expect((await ask('ed')).round).toBe('a');
});

it("shows a round's data to those seated, and to nobody else", async () => {
  const { open, ask, ticket, newGuest, keyOf, call, withdraw } = await newArena();
  const data = { address: 'secret.example:7777' };
  await open({ id: 'a', capacity: 1, data });
  await open({ id: 'a', capacity: 1 });
  const [first, second, reader] = [await newGuest(), await newGuest(), await keyOf('read')];
  expect((await ask(first.player, {}, first.token)).data).toEqual(data);
  const others = [
    await ask(second.player, {}, second.token),
    await ticket(first.player, reader),
    await call('GET', '/rounds', undefined, reader),
    await call('GET', '/queues', undefined, reader),
    await withdraw(first.player, first.token),
    await ticket(first.player, first.token),
  ];
  expect(JSON.stringify(others)).not.toMatch(/secret|urn:/);
});

it('gives the seat of a player who never comes to the next, and keeps a confirmed one', async () => {
  const { open, ask, ticket, join, pass, roster, call } = await newArena();
  await open({ id: 'a', confirmSeconds: 10 });
  await ask('ann');
  const { confirmBy } = await ask('ghost');
  expect(Date.parse(confirmBy) - Date.now()).toBeCloseTo(10_000, -2);
  expect(await join('a', 'ann')).toMatchObject({ unconfirmed: ['ghost'] });
  expect((await ask('cy')).status).toBe('waiting');
  pass(11);
  expect([(await ticket('ghost')).status, await roster('a')]).toEqual(['left', ['ann']]);
  expect([(await ticket('cy')).round, await roster('a')]).toEqual(['a', ['ann', 'cy']]);
  expect(await ticket('ann')).toEqual(expect.not.objectContaining({ confirmBy: expect.anything() }));
  expect((await join('a', 'ghost')).type).toBe('urn:levelmatch:round-full');
  pass(11);
  expect((await join('a', 'walk-in')).players).toEqual(['ann', 'walk-in']);
  await call('POST', '/rounds/leaves', { round: 'a', players: ['ann'] });
  expect((await ask('cy')).status).toBe('waiting');
});

it.each([
  ['its heartbeat stops', {}, { heartbeatSeconds: 10 }],
  ['roundSeconds pass', { matching: { roundSeconds: 30 } }, {}],
])('lets a round lapse when %s, until it is registered again', async (_, settings, more) => {
  const { open, ask, ticket, join, pass, call } = await newArena(settings);
  await open({ id: 'a', ...more });
  await ask('ann');
  pass(29);
  expect((await ticket('ann')).status).toBe('matched');
  pass(2);
  expect([(await ticket('ann')).status, (await ask('bo')).status]).toEqual(['left', 'waiting']);
  expect([(await join('a', 'cy')).status, (await call('GET', '/rounds?id=a')).lapsed]).toEqual([409, true]);
  expect((await call('GET', '/queues')).queues).toMatchObject([{ waiting: 1, rounds: [] }]);
  await open({ id: 'a' });
  expect([(await ticket('ann')).round, (await ticket('bo')).round]).toEqual(['a', 'a']);
});

it('does not send a player straight back to a round that they withdrew from', async () => {
  const { open, ask, ticket, withdraw, pass, proposals } = await newArena();
  await open({ id: 'a' }, { id: 'b' });
  const tried = [];
  for (const _ of range(3)) {
    tried.push((await ask('ann')).round);
    if (tried.at(-1)) await withdraw('ann');
  }
  expect([tried.slice(0, 2).sort(), tried[2], (await proposals()).length]).toEqual([['a', 'b'], null, 1]);
  pass(60);
  expect((await ticket('ann')).status).toBe('matched');
});

it('lets a guest give up a seat only until they have joined', async () => {
  const { open, ask, join, withdraw, roster, newGuest } = await newArena();
  await open({ id: 'a' });
  const [walkIn, matched] = [await newGuest(), await newGuest()];
  await ask(matched.player, {}, matched.token);
  for (const { player, token } of [walkIn, matched]) {
    await join('a', player);
    expect((await withdraw(player, token))?.status).toBe(403);
    expect((await ask(player, { platform: 'ps' }, token)).status).toBe(409);
  }
  expect(await roster('a')).toHaveLength(2);
  await withdraw(walkIn.player);
  expect(await roster('a')).toEqual([matched.player]);
});

it('hardly moves a settled skill for one kill in five seconds', async () => {
  const { call } = await newArena();
  const results = range(9).map((n) => ({ round: `${n}`, player: 'ann', kills: 6, seconds: 600 }));
  await call('POST', '/rounds/results', {
    results: [...results, { round: 'x', player: 'ann', kills: 1, seconds: 5 }],
  });
  const { skill } = await call('GET', '/rounds/averages?player=ann');
  expect(skill / 0.01).toBeCloseTo(1.05, 2);
});

it('shows each queue with its waits and rounds', async () => {
  const { open, ask, join, withdraw, pass, call, keyOf } = await newArena();
  await open(
    { id: 'full', capacity: 1, mode: 'flag' },
    { id: 'short', capacity: 4, minSize: 3 },
    { id: 'open', capacity: 3 },
    { id: 'empty' },
    { id: 'gone' },
    { id: 'elsewhere', platform: 'idle', closed: true },
  );
  for (const [round, player] of [
    ['full', 'f'],
    ['short', 's1'],
    ['short', 's2'],
    ['open', 'o'],
  ])
    await join(round, player);
  await open({ id: 'gone', closed: true });
  await ask('expires', { platform: 'ps' });
  pass(100);
  await ask('ann', { platform: 'ps', party: ['bo'] });
  await ask('quits', { platform: 'ps' });
  await withdraw('quits');
  pass(30);
  const { queues } = await call('GET', '/queues', undefined, await keyOf('read'));
  expect(queues).toMatchObject([
    { platform: 'pc', waiting: 0, longestWaitSeconds: 0 },
    { platform: 'ps', waiting: 2, longestWaitSeconds: expect.closeTo(30, 1), moreWaiting: false, rounds: [] },
  ]);
  expect(queues[0].rounds.map(({ id, state, taken, minSize }) => [id, state, taken, minSize])).toEqual([
    ['short', 'short', 2, 3],
    ['full', 'full', 1, 1],
    ['open', 'open', 1, 1],
    ['empty', 'empty', 0, 1],
  ]);
});
