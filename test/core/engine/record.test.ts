import { describe, expect, it } from 'vitest';
import { MemoryGame } from '../../../lib/core/engine/memory-game.ts';
import { applyToLevel } from '../../../lib/core/engine/steps.ts';
import { resolveSettings } from '../../../lib/core/settings.ts';
import { createEngine } from '../../../lib/index.ts';
import { GLICKO2, range, setUp } from '../support.ts';

const win = { id: '1', player: 'ann', level: 'a', result: 'win' };

describe('an outcome', () => {
  it.each([
    ['skip', 'skips'],
    ['done', 'done'],
  ])('that is a %s is counted and moves no rating', (result, counter) => {
    const { engine, play } = setUp({ model: GLICKO2 });
    play('ann', 'a', result);
    for (const view of [engine.player('ann'), engine.level('a')]) {
      expect(view).toMatchObject({ rating: 1500, deviation: 350, wins: 0, losses: 0, [counter]: 1 });
    }
  });

  it('moves only the player when levels are frozen', () => {
    const { engine, play } = setUp({ model: GLICKO2, frozenLevels: true });
    play('ann', 'a');
    expect(engine.player('ann').rating).toBeCloseTo(1662.31, 2);
    expect(engine.level('a')).toMatchObject({ rating: 1500, deviation: 350, wins: 1 });
  });

  it.each([
    [0.5, 1500],
    [0, 1337.69],
  ])('with a credit of %d is rated by it', (credit, rating) => {
    const engine = createEngine({ model: GLICKO2 });
    engine.record({ ...win, credit });
    expect(engine.player('ann')).toMatchObject({ rating: expect.closeTo(rating, 2), wins: 1 });
  });

  it.each(['__proto__', 'constructor', 'toString', ' ', '🐠'.repeat(64)])(
    'takes %j as any other id',
    (id) => {
      const engine = createEngine({ model: GLICKO2 });
      expect([engine.player(id), engine.level(id)]).toEqual([undefined, undefined]);
      engine.record({ id, player: id, level: id, result: 'win' });
      expect(engine.player(id).rating).toBeCloseTo(1662.31, 2);
      expect(engine.next({ player: id }).levels).toMatchObject([{ id }]);
    },
  );

  it('leaves a record that gives the level the same rating later, in one batch', () => {
    const game = new MemoryGame(resolveSettings({ model: GLICKO2 }));
    game.editLevel({ id: 'a' });
    const before = game.levels.get('a');
    const records = range(9).map((index) =>
      game.record({ ...win, result: ['win', 'loss', 'skip'][index % 3] }, 7),
    );
    expect(records[0]).toMatchObject({ sequence: 1, receivedAt: 7, forecast: 0.5, moves: 'both' });
    expect(records[1].before).toEqual(records[0].after);
    const logged = JSON.parse(JSON.stringify(records));
    expect(logged.reduce((level, record) => applyToLevel(game.rules, level, record), before)).toEqual(
      game.levels.get('a'),
    );
  });
});

describe('an id that comes again', () => {
  it('changes nothing, however its fields are spelt', () => {
    const engine = createEngine();
    expect(engine.record({ ...win, time: '1970-01-01T01:00:01+01:00', data: { a: 1, b: 2 } })).toBe(true);
    const before = [engine.players(), engine.levels()];
    expect(engine.record({ data: { b: 2, a: 1 }, time: 1000, score: null, moves: undefined, ...win })).toBe(
      false,
    );
    expect([engine.players(), engine.levels()]).toEqual(before);
  });

  it.each([{ result: 'loss' }, { level: 'b' }, { score: 0 }, { data: [] }])(
    'is a conflict with %j',
    (change) => {
      const engine = createEngine();
      engine.record(win);
      const before = [engine.players(), engine.levels()];
      expect(() => engine.record({ ...win, ...change })).toThrow(/^id: conflict/);
      expect([engine.players(), engine.levels()]).toEqual(before);
    },
  );

  it('is compared with what was sent, even if the caller has reused the object', () => {
    const engine = createEngine();
    const outcome = { ...win, data: { lives: 3 } };
    engine.record(outcome);
    outcome.data.lives = 2;
    outcome.result = 'loss';
    expect(engine.record({ ...win, data: { lives: 3 } })).toBe(false);
  });

  it('is new for another player', () => {
    const engine = createEngine();
    expect([engine.record(win), engine.record({ ...win, player: 'bob' })]).toEqual([true, true]);
    expect(engine.level('a').wins).toBe(2);
  });
});
