// One suite for both ways in: the library, and HTTP with the queues drained between outcomes.
import { describe, expect, it } from 'vitest';
import { createRandom } from '../../lib/core/random.ts';
import { createEngine } from '../../lib/index.ts';
import { useService } from '../support/service.ts';

// Each outcome is taken and rated while all that AWS may show late is late. The lag passes only between outcomes.
const service = useService({ worstCase: 1 });

const ways = {
  async library(settings, levels) {
    const engine = createEngine(settings);
    engine.addLevels(levels);
    return engine;
  },
  async http(settings, levels) {
    const game = await service.newGame(settings, levels);
    await game.drained();
    return {
      next: (request) => game.post('/next', request),
      record: (outcome) => game.post('/outcomes', { outcomes: [outcome] }).then(game.drained),
      player: (id) => game.get('/players', { id }),
      level: (id) => game.get('/levels', { id }),
      answers: (level) => game.all('/answers', { level }),
      decide: (decision) => game.post('/decisions', { decisions: [decision] }).then(game.drained),
      call: game.post,
    };
  },
};

async function playThrough(game, player, results) {
  const served = [];
  for (const [index, result] of results.entries()) {
    const [{ id: level }] = (await game.next({ player })).levels;
    await game.record({ id: String(index), player, level, result });
    served.push(level);
  }
  return served;
}

describe.each(Object.entries(ways))('through %s', (_, open) => {
  it('serves the tutorial first, in order and unrated', async () => {
    const game = await open({ preset: 'paradox', tutorial: ['t2', 't1'] }, [
      { id: 't1' },
      { id: 't2' },
      { id: 'a' },
    ]);
    expect(await playThrough(game, 'p', ['win', 'loss', 'skip', 'skip'])).toEqual(['t2', 't1', 'a', 'a']);
    expect(await game.player('p')).toMatchObject({
      rating: 1500,
      deviation: 350,
      wins: 1,
      losses: 1,
      skips: 2,
    });
    expect(await game.level('t2')).toMatchObject({ rating: 1500, wins: 1 });
  });

  it('repeats no level until the pool is used up, cycle after cycle', async () => {
    const ids = ['a', 'b', 'c', 'd'];
    const game = await open(
      { preset: 'paradox' },
      ids.map((id, index) => ({ id, rating: 1000 + 300 * index })),
    );
    const served = await playThrough(game, 'p', Array(4).fill(['win', 'skip', 'loss']).flat());
    for (const start of [0, 4, 8]) expect(served.slice(start, start + 4).sort()).toEqual(ids);
  });

  it('rates a first win as Glicko-2 does', async () => {
    const game = await open({ preset: 'paradox' }, []);
    await game.record({ id: '1', player: '__proto__', level: 'constructor', result: 'win' });
    // The figures that every Glicko-2 calculator gives for two newcomers.
    expect((await game.player('__proto__')).rating).toBeCloseTo(1662.31, 2);
    expect((await game.level('constructor')).rating).toBeCloseTo(1337.69, 2);
    expect((await game.level('constructor')).deviation).toBeCloseTo(290.32, 2);
  });

  it('keeps frozen levels still, but counts their results', async () => {
    const game = await open({ frozenLevels: true }, [{ id: 'a', rating: 0 }]);
    await playThrough(game, 'p', ['loss']);
    expect(await game.level('a')).toMatchObject({ rating: 0, losses: 1 });
    expect((await game.player('p')).rating).toBeLessThan(1500);
  });

  it("returns a level's data with it", async () => {
    const data = { grid: [[1, 2]], title: 'é\uffff' };
    const game = await open({}, [{ id: 'a', data }]);
    expect((await game.next({ player: 'p' })).levels[0].data).toEqual(data);
  });
});

