import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { resolveSettings } from '../../../lib/core/settings.ts';
import { bandsOf } from '../../../lib/core/waves/bands.ts';
import { applyWave, modelForRating, resumeWaves } from '../../../lib/core/waves/rule.ts';
import { countChanges, PLAYERS, playWaves } from '../../support/wave-players.ts';

const defaults = resolveSettings({});
const literal = resolveSettings({ waves: { rule: 'literal' } });
const at = (skill) => ({ accuracy: skill, livesLost: 1 - skill, enemiesPerWave: skill, enemiesTotal: skill });
const sum = (values) => Object.values(values).reduce((a, b) => a + b, 0);
const share = fc.double({ min: 0, max: 1, noNaN: true });
const anyWave = fc.record({ accuracy: share, livesLost: share, enemiesPerWave: share, enemiesTotal: share });

function play(rules, context, waves, stored = undefined) {
  let state = resumeWaves(rules, stored, context);
  return waves.map((traits) => {
    state = applyWave(rules, state, traits);
    return state;
  });
}
const models = (states) => states.map(({ difficulty }) => difficulty);

describe("the paper's figures", () => {
  it('has its sums of ranges, and starts at their middles', () => {
    const sums = defaults.waves.models.map(({ ranges }) =>
      [0, 1].map((end) => sum(Object.values(ranges).map((range) => range[end])).toFixed(1)).join('-'),
    );
    expect(sums).toEqual(['0.6-1.9', '1.2-2.4', '1.8-3.3']);
    const { traits } = resumeWaves(defaults, undefined, { declared: 'easy' });
    expect(traits).toEqual({ accuracy: 0.15, livesLost: 0.8, enemiesPerWave: 0.15, enemiesTotal: 0.15 });
    expect(sum(traits)).toBeCloseTo(1.25, 12);
  });

  it('moves each trait towards what was seen, and keeps one that was not', () => {
    const rules = resolveSettings({ waves: { learningRate: 0.5 } });
    const [{ traits }] = play(rules, { declared: 'easy' }, [
      { accuracy: 0.55, livesLost: 0, enemiesTotal: null },
    ]);
    expect(Object.values(traits)).toEqual([0.35, 0.4, 0.15, 0.15].map((value) => expect.closeTo(value, 12)));
  });

  it('taken literally, promotes an unchanged easy player, and one who only loses lives', () => {
    const unchanged = { accuracy: 0.15, livesLost: 0.8, enemiesPerWave: 0.15, enemiesTotal: 0.15 };
    const dying = { accuracy: 0.4, livesLost: 1, enemiesPerWave: 0.4, enemiesTotal: 0.4 };
    expect(models(play(literal, { declared: 'easy' }, [unchanged]))).toEqual(['medium']);
    expect(models(play(defaults, { declared: 'easy' }, [unchanged]))).toEqual(['easy']);
    expect(play(literal, { declared: 'easy' }, Array(20).fill(dying)).at(-1).difficulty).toBe('hard');
    expect(play(defaults, { declared: 'easy' }, Array(20).fill(dying)).at(-1).difficulty).toBe('easy');
  });

  it('taken literally, reaches a model at its bound, and keeps its model below them all', () => {
    const rules = resolveSettings({ waves: { rule: 'literal', learningRate: 1 } });
    const waves = [0.2, 0.6, 0.1, 0.4].map((skill) => ({ ...at(skill), livesLost: 0 }));
    expect(models(play(rules, {}, waves))).toEqual(['easy', 'hard', 'hard', 'medium']);
  });
});

describe('the default rule', () => {
  it('has bands that meet and do not overlap', () => {
    const ends = bandsOf(defaults.waves).flatMap(({ low, high }) => [low, high]);
    expect(ends).toEqual([0, 1.3, 1.3, 2.5, 2.5, 4].map((end) => expect.closeTo(end / 4, 12)));
  });

  it("never moves a player whose waves all lie in their model's ranges", () => {
    fc.assert(
      fc.property(
        fc.constantFrom(...defaults.waves.models),
        fc.array(anyWave, { size: 'medium' }),
        (model, waves) => {
          const inside = waves.map((wave) =>
            Object.fromEntries(
              Object.entries(model.ranges).map(([name, [a, b]]) => [name, a + (b - a) * wave[name]]),
            ),
          );
          for (const name of models(play(defaults, { declared: model.name }, inside)))
            expect(name).toBe(model.name);
        },
      ),
      { seed: 1 },
    );
  });

  it('leaves by the margin, and comes back only by the wider one', () => {
    const rules = resolveSettings({ waves: { learningRate: 1 } });
    const states = play(rules, {}, [0.66, 0.67, 0.53, 0.52, 0.72, 0.73, 0].map(at));
    expect(models(states)).toEqual(['medium', 'hard', 'hard', 'medium', 'medium', 'hard', 'easy']);
    expect(states[1].variables).toEqual({ speed: 1.5, shotDelay: 0.6, halfRange: 1.5 });
  });

  it('leaves no model out of reach, however wide the margins', () => {
    const rules = resolveSettings({ waves: { hysteresis: 1, returnHysteresis: 1 } });
    expect(play(rules, { declared: 'easy' }, Array(30).fill(at(0.475))).at(-1).difficulty).toBe('medium');
  });

  const runs = (rules, player) =>
    Array.from({ length: 50 }, (_, seed) => playWaves(rules, player, 60, seed + 1));

  it.each(Object.entries(PLAYERS))('ends a simulated player where they should: %s', (_, player) => {
    for (const states of runs(defaults, player)) expect(player.suited).toContain(states.at(-1).difficulty);
  });

  it('keeps a borderline player from flapping, as the bands alone do not', () => {
    const changes = (rules) =>
      runs(rules, PLAYERS.borderline).map((run) => countChanges(PLAYERS.borderline, run));
    expect(sum(changes(defaults)) / 50).toBeLessThan(2);
    expect(
      sum(changes(resolveSettings({ waves: { hysteresis: 0, returnHysteresis: 0 } }))) / 50,
    ).toBeGreaterThan(10);
  });
});

