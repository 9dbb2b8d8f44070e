import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { MemoryGame } from '../../lib/core/engine/memory-game.ts';
import { viewLevel } from '../../lib/core/engine/views.ts';
import { hasTag, tagOf, withTag } from '../../lib/core/recent.ts';
import { resolveSettings } from '../../lib/core/settings.ts';
import { playScience } from '../support/science-world.ts';
import { range, setUp } from './support.ts';

const labels = ['coral', 'sand', 'rock'];
const pools = { default: { consensus: { labels } } };
const tasks = (length) => range(length).map((index) => ({ id: `t${index}` }));
const golds = (length, fields) =>
  range(length).map((index) => ({ id: `g${index}`, gold: labels[index % 3], ...fields }));
const truthOf = (id) => labels[Number(id.slice(1)) % 3];
const said = (player, level, answer = truthOf(level), id = level) => ({
  id,
  player,
  level,
  result: 'done',
  answer,
});

it('sends hard tasks to strong volunteers, and beats a fixed count with no more effort', () => {
  const world = { seed: 9, tasks: 600, volunteers: 30, labels: 4, ease: 0.3 };
  const consensus = playScience(world);
  const fixed = playScience(world, Math.ceil(consensus.effort));
  expect(consensus.correlation).toBeGreaterThan(0.3);
  expect(consensus.right).toBeGreaterThan(fixed.right);
  expect(consensus.mostOpen).toBeLessThan(50);
});

it('finishes a started task before it begins another', () => {
  const { engine, offers } = setUp({ pools }, tasks(400));
  const served = range(30).map((index) => {
    const [level] = offers(`p${index}`);
    engine.record(said(`p${index}`, level));
    return level;
  });
  const begun = [...new Set(served)];
  expect(begun.slice(0, -1).map((id) => engine.level(id).consensus.state)).toEqual(
    begun.slice(1).map(() => 'agreed'),
  );
  expect(begun.length).toBeLessThanOrEqual(15);
});

it('serves gold more to a newcomer and the doubtful than to the proven, never twice, and never retires it', () => {
  const { engine, offers } = setUp({ pools }, [...tasks(500), ...golds(100, { retireAfter: 1 })]);
  const goldAmong = (player, answerTo) =>
    range(120).map(() => {
      const [level] = offers(player);
      expect(engine.record(said(player, level, answerTo(level)))).toBe(true);
      return level[0] === 'g';
    });
  const share = (turns) => turns.filter(Boolean).length / turns.length;
  const [honest, lazy] = [goldAmong('honest', truthOf), goldAmong('lazy', () => 'sand')];
  expect(share(honest.slice(0, 20))).toBeGreaterThan(share(honest.slice(60)));
  expect(share(lazy.slice(60))).toBeGreaterThan(2 * share(honest.slice(60)));
  expect(engine.levels().filter(({ gold, retired }) => gold && retired)).toEqual([]);
});

it('says that nothing is left once the tasks are done, though gold remains', () => {
  const { engine } = setUp({ pools }, [...tasks(1), ...golds(5)]);
  engine.decide({ level: 't0', answer: 'rock' });
  for (const index of range(10)) expect(engine.next({ player: `p${index}` }).empty).toBe('nothing-left');
});

describe('guests', () => {
  function guestGame(settings, levels) {
    const game = new MemoryGame(resolveSettings(settings));
    for (const level of levels) game.editLevel(level);
    const answer = (...outcome) => game.record(said(...outcome), 1, { guest: true });
    return { game, answer, stateOf: (id) => game.levels.get(id).consensus.state };
  }

  it('alone retire a task only once one of them is proven, on gold in any pool', () => {
    const { game, answer, stateOf } = guestGame({ pools: { ...pools, training: {} } }, [
      ...tasks(1),
      ...golds(9, { pool: 'training' }),
    ]);
    for (const index of range(8)) answer(`stranger${index}`, 't0');
    expect(stateOf('t0')).toBe('open');
    const offered = (player) => game.next(player, { count: 1, pool: 'default', time: 1, guest: true }).levels;
    expect(offered('another')).toEqual([]);

    expect(viewLevel(game.levels.get('t0')).awaitsProof).toBe(true);
    for (const { id } of golds(9)) answer('proven', id);
    expect(offered('proven')).toMatchObject([{ id: 't0' }]);
    answer('proven', 't0');
    expect(stateOf('t0')).toBe('agreed');
  });

  it.each([
    ['has gold of its own', [{ id: 'hidden', gold: 'sand' }], true],
    ['has none', [], undefined],
  ])('are unproven by gold that training shows, or not, as the pool %s', (_, own, unproven) => {
    const shown = golds(9, { pool: 'training' });
    const settings = { pools: { ...pools, training: { showVerdict: true } } };
    const { answer } = guestGame(settings, [...tasks(1), ...shown, ...own]);
    for (const { id } of shown) answer('told', id);
    expect(answer('told', 't0').unproven).toBe(unproven);
  });

  it('prove nothing by answering one gold level again and again', () => {
    const { answer } = guestGame({ pools }, [...tasks(1), ...golds(3)]);
    for (const index of range(30)) answer('cheat', `g${index % 3}`, undefined, String(index));
    expect(answer('cheat', 't0').unproven).toBe(true);
  });

  it.each([
    [{}, []],
    [{ requireProof: false }, golds(3)],
  ])('retire a task unproven where the pool has %j and there is no gold to need', (pool, gold) => {
    const { answer, stateOf } = guestGame({ pools: { default: { ...pools.default, ...pool } } }, [
      ...tasks(1),
      ...gold,
    ]);
    for (const index of range(8)) answer(`stranger${index}`, 't0');
    expect(stateOf('t0')).toBe('agreed');
  });
});

it('refuses an arm that asks another question', () => {
  const arms = [{ name: 'a', settings: { pools: { default: { consensus: { labels: ['x', 'y'] } } } } }];
  expect(() => resolveSettings({ pools, experiment: { name: 'e', arms } })).toThrow(
    'pools.default.consensus',
  );
});

it('remembers exactly the latest names', () => {
  const names = fc.array(fc.integer({ min: 0, max: 30 }).map(String));
  const remembers = (added) => {
    const recent = added.reduce((memory, name) => withTag(memory, tagOf(name), 8), '');
    const latest = [...new Set(added.toReversed())].slice(0, 8);
    return range(31).every((name) => hasTag(recent, tagOf(String(name))) === latest.includes(String(name)));
  };
  fc.assert(fc.property(names, remembers), { seed: 1 });
});

it('judges an answer to gold whatever result came with it, as an imported log has its own', () => {
  const { engine } = setUp({ pools }, golds(1));
  engine.record({ ...said('ann', 'g0', 'rock'), result: 'win' });
  expect(engine.player('ann')).toMatchObject({ wins: 0, losses: 1 });
});
