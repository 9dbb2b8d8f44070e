import { describe, expect, it } from 'vitest';
import { useService } from '../../support/service.ts';

const service = useService();
const POOLS = { pools: { training: {}, science: {} } };

describe('a change of settings', () => {
  it('is refused if it strands active levels, and names their pool', async () => {
    const game = await service.newGame(POOLS, [{ id: 'a', pool: 'science' }]);
    const { status, body } = await game.call('PUT', '', { desiredWinRate: 0.8 });
    expect({ status, type: body.type }).toEqual({ status: 409, type: 'urn:levelmatch:pool-in-use' });
    expect(body.detail).toContain('science');
    expect((await game.post('/next', { player: 'p' })).levels).toHaveLength(1);

    await game.post('/levels', { levels: [{ id: 'a', active: false }] });
    expect((await game.put({ desiredWinRate: 0.8 })).pools).toEqual({});
  });

  it('is refused if its first pools leave out the default one, unless that holds only the tutorial', async () => {
    const [played, taught] = [
      await service.newGame({}, [{ id: 'a' }]),
      await service.newGame({ tutorial: ['a'] }, [{ id: 'a' }]),
    ];
    expect((await played.call('PUT', '', POOLS)).status).toBe(409);
    expect((await taught.call('PUT', '', { ...POOLS, tutorial: ['a'] })).status).toBe(200);
  });

  it('is taken when an arm still serves the pool, or when the levels were stranded before', async () => {
    const game = await service.newGame(POOLS, [{ id: 'a', pool: 'science' }, { id: 'stray' }]);
    const experiment = { name: 'e', arms: [{ name: 'both', settings: POOLS }] };
    expect((await game.call('PUT', '', { pools: { training: {} }, experiment })).status).toBe(200);
  });
});

it.each([
  [{ id: 'b', pool: 'sceince' }, /^levels\[1\]\.pool: .*sceince.*training, science/],
  [{ id: 'typo', active: false }, /^levels\[1\]\.id: .*typo/],
])('refuses %j, and changes nothing', async (slip, detail) => {
  const game = await service.newGame(POOLS);
  const { status, body } = await game.call('POST', '/levels', {
    levels: [{ id: 'a', pool: 'training' }, slip],
  });
  expect({ status, detail: body.detail }).toEqual({ status: 400, detail: expect.stringMatching(detail) });
  expect(await game.all('/levels')).toEqual([]);
});

it('takes a trusted outcome on an unknown level, and says when all levels lie outside the pools', async () => {
  const game = await service.newGame(POOLS);
  expect((await game.post('/next', { player: 'p' })).empty).toBe('nothing-left');
  expect(
    (await game.post('/outcomes', { outcomes: [{ id: '1', player: 'p', level: 'new', result: 'win' }] }))
      .accepted,
  ).toBe(1);
  await game.drained();
  expect((await game.post('/next', { player: 'q' })).empty).toBe('levels-outside-pools');
});

it.each([Math.floor(Date.now() / 1000), '0001-01-01T00:00:00Z', Date.now() + 86_400_000])(
  'keeps the time %s, rates it by its arrival and says so',
  async (time) => {
    const replies = [];
    const ratings = [];
    for (const first of [{ time }, {}]) {
      const game = await service.newGame({}, [{ id: 'a' }, { id: 'b' }]);
      replies.push(
        await game.post('/outcomes', {
          outcomes: [{ id: '1', player: 'p', level: 'a', result: 'win', ...first }],
        }),
      );
      await game.drained();
      expect((await game.all('/outcomes', { player: 'p' }))[0].time).toBe(first.time);
      ratings.push(
        (await game.post('/next', { player: 'p', outcomes: [{ id: '2', level: 'b', result: 'loss' }] }))
          .player,
      );
    }
    expect(replies).toEqual([
      {
        accepted: 1,
        rejected: [],
        warnings: [{ index: 0, id: '1', player: 'p', reason: expect.stringMatching(/^time:/) }],
      },
      { accepted: 1, rejected: [] },
    ]);
    expect(ratings[0]).toEqual(ratings[1]);
  },
);
