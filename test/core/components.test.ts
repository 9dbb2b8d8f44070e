import { expect, it } from 'vitest';
import { outcomeSchema } from '../../lib/core/outcome.ts';
import { resolveSettings } from '../../lib/core/settings.ts';
import { createEngine } from '../../lib/index.ts';
import { playerMessage } from '../../lib/service/play/store/messages.ts';

const counts = (tries, successes = 0) => ({ tries, successes });

function play(...reports) {
  const engine = createEngine();
  engine.addLevels([{ id: 'a' }]);
  for (const [id, components] of reports)
    engine.record({ id, player: 'ann', level: 'a', result: 'skip', components });
  return engine.player('ann');
}

it('adds each outcome to the profile once', () => {
  const first = ['1', { kill: counts(3, 1), constructor: counts(1, 1), unused: counts(0) }];
  const { components } = play(first, first, ['2'], ['3', { kill: counts(2, 2) }]);
  expect(components).toEqual({ kill: counts(5, 3), constructor: counts(1, 1) });
  expect(play(['1'], ['2', {}])).not.toHaveProperty('components');
});

it('forgets the component tried longest ago once there are 100', () => {
  const reports = Array.from({ length: 150 }, (_, index) => [
    `${index}`,
    { [`c${index}`]: counts(1), daily: counts(1) },
  ]);
  const { components } = play(...reports);
  expect(Object.keys(components)).toHaveLength(100);
  expect([components.daily, components.c51, components.c50]).toEqual([counts(150), counts(1), undefined]);
});

it.each([
  [{ kill: counts(1, 2) }, 'components.kill.successes: must not be more than tries'],
  [{ kill: counts(1.5) }, 'components.kill.tries'],
  [{ kill: counts(1_000_001) }, 'at most 1000000 tries'],
  [
    Object.fromEntries(Array.from({ length: 40 }, (_, index) => [`c${index}`, counts(1)])),
    'at most 1024 bytes',
  ],
])('refuses bad components, case %#', (components, reason) => {
  expect(() => play(['1', components])).toThrow(reason);
});

it('fits 100 outcomes of the largest size in one queue message', () => {
  const id = '\u0001'.repeat(256);
  const longest = 0.0000012345678901234567;
  const outcome = outcomeSchema.parse({
    ...{ id, player: id, level: id, result: 'loss', time: '2027-01-01T00:00:00.12345678901234+01:00' },
    ...{ credit: longest, seconds: longest, moves: longest, score: -longest, data: 'x'.repeat(4094) },
    components: Object.fromEntries([...'abcdefghijk'].map((letter) => [letter.repeat(64), counts(1)])),
  });
  const game = { name: 'g'.repeat(63), uid: 'u'.repeat(22), rules: { version: 1 } };
  const { body } = playerMessage(
    game,
    id,
    { outcomes: Array(100).fill(outcome) },
    { receivedAt: Date.now() },
  );
  expect(Buffer.byteLength(body)).toBeLessThan(1_030_000);
});

it('takes trees as a setting, within limits', () => {
  const chain = (depth) => ({
    name: `n${depth}`,
    ...(depth > 1 && { operator: 'and', children: [chain(depth - 1)] }),
  });
  expect(resolveSettings({})).toMatchObject({ componentTrees: [], successRateDelta: 0.1 });
  expect(resolveSettings({ componentTrees: [chain(8)] }).componentTrees).toEqual([chain(8)]);
  expect(() => resolveSettings({ componentTrees: [chain(9)] })).toThrow('at most 8 levels deep');
  expect(() => resolveSettings({ componentTrees: Array(26).fill(chain(8)) })).toThrow('at most 200 nodes');
});
