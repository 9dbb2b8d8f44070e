import { createHash } from 'node:crypto';
import { expect, it } from 'vitest';
import { compileRules } from '../../lib/core/compile-rules.ts';
import { resolveSettings } from '../../lib/core/settings.ts';
import { createEngine } from '../../lib/index.ts';
import { chiSquared, countEach, range, setUp } from './support.ts';

const halves = (name) => ({ name, arms: [{ name: 'a' }, { name: 'b' }] });
const armsIn = (experiment, players) => {
  const engine = createEngine({ experiment });
  return range(players).map((index) => engine.next({ player: `p${index}` }).experiment.arm);
};

it('assigns by the SHA-256 of the name and the player, which must never change', () => {
  const firstBit = (index) => createHash('sha256').update(`exp1:p${index}`).digest()[0] >> 7;
  expect(armsIn(halves('exp1'), 200)).toEqual(range(200).map((index) => 'ab'[firstBit(index)]));
});

it('assigns independently in experiments with similar names', () => {
  const [first, second] = [armsIn(halves('exp1'), 10_000), armsIn(halves('exp2'), 10_000)];
  const cells = countEach(first.map((arm, index) => arm + second[index]));
  expect(cells.size).toBe(4);
  expect(chiSquared([...cells.values()])).toBeLessThan(16.27); // 3 degrees of freedom, p = 0.001
});

it('follows the weights, and keeps a weight of 0', () => {
  const arms = [
    { name: 'none', weight: 0 },
    { name: 'one', weight: 1 },
    { name: 'three', weight: 3 },
  ];
  const counts = countEach(armsIn({ name: 'e', arms }, 4000));
  expect(counts.has('none')).toBe(false);
  expect(Math.abs(counts.get('three') - 3000)).toBeLessThan(90); // 3.3 standard errors
});

it("serves each arm of the papers' templates by its own rule, and freezes only settled levels", () => {
  const levels = [
    { id: 'easiest', rating: -2000 },
    { id: 'fitting', rating: 1150, deviation: 60 },
  ];
  const { engine, play } = setUp(
    { preset: 'paradox', experiment: { name: 'e', template: 'paradox' } },
    levels,
  );
  const replies = range(60).map((index) => engine.next({ player: `p${index}` }));
  expect(
    [...new Set(replies.map((reply) => `${reply.experiment.arm} ${reply.levels[0].id}`))].sort(),
  ).toEqual(['increasing easiest', 'matchmaking fitting', 'random easiest', 'random fitting']);
  play('p0', 'fitting', 'loss');
  expect(engine.level('fitting').rating).toBe(1150);
  play('p1', 'easiest', 'loss');
  expect(engine.level('easiest').rating).toBeGreaterThan(-2000);
  const { arms } = createEngine({ experiment: { name: 'e', template: 'foldit' } }).settings.experiment;
  expect(arms.map(({ name }) => name)).toEqual(['logistic', 'fixed', 'random', 'linear']);
});

it.each(['default', 'foldit'])(
  "starts the foldit template's logistic arm at nine wins in ten under %s",
  (preset) => {
    const engine = createEngine({ preset, experiment: { name: 'e', template: 'foldit' } });
    const replies = range(30).map((index) => engine.next({ player: `p${index}` }));
    expect(replies.find(({ experiment }) => experiment.arm === 'logistic').desiredWinRate).toBeCloseTo(
      0.9,
      5,
    );
  },
);

it('can take only new players, or only those who consent', () => {
  const newOnly = setUp({ experiment: { ...halves('e'), newPlayersOnly: true } });
  newOnly.play('old', 'a');
  expect(newOnly.engine.next({ player: 'old' }).experiment).toBeUndefined();
  expect(newOnly.engine.next({ player: 'new' }).experiment).toBeDefined();

  const engine = createEngine({ experiment: { ...halves('e'), requireConsent: true } });
  const enrolled = [undefined, false, true, undefined].map(
    (consent) => 'experiment' in engine.next({ player: 'p', consent }),
  );
  expect(enrolled).toEqual([false, false, true, true]);
});

it.each([
  [{ name: 'e' }, '`arms` or a `template`'],
  [{ name: 'e', arms: [{ name: 'a', weight: 0 }] }, 'weight above 0'],
  [{ name: 'e', arms: [{ name: 'a' }, { name: 'a' }] }, 'different names'],
  [{ name: 'e', arms: [{ name: 'a', settings: { window: 7 } }] }, 'in the arm a, window:'],
  [{ name: 'e', arms: [{ name: 'a', settings: { model: { name: 'glicko2' } } }] }, 'model: is not a setting'],
])('refuses %j', (experiment, message) => {
  expect(() => createEngine({ experiment })).toThrow(message);
});

it("lays an arm's matching over the game's, but not what all arms share", () => {
  const withArm = (matching) =>
    resolveSettings({
      matching: { skillRatio: 3 },
      experiment: { name: 'e', arms: [{ name: 'a', settings: { matching } }] },
    });
  const { matching } = compileRules(withArm({ rule: 'skill' }), 1).arms.get('a').settings;
  expect(matching).toMatchObject({ rule: 'skill', skillRatio: 3 });
  expect(() => withArm({ decay: 0.5 })).toThrow('matching.decay: is not a setting that an arm can change');
});