describe('smooth variables', () => {
  const rules = resolveSettings({ waves: { smooth: true, learningRate: 1, maxChange: 0.2 } });

  it("settle halfway between two models' values for a player halfway between them", () => {
    const { variables } = play(rules, {}, Array(5).fill(at((0.475 + 0.8125) / 2))).at(-1);
    expect(Object.values(variables)).toEqual([1.25, 0.8, 1.25].map((value) => expect.closeTo(value, 9)));
  });

  it('stay within the models and the cap, and are the same after a resume', () => {
    fc.assert(
      fc.property(fc.array(anyWave), (waves) => {
        let speed = 1;
        for (const state of play(rules, {}, waves)) {
          expect(Math.abs(state.variables.speed - speed)).toBeLessThanOrEqual(0.2 * 0.75 + 1e-12);
          speed = state.variables.speed;
          expect(speed >= 0.75 && speed <= 1.5).toBe(true);
          expect(resumeWaves(rules, JSON.parse(JSON.stringify(state)))).toEqual(state);
        }
      }),
      { seed: 2 },
    );
  });
});

describe('starting and resuming', () => {
  const strong = Array(10).fill(at(1));

  it('starts from the rating', () => {
    const starts = [-5000, -151, 0, 149, 151, 5000].map((lead) => modelForRating(defaults.waves, lead));
    expect(starts).toEqual(['easy', 'easy', 'medium', 'medium', 'hard', 'hard']);
  });

  it('carries over, until the player declares another type', () => {
    const stored = play(defaults, { declared: 'easy' }, strong).at(-1);
    expect(resumeWaves(defaults, stored, { declared: 'easy', play: 2 }).difficulty).toBe('hard');
    expect(resumeWaves(defaults, stored, { declared: 'medium' })).toMatchObject({
      difficulty: 'medium',
      waves: 10,
    });
  });

  it('adapts by segment', () => {
    const rules = resolveSettings({ adaptivity: { segments: { casual: 'fixed' } } });
    const ends = ['casual', 'hardcore', 'constructor'].map((segment) =>
      play(rules, { segment }, strong).at(-1),
    );
    expect(models(ends)).toEqual(['medium', 'hard', 'hard']);
  });

  it.each([
    ['adaptive-first', ['hard', 'easy', 'hard']],
    ['fixed-first', ['easy', 'hard', 'easy']],
  ])('alternates from play to play, each from the start: %s', (mode, ends) => {
    const rules = resolveSettings({ adaptivity: { mode } });
    let state;
    for (const [index, end] of ends.entries()) {
      const context = { declared: 'easy', play: index + 1 };
      expect(resumeWaves(rules, state, context)).toMatchObject({
        difficulty: 'easy',
        traits: { accuracy: 0.15 },
      });
      state = play(rules, context, strong, state).at(-1);
      expect(state.difficulty).toBe(end);
    }
  });

  it('takes a state into settings with other traits, models and variables', () => {
    const stored = play(defaults, { declared: 'easy' }, strong).at(-1);
    const waves = {
      smooth: true,
      traits: ['accuracy', 'hints'],
      models: [
        { name: 'calm', ranges: { accuracy: [0, 0.5], hints: [0.5, 1] }, variables: { fog: 0 } },
        { name: 'wild', ranges: { accuracy: [0.5, 1], hints: [0, 0.5] }, variables: { fog: 10 } },
      ],
    };
    const rules = resolveSettings({ waves });
    expect(resumeWaves(rules, stored).traits).toEqual({ accuracy: stored.traits.accuracy, hints: 0.75 });
    const [next] = play(rules, {}, [{ accuracy: 1, hints: 0 }], stored);
    expect([next.difficulty, next.variables]).toEqual(['wild', { fog: 1 }]);
  });
});

it.each([
  [{ traits: ['aim'] }, 'waves.models[0]: must have a range for each trait'],
  [{ traits: ['constructor'] }, 'reserved'],
  [{ learningRate: 0 }, 'waves.learningRate'],
  [{ models: [] }, 'waves.models'],
  [{ models: [0, 2, 1].map((index) => defaults.waves.models[index]) }, 'waves.models[2]: must have ranges'],
  [
    { models: defaults.waves.models.map((model, n) => ({ ...model, variables: { [`v${n}`]: 1 } })) },
    'same variables',
  ],
])('refuses settings that the rule could not follow: %#', (waves, message) => {
  expect(() => resolveSettings({ waves })).toThrow(message);
});
