import { describe, expect, it } from 'vitest';
import { range } from '../../core/support.ts';
import { newPublicGame } from '../../support/guests.ts';
import { repair } from '../../support/repair.ts';
import { useService } from '../../support/service.ts';

const service = useService();
const tasks = (length, retireAfter) =>
  range(length).map((index) => ({ id: `t${index}`, pool: 'science', retireAfter }));
const science = (pool = {}) => ({ pools: { science: { policy: 'fewest-results', ...pool } } });
let ids = 0;
const done = (level, fields) => ({ id: `o${ids++}`, level, result: 'done', ...fields });
const offersTo = async (guest, count) =>
  (await guest.post('/next', { player: guest.player, count })).levels.map(({ id }) => id);

async function retired(game) {
  await game.drained();
  return (await game.all('/levels'))
    .filter((level) => level.retired)
    .map(({ id }) => id)
    .sort();
}

describe('retirement', () => {
  it('takes no notice of a guest who was offered nothing, but logs what they sent', async () => {
    const { game, newGuest } = await newPublicGame(service, science({ minRating: 2000 }), tasks(4, 1));
    const guest = await newGuest();
    expect((await guest.post('/next', { player: guest.player })).empty).toBe('rating-too-low');
    const outcomes = range(20).map((index) => done(`t${index % 4}`));
    expect(await guest.post('/outcomes', { outcomes })).toEqual({ accepted: 20, rejected: [] });
    expect(await retired(game)).toEqual([]);
    expect(await game.all('/outcomes', { player: guest.player })).toHaveLength(20);
  });

  it('counts different players, also after a rebuild and when the limit is set later', async () => {
    const game = await service.newGame(science(), tasks(1));
    const play = (player, result) => game.post('/outcomes', { outcomes: [done('t0', { player, result })] });
    for (const result of ['done', 'done', 'win', 'loss']) await play('ann', result);
    await game.drained();
    await game.post('/levels', { levels: [{ id: 't0', retireAfter: 2 }] });
    expect(await retired(game)).toEqual([]);
    await repair(service, game, 'rebuild');
    expect(await retired(game)).toEqual([]);
    await play('bob', 'done');
    expect(await retired(game)).toEqual(['t0']);
  });

  it('counts what a guest fetched ahead and played offline, whatever they asked for since', async () => {
    const { game, newGuest } = await newPublicGame(service, science(), tasks(30, 1));
    const guest = await newGuest();
    const inHand = await offersTo(guest, 12);
    await offersTo(guest, 1);
    const other = tasks(30).find(({ id }) => !inHand.includes(id)).id;
    const outcomes = [...inHand, other].map((level) => done(level));
    await guest.post('/outcomes', { outcomes });
    await guest.post('/next', { player: guest.player, outcomes });
    expect(await retired(game)).toEqual(inHand.toSorted());
  });

  it('counts a guest once without an offer, in a pool with a menu', async () => {
    const { game, newGuest } = await newPublicGame(service, science({ menu: true }), tasks(1, 2));
    await (await newGuest()).post('/outcomes', { outcomes: [done('t0'), done('t0')] });
    expect(await retired(game)).toEqual([]);
    await (await newGuest()).post('/outcomes', { outcomes: [done('t0')] });
    expect(await retired(game)).toEqual(['t0']);
  });

  it('counts nothing of an excluded player', async () => {
    const game = await service.newGame(science(), tasks(1, 1));
    await game.post('/repair/exclude', { player: 'cheat', excluded: true });
    await game.post('/outcomes', { outcomes: [done('t0', { player: 'cheat' })] });
    expect(await retired(game)).toEqual([]);
  });
});

it.each([0, 1250])(
  'does not offer a task that was answered before it joined a pool, after %i levels',
  async (earlier) => {
    const game = await service.newGame(
      science(),
      range(earlier).map((index) => ({ id: `l${index}` })),
    );
    await game.post('/outcomes', { outcomes: [done('t0', { player: 'ann' })] });
    await game.drained();
    await game.post('/levels', { levels: tasks(1, 5) });
    expect((await game.post('/next', { player: 'bob' })).levels).toMatchObject([{ id: 't0' }]);
    expect((await game.post('/next', { player: 'ann' })).levels).toEqual([]);
  },
);

