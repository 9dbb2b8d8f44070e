import { describe, expect, it } from 'vitest';
import { createEngine } from '../../../lib/index.ts';
import { chiSquared, countEach, ELO_FORECAST, equalLevels, range, setUp } from '../support.ts';

const scattered = (size) =>
  range(size).map((index) => ({ id: `l${index}`, rating: 1000 + ((index * 7919) % size) * (1000 / size) }));

describe.each([20, 1500])('in a pool of %d', (size) => {
  it('increasing serves every player the levels by rating', () => {
    const levels = scattered(size);
    const { playNext } = setUp({ policy: 'increasing', frozenLevels: true }, levels);
    const byRating = levels.toSorted((a, b) => a.rating - b.rating).map(({ id }) => id);
    for (const player of ['p', 'q'])
      expect(range(20).map(() => playNext(player))).toEqual(byRating.slice(0, 20));
  });

  it("fixed-order serves the designer's list, and then again", () => {
    const order = ['l7', 'l3', 'l12'];
    const { playNext } = setUp({ policy: 'fixed-order', order }, scattered(size));
    expect(range(6).map(() => playNext('p', 'loss'))).toEqual([...order, ...order]);
  });

  it('random is even over ratings', () => {
    const { engine } = setUp({ policy: 'random' }, scattered(size));
    const bands = range(2000).map((player) =>
      Math.floor(engine.next({ player: `p${player}` }).levels[0].rating / 100),
    );
    expect(countEach(bands).size).toBe(10);
    expect(chiSquared([...countEach(bands).values()])).toBeLessThan(27.88); // 9 degrees of freedom, p = 0.001
  });

  it('fewest-results gives every level one result before any gets two', () => {
    const { playNext } = setUp({ policy: 'fewest-results' }, equalLevels(size));
    expect(new Set(range(size).map((turn) => playNext(`p${turn % 7}`, 'done'))).size).toBe(size);
  });

  it('most-informative prefers an uncertain level near even odds', () => {
    const levels = scattered(size).map((level) => ({ ...level, deviation: 40 }));
    const extra = [
      { id: 'near', rating: 1510 },
      { id: 'far', rating: 2900 },
    ];
    expect(setUp({ policy: 'most-informative' }, [...levels, ...extra]).offers('p')).toEqual(['near']);
  });

  it('offers an easier, a matched and a harder level, with their odds', () => {
    const { engine } = setUp({ model: ELO_FORECAST, desiredWinRate: 0.6 }, scattered(size));
    const { levels } = engine.next({ player: 'p', choices: true });
    expect(levels.map(({ choice }) => choice)).toEqual(['easier', 'matched', 'harder']);
    const [easier, matched, harder] = levels.map(({ winProbability }) => winProbability);
    expect(Math.abs(matched - 0.6)).toBeLessThanOrEqual(0.05);
    expect(Math.abs(easier - matched - 0.15)).toBeLessThan(0.04);
    expect(Math.abs(matched - harder - 0.15)).toBeLessThan(0.04);
  });
});

it('leaves out a choice that the pool cannot offer', () => {
  const { engine } = setUp({ preset: 'paradox' }, [
    { id: 'easy', rating: 1150 },
    { id: 'hard', rating: 1800 },
  ]);
  expect(engine.next({ player: 'p', choices: true }).levels).toMatchObject([
    { id: 'easy', choice: 'matched' },
    { id: 'hard', choice: 'harder' },
  ]);
});

it('refuses fixed-order without an order', () => {
  expect(() => createEngine({ pools: { a: { policy: 'fixed-order' } } })).toThrow('order:');
});

