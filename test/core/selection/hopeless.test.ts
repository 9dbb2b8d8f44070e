import { describe, expect, it } from 'vitest';
import { drawNormal } from '../../../lib/analysis/simulation/world.ts';
import { createRandom } from '../../../lib/core/random.ts';
import { eloChance } from '../rating/support.ts';
import { ELO_FORECAST, range, setUp } from '../support.ts';

/** Ratings that stay put and forecasts that a test can work out: `easy` levels are won 70% of the time, `hard` 9%. */
const FIXED = { model: ELO_FORECAST, frozenLevels: true, playerStart: { deviation: 0 }, placement: 0 };
const easy = (count, fields = {}) =>
  range(count).map((index) => ({ id: `e${index}`, rating: 1353, ...fields }));
const HARD = { id: 'hard', rating: 1900 };

/** Players of the given true ratings each play `stay` levels. Gives each one's offers, with their true chances. */
function crowd(game, truth, skills, stay, random) {
  return skills.map((skill, index) =>
    range(stay).map(() => {
      const player = `p${skill} ${index}`;
      const [offer] = game.engine.next({ player }).levels;
      const chance = eloChance(skill, truth.get(offer.id));
      game.play(player, offer.id, random() < chance ? 'win' : 'loss');
      return { ...offer, chance };
    }),
  );
}

/** A game that has had fifty plays for each level. */
function playedGame(catalogue, size, stay) {
  const random = createRandom(stay);
  const truth = new Map(range(size).map((index) => [`l${index}`, 1500 + 250 * drawNormal(random)]));
  const guess = (rating) => (catalogue === 'unrated' ? undefined : rating + 150 * drawNormal(random));
  const game = setUp(
    {},
    Array.from(truth, ([id, rating]) => ({ id, rating: guess(rating) })),
  );
  const skills = range((size * 50) / stay).map(() => 1500 + 200 * drawNormal(random));
  return { game, truth, skills, stays: crowd(game, truth, skills, stay, random) };
}

const shareOf = (items, test) => items.filter(test).length / items.length;

describe('when every unseen level is far too hard', () => {
  const after = (results, levels, settings = {}) => {
    const game = setUp({ ...FIXED, ...settings }, levels);
    for (const [index, result] of results.entries()) game.play('ann', `e${index}`, result);
    return game;
  };
  const SIX = ['win', 'loss', 'win', 'win', 'loss', 'win'];

  it('repeats one that was lost, and not one just played', () => {
    const { engine } = after(SIX, [...easy(6), HARD]);
    expect(engine.next({ player: 'ann' }).levels).toMatchObject([
      { id: 'e1', reason: 'repeating', repeat: true },
    ]);
  });

  it('goes round the easy ones, and never has the same twice running', () => {
    const { playNext } = after(SIX, [...easy(6), HARD]);
    const served = range(12).map(() => playNext('ann'));
    expect(served).not.toContain('hard');
    for (const start of range(9)) expect(new Set(served.slice(start, start + 4)).size).toBe(4);
    expect(after(['win'], [...easy(1), HARD]).offers('ann')).toEqual(['hard']);
  });

  it('fills a batch with distinct repeats first, and keeps the hard level as a choice', () => {
    const { offers } = after(
      ['win', 'win', 'win'],
      [...easy(3), ...range(3).map((id) => ({ ...HARD, id: `h${id}` }))],
    );
    expect(offers('ann', { count: 3 }).map((id) => id[0])).toEqual(['e', 'e', 'h']);
    expect(
      after(SIX, [...easy(6), HARD])
        .offers('ann', { choices: true })
        .slice(-2),
    ).toEqual(['e1', 'hard']);
  });

  it('finds a repeat in a large pool, past the bitmap', () => {
    const hard = range(2000).map((index) => ({ id: `h${index}`, rating: 1900 + index / 4 }));
    expect(after(SIX, [...hard, ...easy(6)]).offers('ann')).toEqual(['e1']);
  });

  it.each([
    ['a game that does not recycle', SIX, {}, { recycle: false }],
    ['the published method', SIX, {}, { preset: 'paradox', desiredWinRate: 0.7 }],
    ['gold', SIX, { gold: 'sand' }, {}],
    ['a task that retires', SIX, { retireAfter: 9 }, {}],
    ['a pool where they have answered', ['done', ...SIX.slice(1)], {}, {}],
  ])('repeats nothing in %s', (_, results, fields, settings) => {
    expect(after(results, [...easy(6, fields), HARD], settings).offers('ann')).toEqual(['hard']);
  });
});

it('prefers a level that is far too easy to one that is far too hard', () => {
  // 97% and 36%, for a desired 60%.
  const levels = [
    { id: 'easy', rating: 900 },
    { id: 'hard', rating: 1600 },
  ];
  expect(setUp({ ...FIXED, desiredWinRate: 0.6 }, levels).offers('ann')).toEqual(['easy']);
});