it.each([5, 1000, undefined])(
  'spreads players who ask together, with retireAfter %s',
  async (retireAfter) => {
    const game = await service.newGame(science(), tasks(30, retireAfter));
    await game.post('/outcomes', {
      outcomes: range(29).map((index) => done(`t${index + 1}`, { player: 'early' })),
    });
    await game.drained();
    const replies = await Promise.all(range(20).map((index) => game.post('/next', { player: `p${index}` })));
    const served = replies.map(({ levels }) => levels[0].id);
    expect(served).toContain('t0');
    expect(new Set(served).size).toBe(20);
  },
);

it('refuses the id of a future grade, so that the answer can be graded', async () => {
  const { game, newGuest } = await newPublicGame(service);
  await game.post('/outcomes', { outcomes: [{ id: 'answer', player: 'ann', level: 'a', result: 'done' }] });
  await game.drained();
  await game.post('/grades', { grades: [{ player: 'ann', id: 'answer', result: 'win' }] });
  await game.drained();
  const { id } = (await game.all('/outcomes', { player: 'ann' })).find(({ grades }) => grades);

  const guest = await newGuest();
  await guest.post('/outcomes', { outcomes: [done('a', { id }), done('a', { id: 'answer' })] });
  await game.drained();
  const grades = [{ player: guest.player, id: 'answer', result: 'loss' }];
  expect(await game.post('/grades', { grades })).toEqual({ accepted: 1, rejected: [] });
});

describe("a guest's daily cost", () => {
  async function callsUntilRefused(call, most) {
    for (let calls = 0; calls < most; calls++) {
      const reply = await call();
      if (reply.status === 429) return { calls, reply };
    }
    return { calls: most };
  }

  it('ends a loop over their log on every route, and leaves erasure and other guests open', async () => {
    const { game, door, newGuest } = await newPublicGame(service, { guestOutcomesPerDay: 100 });
    const [guest, other] = [await newGuest(), await newGuest()];
    await guest.post('/outcomes', { outcomes: range(16).map(() => done('a', { data: 'x'.repeat(4000) })) });
    await game.drained();
    const { calls, reply } = await callsUntilRefused(
      () => guest.call('GET', `/outcomes?player=${guest.player}`),
      300,
    );
    expect(calls).toBeGreaterThan(10);
    expect(reply.body.type).toBe('urn:levelmatch:guest-limit');
    expect(Number(reply.headers.get('retry-after'))).toBeGreaterThan(0);

    for (const [path, body] of [
      ['/next', {}],
      ['/tickets', { platform: 'pc' }],
    ])
      expect((await guest.call('POST', path, { player: guest.player, ...body })).status).toBe(429);
    expect((await other.call('POST', '/next', { player: other.player })).status).toBe(200);
    const { token } = await door.post('/guests/tokens', { recoveryCode: guest.recoveryCode });
    expect((await game.withKey(token).call('DELETE', `/players?id=${guest.player}`)).status).toBe(204);
    expect((await guest.call('GET', `/outcomes?player=${guest.player}`)).status).toBe(410);
    expect((await guest.call('DELETE', `/players?id=${guest.player}`)).status).toBe(204);
  });

  it('lets an honest guest play all their outcomes', async () => {
    const { newGuest } = await newPublicGame(service, { guestOutcomesPerDay: 100 });
    const guest = await newGuest();
    let outcomes = [];
    const { calls, reply } = await callsUntilRefused(async () => {
      const answer = await guest.call('POST', '/next', { player: guest.player, outcomes });
      outcomes = [done(answer.body.levels?.[0].id, { result: 'win' })];
      return answer;
    }, 110);
    expect(calls).toBe(101);
    expect(reply.body.detail).toMatch(/^outcomes:/);
  });
});