describe('pools', () => {
  const levels = [
    ...equalLevels(200, { pool: 'training' }),
    ...range(200).map((index) => ({ id: `t${index}`, pool: 'science' })),
  ];
  const playPools = (pools, turns, player = 'p') => {
    const { engine, play } = setUp({ pools }, levels);
    return range(turns).map(() => {
      const [{ id, pool }] = engine.next({ player }).levels;
      play(player, id, pool === 'science' ? 'done' : 'win');
      return pool;
    });
  };

  it('get their shares, which may change with experience', () => {
    const share = {
      curve: 'table',
      over: 'played',
      points: [
        [49, 0.75],
        [50, 0.05],
      ],
    };
    const served = playPools(
      { training: { share }, science: { share: 0.25, policy: 'fewest-results' } },
      110,
    );
    const training = (from, to) => served.slice(from, to).filter((pool) => pool === 'training').length;
    expect(Math.abs(training(0, 50) - 37.5)).toBeLessThan(2);
    expect(Math.abs(training(50, 110) - 10)).toBeLessThan(2);
  });

  it('open at their rating, even when asked for by name', () => {
    const pools = { training: {}, science: { minRating: 1600, share: 1 } };
    const { engine, play, offers } = setUp({ preset: 'paradox', pools }, levels);
    expect(offers('p', { count: 20 }).filter((id) => id.startsWith('t'))).toEqual([]);
    expect(engine.next({ player: 'p', pool: 'science' })).toMatchObject({
      levels: [],
      empty: 'rating-too-low',
    });
    play('p', 'l0', 'win');
    expect(offers('p', { pool: 'science' })).toHaveLength(1);
  });

  it('ask for results as well as a rating, and the tutorial gives none', () => {
    const pools = { training: {}, science: { minRating: 1400 } };
    const { engine, play, offers } = setUp({ pools, tutorial: ['a', 'b', 'c'] }, levels);
    for (const level of ['a', 'b', 'c', 'l0', 'l1']) play('p', level);
    expect(offers('p', { count: 20 }).filter((id) => id.startsWith('t'))).toEqual([]);
    expect(engine.next({ player: 'p', pool: 'science' }).empty).toBe('rating-too-low');
    play('p', 'l2');
    expect(offers('p', { pool: 'science' })).toHaveLength(1);
  });

  it.each([{}, { pool: 'science' }])(
    'let in a player who has nowhere to earn results, asked %j',
    (request) => {
      const pools = { few: {}, science: { minRating: 1400 }, expert: { minRating: 2000 } };
      const more = [
        { id: 'only', pool: 'few' },
        { id: 'x', pool: 'expert' },
      ];
      const { engine, play, offers } = setUp({ pools, recycle: false }, [...levels.slice(200), ...more]);
      expect(offers('p', request)).toEqual(request.pool ? [] : ['only']);
      play('p', 'only');
      expect(engine.next({ player: 'p', ...request }).levels).toMatchObject([{ pool: 'science' }]);
      expect(engine.next({ player: 'p', pool: 'expert' }).empty).toBe('rating-too-low');
    },
  );

  it('fill in for one that runs out', () => {
    const { offers } = setUp({ pools: { few: {}, training: { share: 0.1 }, science: { share: 0 } } }, [
      ...levels,
      { id: 'only', pool: 'few' },
    ]);
    const served = offers('p', { count: 10 });
    expect(new Set(served).size).toBe(10);
    expect(served).toContain('only');
  });

  it('never ask a volunteer the same task twice, and say when nothing is left', () => {
    const { engine, playNext } = setUp({}, equalLevels(3));
    expect(new Set(range(3).map(() => playNext('p', 'done'))).size).toBe(3);
    expect(engine.next({ player: 'p' })).toMatchObject({ levels: [], empty: 'nothing-left' });
  });

  it('flag a recycled level as a repeat, but not one added since', () => {
    const { engine, playNext } = setUp({}, equalLevels(2));
    for (const _ of range(3)) playNext('p');
    engine.addLevels([{ id: 'new' }]);
    const { levels: offered } = engine.next({ player: 'p', count: 5 });
    expect(offered.map(({ id, repeat }) => [id === 'new', repeat]).sort()).toEqual([
      [false, true],
      [true, false],
    ]);
  });
});

describe('retirement', () => {
  it('steers the second of two players away from a level with one result to go', () => {
    const { offers } = setUp({ preset: 'paradox' }, [
      { id: 'last', rating: 1150, retireAfter: 1 },
      { id: 'other' },
    ]);
    expect([offers('p'), offers('q'), offers('p')]).toEqual([['last'], ['other'], ['last']]);
  });

  it.each([
    ['fewest-results', 1],
    ['windowed', 2],
  ])(
    'keeps overshoot under one in twenty with 200 players always at work on 10,000 tasks (%s, %d each)',
    (policy, retireAfter) => {
      const { engine, play, offers } = setUp({ policy }, equalLevels(10_000, { retireAfter }));
      const working = range(200).map((player) => [`p${player}`, offers(`p${player}`)[0]]);
      // The array grows as it is walked: each player reports, then takes another task and goes to the back.
      for (const [player, task] of working) {
        play(player, task, 'done');
        working.push(...offers(player).map((next) => [player, next]));
      }
      expect(engine.levels().every(({ retired }) => retired)).toBe(true);
      expect(1 - (10_000 * retireAfter) / working.length).toBeLessThan(0.05);
    },
  );
});

describe('a grade', () => {
  const graded = () => {
    const game = setUp({ preset: 'paradox' }, [{ id: 'task', retireAfter: 2 }]);
    game.engine.record({ id: 'o', player: 'p', level: 'task', result: 'done' });
    return game.engine;
  };

  it('rates a done outcome once, without counting towards retirement', () => {
    const engine = graded();
    expect(engine.player('p').rating).toBe(1500);
    const grade = { player: 'p', id: 'o', result: 'win' };
    expect([engine.grade(grade), engine.grade(grade)]).toEqual([true, false]);
    expect(() => engine.grade({ ...grade, result: 'loss' })).toThrow('already has a different grade');
    expect(engine.player('p').rating).toBeCloseTo(1662.31, 2);
    expect(engine.level('task')).toMatchObject({ wins: 1, done: 1, retired: false });
  });

  it('needs a done outcome, and cannot be forged as an outcome', () => {
    const engine = graded();
    engine.record({ id: 'won', player: 'p', level: 'task', result: 'win' });
    expect(() => engine.grade({ player: 'p', id: 'won', result: 'loss' })).toThrow('only a done outcome');
    expect(() => engine.grade({ player: 'q', id: 'o', result: 'loss' })).toThrow('no stored outcome');
    expect(() => engine.record({ id: 'x', player: 'p', level: 'task', result: 'win', grades: 'o' })).toThrow(
      'grades',
    );
  });
});
