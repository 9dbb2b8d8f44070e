import { describe, expect, it } from 'vitest';
import { recycle } from '../../../lib/core/engine/steps.ts';
import { countEach, ELO_FORECAST, equalLevels, range, setUp } from '../support.ts';

describe('difficulty', () => {
  const catalogue = [2280, 2450, 2800].map((rating) => ({ id: `r${rating}`, rating }));
  const nextFor = (desiredWinRate) =>
    setUp({ model: ELO_FORECAST, desiredWinRate, playerStart: { rating: 2285 } }, catalogue).engine.next({
      player: 'ann',
    });

  it('follows the desired rate for a strong player too', () => {
    expect(nextFor(0.5)).toMatchObject({
      levels: [{ id: 'r2280', rating: 2280, winProbability: expect.closeTo(0.5072, 4) }],
      window: 0.05,
    });
    expect(nextFor(0.3).levels).toMatchObject([{ id: 'r2450', winProbability: expect.closeTo(0.2789, 4) }]);
  });

  it('says by its window that no level is near the target', () => {
    expect(nextFor(0.9)).toMatchObject({ levels: [{ id: 'r2280' }], window: 0.4 });
  });

  it('counts the edge of a window as inside it', () => {
    const { engine } = setUp({ model: ELO_FORECAST, desiredWinRate: 0.65 }, [{ id: 'even' }]);
    expect(engine.next({ player: 'ann' }).window).toBe(0.15);
  });

  it('keeps up with twenty straight wins', () => {
    const levels = range(600).map((index) => ({ id: `l${index}`, rating: 1000 + index * 10, deviation: 50 }));
    const { engine, play } = setUp({ model: ELO_FORECAST, desiredWinRate: 0.5 }, levels);
    for (const _win of range(20)) {
      const [offer] = engine.next({ player: 'ann' }).levels;
      expect(Math.abs(offer.rating - (engine.player('ann')?.rating ?? 1500))).toBeLessThan(35);
      play('ann', offer.id);
    }
    expect(engine.player('ann').rating).toBeGreaterThan(2200);
  });
});

describe('tutorials', () => {
  const tutorial = ['t1', 't2', 't3'];

  it('come first, in order and unrated, whatever their result', () => {
    const { engine, playNext } = setUp({ tutorial }, [{ id: 't2', rating: 900 }, { id: 'a' }]);
    expect(['win', 'loss', 'skip'].map((result) => playNext('ann', result))).toEqual(tutorial);
    expect(engine.player('ann')).toMatchObject({ rating: 1500, wins: 1, losses: 1, skips: 1 });
    expect(engine.level('t2')).toMatchObject({ rating: 900, losses: 1 });
    expect(range(3).map(() => playNext('ann'))).toEqual(['a', 'a', 'a']);
  });

  it('fill a batch before the pool does, and are marked', () => {
    const { engine, play } = setUp({ tutorial }, [{ id: 'a' }]);
    play('ann', 't2');
    expect(engine.next({ player: 'ann', count: 5 }).levels).toMatchObject([
      { id: 't1', reason: 'tutorial' },
      { id: 't3', reason: 'tutorial' },
      { id: 'a', reason: 'windowed' },
    ]);
  });

  it('pass over a withdrawn step', () => {
    expect(setUp({ tutorial }, [{ id: 't1', active: false }]).offers('ann')).toEqual(['t2']);
  });
});

describe('seen levels', () => {
  it.each(['win', 'loss', 'skip', 'done'])('leave the pool after a %s, for that player alone', (result) => {
    const { play, offers } = setUp({}, equalLevels(2));
    play('ann', 'l0', result);
    expect(offers('ann', { count: 2 })).toEqual(['l1']);
    expect(offers('bob', { count: 2 })).toHaveLength(2);
  });

  it('include one that another device finished, and each play of it counts', () => {
    const { engine, play, offers } = setUp({}, equalLevels(10));
    const [first] = offers('ann', { count: 5 });
    play('ann', first);
    play('ann', first);
    expect(offers('ann', { count: 10 })).toHaveLength(9);
    expect(offers('ann', { count: 10 })).not.toContain(first);
    expect(engine.level(first).wins).toBe(2);
  });

  it('are remembered on both sides of the 1,200 that fit in the player, and forgotten on recycling', () => {
    const { play, offers } = setUp({}, equalLevels(1300));
    const left = ['l0', 'l1199', 'l1200', 'l1299'];
    for (const _cycle of range(2)) {
      for (const { id } of equalLevels(1300)) if (!left.includes(id)) play('ann', id, 'skip');
      expect(offers('ann', { count: 10 }).sort()).toEqual(left);
      for (const id of left) play('ann', id, 'skip');
      expect(offers('ann', { count: 100 })).toHaveLength(100);
    }
  });
});

