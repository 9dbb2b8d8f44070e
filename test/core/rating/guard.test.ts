import { describe, expect, it } from 'vitest';
import { createRandom } from '../../../lib/core/random.ts';
import { gameOf, play } from './support.ts';

/** How far `meddle`, done 1,000 times, moves a level that 150 players have settled. */
function shift(settings, meddle) {
  const game = gameOf(settings);
  const random = createRandom(1);
  for (let player = 0; player < 150; player++) {
    for (const level of ['a', 'b', 'c', 'target']) play(game, `p${player}`, level, random() < 0.6);
  }
  const rating = () => game.levels.get('target').estimate.rating;
  const before = rating();
  for (let round = 0; round < 1000; round++) meddle(game, round, random);
  return rating() - before;
}

const PATTERNS = {
  alone: () => [],
  'in turn with three others': () => ['a', 'b', 'c'],
  'with twelve other levels in between': (round) =>
    Array.from({ length: 12 }, (_, index) => `other ${(12 * round + index) % 500}`),
};

describe.each([{}, { model: { name: 'glicko2', guard: true } }])('the guard, with %j', (settings) => {
  describe.each([true, false])('when one player always gets won: %s', (won) => {
    it.each(Object.entries(PATTERNS))('holds for a level played %s', (_, between) => {
      const moved = shift(settings, (game, round) => {
        play(game, 'eve', 'target', won);
        for (const level of between(round)) play(game, 'eve', level, !won);
      });
      expect(Math.abs(moved)).toBeLessThan(25);
    });
  });
});

it('still knows a player on a level that many others play in between', () => {
  const moved = (guard, evePlays) =>
    shift({ model: { name: 'bayes', guard, learn: false } }, (game, round) => {
      if (evePlays) play(game, 'eve', 'target', false);
      for (let index = 0; index < 10; index++) play(game, 'eve', `other ${(10 * round + index) % 500}`, true);
      for (let index = 0; index < 20; index++) play(game, `q${round} ${index}`, 'target', index % 5 < 3);
    });
  const withoutEve = moved(true, false);
  expect(Math.abs(moved(true, true) - withoutEve)).toBeLessThan(25);
  expect(moved(false, true) - withoutEve).toBeGreaterThan(25);
});

it('keeps one player from deciding where newcomers start', () => {
  const game = gameOf();
  for (let player = 0; player < 400; player++) {
    for (const [index, level] of ['a', 'b', 'target'].entries())
      play(game, `p${player}`, level, (player + index) % 2);
  }
  for (let round = 0; round < 500; round++) {
    play(game, 'eve', 'target', false);
    for (let index = 0; index < 10; index++) play(game, 'eve', `other ${index}`, (round + index) % 2);
  }
  expect(Math.abs(game.predict('new player', 'target', 0) - 0.5)).toBeLessThan(0.05);
});

it('is off in the published method', () => {
  expect(shift({ preset: 'paradox' }, (game) => play(game, 'eve', 'target', false))).toBeGreaterThan(25);
});
