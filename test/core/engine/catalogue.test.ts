import { expect, it } from 'vitest';
import { GLICKO2, range, setUp } from '../support.ts';

function playedLevel() {
  const game = setUp({ model: GLICKO2 }, [{ id: 'a', rating: 1700, revision: 1 }]);
  for (const index of range(10)) game.play(`p${index}`, 'a', index % 2 ? 'win' : 'loss');
  return { ...game, learned: game.engine.level('a') };
}

it('keeps a rating or deviation of zero, and negative ratings', () => {
  const { engine } = setUp({ model: GLICKO2 }, [
    { id: 'zero', rating: 0, deviation: 0 },
    { id: 'easy', rating: -449.2 },
  ]);
  expect(engine.levels()).toMatchObject([{ rating: 0, deviation: 0 }, { rating: -449.2 }]);
});

it('keeps the fields that an edit leaves out', () => {
  const level = { id: 'a', rating: 1700, skills: ['fold'], pool: 'bonus', retireAfter: 5, data: { x: 1 } };
  const { engine } = setUp({ model: GLICKO2, pools: { default: {}, bonus: { share: 0 } } }, [
    level,
    { id: 'a', active: false },
  ]);
  expect(engine.levels()).toMatchObject([{ ...level, active: false }]);
});

it('takes a new guess at a level that nobody has been rated on', () => {
  const { engine, play } = setUp({ model: GLICKO2 }, [{ id: 'a', rating: 1700 }]);
  play('ann', 'a', 'skip');
  engine.addLevels([{ id: 'a', rating: 1200 }]);
  expect(engine.level('a').rating).toBe(1200);
});

it('keeps a learned rating when the catalogue is posted again', () => {
  const { engine, learned } = playedLevel();
  engine.addLevels([{ id: 'a', rating: 1000, revision: '1' }]);
  expect(engine.level('a')).toMatchObject({ rating: learned.rating, deviation: learned.deviation });
});

it('makes a revised level uncertain again, at its learned rating unless the guess is new', () => {
  const { engine, learned } = playedLevel();
  engine.addLevels([{ id: 'a', rating: 1700, revision: 2 }]);
  expect(engine.level('a')).toMatchObject({ rating: learned.rating, deviation: 350, wins: 5 });
  engine.addLevels([{ id: 'a', rating: 1000, revision: 3 }]);
  expect(engine.level('a').rating).toBe(1000);
});

it('shows each edit in the very next pick', () => {
  const { engine, offers } = setUp(
    { model: GLICKO2, desiredWinRate: 0.5, pools: { default: {}, bonus: { share: 0 } } },
    [{ id: 'a' }, { id: 'b', rating: 2000 }],
  );
  const after = (edit) => {
    engine.addLevels([edit]);
    return offers('ann');
  };
  expect(offers('ann')).toEqual(['a']);
  expect(after({ id: 'a', active: false })).toEqual(['b']);
  expect(after({ id: 'a', active: true })).toEqual(['a']);
  expect(after({ id: 'a', rating: 3000 })).toEqual(['b']);
  expect(after({ id: 'b', pool: 'bonus' })).toEqual(['a']);
  expect(after({ id: 'c' })).toEqual(['c']);
  expect(offers('ann', { pool: 'bonus' })).toEqual(['b']);
});

it('serves a copy of a level’s data, until null clears it', () => {
  const data = { tiles: [1] };
  const { engine } = setUp({}, [{ id: 'a', data }]);
  data.tiles.push(2);
  engine.next({ player: 'ann' }).levels[0].data.tiles.push(3);
  expect(engine.next({ player: 'ann' }).levels[0].data).toEqual({ tiles: [1] });
  engine.addLevels([{ id: 'a', data: null }]);
  expect(engine.level('a').data).toBeUndefined();
});