describe('recycling', () => {
  it('avoids the level just played, however often it is asked', () => {
    const { play, offers } = setUp({ model: ELO_FORECAST, desiredWinRate: 0.5 }, [
      { id: 'far', rating: 2500 },
      { id: 'near' },
    ]);
    play('ann', 'far', 'skip');
    play('ann', 'near', 'skip');
    expect([offers('ann'), offers('ann')]).toEqual([['far'], ['far']]);
  });

  it('serves the only level again', () => {
    const { playNext } = setUp({}, equalLevels(1));
    expect(range(3).map(() => playNext('ann'))).toEqual(['l0', 'l0', 'l0']);
  });

  it('leaves other pools as they were', () => {
    const { play, playNext, offers } = setUp({ pools: { default: {}, bonus: { share: 0 } } }, [
      ...equalLevels(2),
      { id: 'x', pool: 'bonus' },
    ]);
    play('ann', 'l0');
    for (const _turn of range(3)) expect(playNext('ann', 'win', { pool: 'bonus' })).toBe('x');
    expect(offers('ann', { count: 3 })).toEqual(['l1']);
  });

  it('ignores a late request to start a cycle that has begun', () => {
    const player = { seen: [{ pool: 'default', cycle: 2, inline: '1', spilled: false }] };
    for (const cycle of [1, 2]) expect(recycle(player, { pool: 'default', cycle })).toBe(player);
  });
});

describe('a request', () => {
  it('gets the same answer until something changes, and another under another seed', () => {
    const batch = (seed) => setUp({ seed }, equalLevels(100)).offers('ann', { count: 5 });
    expect(batch(1)).toEqual(batch(1));
    expect(batch(1)).not.toEqual(batch(2));
  });

  it('gets nothing from an empty game or an unknown pool, and creates no player', () => {
    expect(setUp().offers('ann')).toEqual([]);
    const { engine, offers } = setUp({}, equalLevels(3));
    expect(offers('ann', { pool: 'nowhere' })).toEqual([]);
    expect(engine.players()).toEqual([]);
  });
});

describe('retirement', () => {
  it('leaves one level of a hundred, then none', () => {
    const { play, offers } = setUp({}, equalLevels(100, { retireAfter: 1 }));
    expect(offers('ann', { count: 5 })).toHaveLength(5);
    for (const index of range(99)) play('bob', `l${index}`, 'done');
    expect(offers('ann', { count: 5 })).toEqual(['l99']);
    play('bob', 'l99', 'done');
    expect([offers('ann'), offers('bob')]).toEqual([[], []]);
  });

  it('gives eighty who ask at once a task each, and turns nobody away once all are held', () => {
    const { offers } = setUp({}, equalLevels(100, { retireAfter: 1 }));
    const served = range(120).map((index) => offers(`p${index}`)[0]);
    expect(new Set(served.slice(0, 80)).size).toBe(80);
    expect(served).not.toContain(undefined);
  });

  it('is not outrun by sixty newcomers who ask at once', () => {
    const { offers } = setUp({}, equalLevels(100, { retireAfter: 20 }));
    const counts = countEach(range(60).map((index) => offers(`p${index}`)[0]));
    expect(Math.max(...counts.values())).toBeLessThan(6);
  });

  it('keeps a late result, and does not count skips', () => {
    const { engine, play } = setUp({}, [{ id: 'a', retireAfter: 1 }]);
    play('cy', 'a', 'skip');
    expect(engine.level('a').retired).toBe(false);
    play('ann', 'a');
    play('bob', 'a');
    expect(engine.level('a')).toMatchObject({ retired: true, wins: 2 });
  });

  it('follows a change of the limit at once', () => {
    const { engine, play, offers } = setUp({}, [{ id: 'a', retireAfter: 4 }]);
    for (const index of range(3)) play(`p${index}`, 'a');
    expect(offers('ann')).toEqual(['a']);
    engine.addLevels([{ id: 'a', retireAfter: 3 }]);
    expect(offers('ann')).toEqual([]);
    engine.addLevels([{ id: 'a', retireAfter: null }]);
    expect(offers('ann')).toEqual(['a']);
  });
});