describe('exploring', () => {
  it('keeps the boss from newcomers who have lost once', () => {
    const { play, offers } = setUp({ explore: 1 }, [
      ...easy(4, { rating: 1200, deviation: 50 }),
      { id: 'boss', rating: 1900 },
    ]);
    for (const player of range(12)) play(`p${player}`, `e${player % 4}`, 'loss');
    expect(range(12).flatMap((player) => offers(`p${player}`))).not.toContain('boss');
  });

  it.each([
    ['unrated', 100, 8],
    ['roughly rated', 100, 8],
    ['unrated', 70, 25],
  ])(
    'rates %s levels, %d of them, with few hopeless picks for players who stay for %d',
    (catalogue, size, stay) => {
      const { game, truth, stays } = playedGame(catalogue, size, stay);
      const offers = stays.flat();
      expect(
        offers.filter(({ winProbability }) => winProbability <= 0.4).length / offers.length,
      ).toBeLessThan(0.01);
      expect(stays.flatMap((own) => own.slice(0, 2)).map(({ reason }) => reason)).not.toContain('exploring');
      // One player in twenty is strong enough for a level of 1680.
      const suited = game.engine.levels().filter(({ id }) => truth.get(id) < 1680);
      expect(suited.filter(({ wins, losses }) => wins + losses >= 5).length / suited.length).toBeGreaterThan(
        0.95,
      );
      expect(
        game.engine.levels().filter(({ wins, losses }) => wins + losses > 0).length / size,
      ).toBeGreaterThan(0.95);
    },
  );

  it.each([
    ['unrated', 8],
    ['unrated', 3],
    ['roughly rated', 8],
  ])('starves no %s level that someone could suit, when players stay for %d levels', (catalogue, stay) => {
    const { game, truth, skills, stays } = playedGame(catalogue, 200, stay);
    const suited = game.engine
      .levels()
      .filter(({ id }) => skills.some((skill) => Math.abs(eloChance(skill, truth.get(id)) - 0.7) <= 0.05));
    expect(shareOf(suited, ({ wins, losses }) => wins + losses >= 5)).toBeGreaterThanOrEqual(0.99);
    // The five results of the hardest levels are most of these.
    expect(shareOf(stays.flat(), ({ winProbability }) => winProbability <= 0.4)).toBeLessThan(0.02);
    expect(shareOf(stays.flat(), ({ reason }) => reason === 'exploring')).toBeLessThan(0.25);
  });

  it('gives long shots to strong players alone', () => {
    const offered = (rating) => {
      const { play, offers } = setUp({ explore: 1, model: { name: 'bayes', learn: false } }, [
        ...easy(4, { rating, deviation: 0 }),
        { id: 'boss', rating: 2400 },
      ]);
      return range(12).flatMap((player) => {
        for (const id of ['e0', 'e1']) play(`p${player}`, id, 'win');
        return offers(`p${player}`);
      });
    };
    expect(offered(900)).not.toContain('boss');
    expect(offered(1700)).toContain('boss');
  });

  it('brings back a level that a gang of liars has put out of reach', () => {
    const random = createRandom(1);
    const truth = new Map(range(30).map((index) => [`l${index}`, 1000 + 25 * index]));
    const game = setUp(
      {},
      Array.from(truth, ([id, rating]) => ({ id, rating, deviation: 30 })),
    );
    for (const liar of range(200)) {
      // Strangers would not be believed, so each earns a record first.
      for (const id of ['l16', 'l18', 'l20', 'l22', 'l24'])
        game.play(`liar ${liar}`, id, random() < eloChance(1500, truth.get(id)) ? 'win' : 'loss');
      game.play(`liar ${liar}`, 'l14', 'loss');
    }
    expect(game.engine.level('l14').rating).toBeGreaterThan(1750);
    crowd(
      game,
      truth,
      range(300).map(() => 1500 + 200 * drawNormal(random)),
      30,
      random,
    );
    expect(Math.abs(game.engine.level('l14').rating - 1350)).toBeLessThan(100);
  });
});

describe('placement', () => {
  const levels = range(150).map((index) => ({ id: `l${index}`, rating: 800 + 10 * index, deviation: 30 }));

  it('steps down to even odds while a newcomer wins, and stops at their first loss', () => {
    const { engine, play } = setUp({ playerStart: { deviation: 200 }, policy: 'closest' }, levels);
    const offers = ['win', 'win', 'win', 'win', 'loss', 'win', 'win'].map((result) => {
      const [offer] = engine.next({ player: 'ann' }).levels;
      play('ann', offer.id, result);
      return offer;
    });
    for (const [turn, rate] of [0.7, 0.63, 0.56, 0.5, 0.5, 0.7, 0.7].entries())
      expect(Math.abs(offers[turn].winProbability - rate)).toBeLessThan(0.025);
    expect(offers.map(({ reason }) => reason === 'placing')).toEqual([
      false,
      true,
      true,
      true,
      true,
      false,
      false,
    ]);
  });

  it('takes smaller steps where the game wants few losses', () => {
    const { engine, playNext } = setUp({ desiredWinRate: 0.85, policy: 'closest' }, levels);
    for (const _ of range(4)) playNext('ann');
    expect(engine.next({ player: 'ann' }).levels[0].winProbability).toBeCloseTo(0.705, 1);
  });

  it('gives strong newcomers a harder first five, and weak ones about the same', () => {
    const truth = new Map(levels.map(({ id, rating }) => [id, rating]));
    const firstFive = (skill, settings) => {
      const game = setUp(
        { model: { name: 'bayes', learn: false }, playerStart: { deviation: 200 }, ...settings },
        levels,
      );
      const offers = crowd(game, truth, range(100).fill(skill), 5, createRandom(1)).flat();
      return offers.reduce((sum, { chance }) => sum + chance, 0) / offers.length;
    };
    expect(firstFive(1800, { placement: 0 }) - firstFive(1800, {})).toBeGreaterThan(0.04);
    expect(firstFive(1250, { placement: 0 }) - firstFive(1250, {})).toBeLessThan(0.025);
  });
});