it.each([
  { preset: 'paradox' },
  { preset: 'default' },
  { preset: 'foldit', firstLevel: 'l3', skillChain: { s0: [], s1: ['s0'], s2: ['s1'] } },
  { pools: { default: { policy: 'increasing' }, other: { policy: 'fewest-results' } } },
  { experiment: { name: 'e', template: 'paradox' } },
  { tutorial: ['l1'], runLosses: 2, experiment: { name: 'e', template: 'foldit', freezeLevels: false } },
])('gives the same picks and ratings both ways under %j', async (settings) => {
  const levels = Array.from({ length: 12 }, (_, index) => ({
    id: `l${index}`,
    rating: 1000 + 70 * index,
    skills: [`s${index % 3}`],
    pool: index % 4 ? 'default' : 'other',
  }));
  const histories = [];
  for (const open of Object.values(ways)) {
    const game = await open({ pools: { default: {}, other: { share: 0 } }, ...settings, seed: 7 }, levels);
    const random = createRandom(1);
    const history = [];
    for (let turn = 0; turn < 33; turn++) {
      // Newcomers keep arriving, after the game has learned something.
      const player = `p${turn % 3}-${Math.floor(turn / 12)}`;
      const { levels: offers, window } = await game.next({ player });
      await game.record({
        id: `o${turn}`,
        player,
        level: offers[0].id,
        result: random() < 0.7 ? 'win' : 'loss',
      });
      history.push({
        offers,
        window,
        player: await game.player(player),
        level: await game.level(offers[0].id),
      });
    }
    histories.push(history);
  }
  expect(histories[1]).toEqual(histories[0]);
});

it.each([
  ['/waves/start', (player) => ({ player })],
  ['/groups', (player) => ({ id: 'publication', groups: [{ player, group: 'g' }] })],
  ['/tickets', (player) => ({ player, platform: 'pc' })],
  ['/repair/exclude', (player) => ({ player, excluded: false })],
])('rates a player whom %s stored early as the library rates a newcomer', async (path, body) => {
  const ratings = [];
  for (const open of Object.values(ways)) {
    const game = await open({ experiment: { name: 'e', arms: [{ name: 'only' }] } }, [{ id: 'a' }]);
    await game.call?.(path, body('late'));
    for (const player of ['p', 'q', 'r', 'late'])
      await game.record({ id: '1', player, level: 'a', result: 'loss' });
    ratings.push(await game.player('late'));
  }
  expect(ratings[1]).toEqual(ratings[0]);
});

// A task's grades travel side by side, so the ratings that they give depend a little on which arrives first.
it('gives the same picks, answers and grades both ways in a science game', async () => {
  const labels = ['x', 'y', 'z'];
  const settings = {
    pools: { training: { share: 0.2, policy: 'random' }, science: { consensus: { labels, maxAnswers: 5 } } },
    experiment: { name: 'e', arms: [{ name: 'a' }, { name: 'b', settings: { desiredWinRate: 0.6 } }] },
  };
  const levels = Array.from({ length: 26 }, (_, index) => ({
    id: String(index),
    pool: index < 3 ? 'training' : 'science',
    gold: index < 8 ? labels[index % 3] : undefined,
  }));
  const histories = [];
  for (const open of Object.values(ways)) {
    const game = await open(settings, levels);
    const random = createRandom(2);
    const history = [];
    for (let turn = 0; turn < 60; turn++) {
      const player = `p${turn % 6}`;
      const [{ id: level, reason }] = (await game.next({ player })).levels;
      await game.record({
        id: `o${turn}`,
        player,
        level,
        result: 'done',
        answer: labels[(Number(level) + (random() < 0.8 ? 0 : 1)) % 3],
      });
      if (turn === 40) await game.decide({ level: '25', answer: 'z' });
      const { consensus, wins, losses } = await game.level(level);
      const answers = (await game.answers(level)).map((answer) => [answer.player, answer.answer]);
      history.push({
        level,
        reason,
        state: consensus?.state,
        answer: consensus?.answer,
        wins,
        losses,
        answers,
      });
    }
    histories.push(history);
  }
  expect(histories[0].some(({ state }) => state === 'agreed')).toBe(true);
  expect(histories[1]).toEqual(histories[0]);
});
