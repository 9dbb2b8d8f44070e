import { describe, expect, it } from 'vitest';
import { createEngine } from '../../../lib/index.ts';
import { range, setUp } from '../support.ts';

const foldit = (settings, levels) => setUp({ preset: 'foldit', ...settings }, levels);

/** Glickman's E with the level's deviation alone, in his Glicko-1 notation. */
function expectedWinRate(player, { rating, deviation }) {
  const q = Math.LN10 / 400;
  const g = 1 / Math.sqrt(1 + (3 * q * q * deviation * deviation) / Math.PI ** 2);
  return 1 / (1 + 10 ** ((-g * (player - rating)) / 400));
}

it('starts a player at rating 1, wanting nine wins in ten', () => {
  const reply = foldit({}, [{ id: 'a' }]).engine.next({ player: 'p' });
  expect(reply.player.rating).toBe(1);
  expect(reply.desiredWinRate).toBeCloseTo(0.9, 5);
});

it.each([40, 2000])('serves the closest win rate among %d levels as ratings move', (size) => {
  const levels = range(size).map((index) => ({
    id: `l${index}`,
    rating: -900 + (2400 * index) / size,
    deviation: 60 + (index % 7) * 40,
  }));
  const { engine, play } = foldit({}, levels);
  const completed = new Map(range(10).map((player) => [`p${player}`, new Set()]));
  for (const turn of range(200)) {
    const player = `p${turn % 10}`;
    const reply = engine.next({ player });
    const gap = (level) => Math.abs(expectedWinRate(reply.player.rating, level) - reply.desiredWinRate);
    const open = engine.levels().filter(({ id }) => !completed.get(player).has(id));
    const [{ id }] = reply.levels;
    expect(gap(engine.level(id))).toBeLessThanOrEqual(
      Math.max(size > 300 ? 0.002 : 0, Math.min(...open.map(gap))),
    );
    play(player, id, turn % 3 ? 'win' : 'loss');
    if (turn % 3) completed.get(player).add(id);
  }
});

it('gives everyone the same first level, and rates it', () => {
  const { engine, playNext } = foldit({ firstLevel: 'intro' }, [
    { id: 'intro', rating: 900 },
    { id: 'easy', rating: -400 },
  ]);
  expect(engine.next({ player: 'p' }).levels[0]).toMatchObject({ id: 'intro', reason: 'first-level' });
  expect([playNext('p', 'loss'), playNext('q'), playNext('p')]).toEqual(['intro', 'intro', 'easy']);
  expect(engine.player('q').rating).toBeGreaterThan(1);
});

it('keeps a level in the pool until it is completed', () => {
  const { engine, play, offers } = foldit({}, [{ id: 'a' }, { id: 'b' }, { id: 'c' }, { id: 'd' }]);
  play('p', 'a', 'loss');
  play('p', 'b', 'skip');
  play('p', 'c', 'win');
  expect(offers('p', { count: 4 }).sort()).toEqual(['a', 'b', 'd']);
  const repeats = engine.next({ player: 'p', count: 4 }).levels.filter(({ repeat }) => repeat);
  expect(repeats.map(({ id }) => id).sort()).toEqual(['a', 'b']);
});

it('moves on from a skipped level, and comes back to it when all are skipped', () => {
  const levels = [-380, -300, -200, 400].map((rating, index) => ({ id: 'abcd'[index], rating }));
  const { playNext } = foldit({}, levels);
  expect(range(9).map(() => playNext('p', 'skip'))).toEqual([...'abcdabcda']);
  expect([playNext('q', 'skip'), playNext('q', 'loss'), playNext('q')]).toEqual([...'aba']);
  const single = foldit({}, [{ id: 'only' }]);
  expect(range(2).map(() => single.playNext('p', 'skip'))).toEqual(['only', 'only']);
});

it('ends a run at three losses, and lets the player start another', () => {
  const { engine, play } = foldit({}, [{ id: 'a' }, { id: 'b' }]);
  const runAfter = (result) => play('p', 'a', result) && engine.next({ player: 'p' }).run;
  expect(['loss', 'win', 'loss', 'skip', 'loss', 'loss'].map(runAfter)).toEqual([
    { number: 1, losses: 1, ended: false },
    { number: 1, losses: 1, ended: false },
    { number: 1, losses: 2, ended: false },
    { number: 1, losses: 2, ended: false },
    { number: 1, losses: 3, ended: true },
    { number: 2, losses: 1, ended: false },
  ]);
});

describe('a skill chain', () => {
  const skillChain = {
    pull: [],
    shake: ['pull'],
    wiggle: ['shake'],
    bands: ['pull'],
    design: ['wiggle', 'bands'],
  };
  const levelFor = (skill, rating) => ({ id: skill, skills: [skill], rating });

  it('serves one link from what the player has shown, however well a further level fits', () => {
    const levels = [
      levelFor('pull', 1500),
      levelFor('shake', 1400),
      levelFor('wiggle', -500),
      levelFor('design', -500),
    ];
    const { playNext } = foldit({ skillChain }, levels);
    expect(['loss', 'win', 'win', 'win', 'win'].map((result) => playNext('p', result))).toEqual([
      'pull',
      'pull',
      'shake',
      'wiggle',
      'design',
    ]);
  });

  it('widens link by link when no level is that near', () => {
    const { offers } = foldit({ skillChain }, [
      levelFor('design', -500),
      levelFor('wiggle', 0),
      levelFor('bands', 1900),
    ]);
    expect(offers('p', { count: 3 })).toEqual(['bands', 'wiggle', 'design']);
  });

  it("grants a won level's prerequisites too", () => {
    const { play, offers } = foldit({ skillChain }, [
      levelFor('wiggle', 0),
      levelFor('bands', 300),
      levelFor('pull', 5000),
    ]);
    play('p', 'wiggle');
    expect(offers('p')).toEqual(['bands']);
  });

  it('is ignored by the random and increasing arms', () => {
    const levels = [levelFor('pull', 100), levelFor('design', 0)];
    expect(foldit({ skillChain, policy: 'increasing' }, levels).offers('p')).toEqual(['design']);
    const { offers } = foldit({ skillChain, policy: 'random' }, levels);
    expect(new Set(range(20).flatMap((player) => offers(`p${player}`))).size).toBe(2);
  });

  it.each([
    [{ a: ['b'], b: ['c'], c: ['b'] }, 'skillChain: has a cycle: b -> c -> b'],
    [{ a: ['a'] }, 'a -> a'],
    [{ a: ['constructor'] }, '"a" needs the unknown skill "constructor"'],
    [Object.fromEntries(range(201).map((index) => [`s${index}`, []])), 'at most 200 skills'],
  ])('is refused by name when it is unsound (%#)', (chain, message) => {
    expect(() => createEngine({ skillChain: chain })).toThrow(message);
  });

  it('may be 200 skills deep and densely linked', () => {
    const chain = Object.fromEntries(
      range(200).map((index) => [
        `s${index}`,
        range(Math.min(index, 16)).map((back) => `s${index - 1 - back}`),
      ]),
    );
    expect(foldit({ skillChain: chain }, [levelFor('s199', 0), levelFor('s150', 2000)]).offers('p')).toEqual([
      's150',
    ]);
  });
});
