import fc from 'fast-check';
import { expect, it } from 'vitest';
import { resolveSettings } from '../../lib/core/settings.ts';
import { diffSettings, mergePatch, patchSettings } from '../../lib/core/settings-changes.ts';

// From appendix A of RFC 7396.
it.each([
  [{ a: 'b' }, { b: 'c' }, { a: 'b', b: 'c' }],
  [{ a: 'b', b: 'c' }, { a: null }, { b: 'c' }],
  [{ a: ['b'] }, { a: 'c' }, { a: 'c' }],
  [{ a: { b: 'c' } }, { a: { b: 'd', c: null } }, { a: { b: 'd' } }],
  [{ a: [{ b: 'c' }] }, { a: [1] }, { a: [1] }],
  [{ e: null }, { a: 1 }, { e: null, a: 1 }],
  [[1, 2], { a: 'b', c: null }, { a: 'b' }],
  [{}, { a: { bb: { ccc: null } } }, { a: { bb: {} } }],
])('merges %j with %j', (target, patch, result) => {
  expect(mergePatch(target, patch)).toEqual(result);
});

it('takes __proto__ for a name like any other, and refuses endless nesting', () => {
  expect(Object.keys(mergePatch({}, JSON.parse('{"__proto__": {"a": 1}}')))).toEqual(['__proto__']);
  expect(() => mergePatch({}, JSON.parse(`${'{"a":'.repeat(5000)}1${'}'.repeat(5000)}`))).toThrow('nested');
});

it("turns off with null what can be off, and gives the rest their preset's value", () => {
  const settings = resolveSettings({ desiredWinRate: 0.9, tooHard: 0.3 });
  expect(patchSettings(settings, { desiredWinRate: null, tooHard: null })).toMatchObject({
    desiredWinRate: 0.7,
    tooHard: null,
  });
  expect(() => patchSettings(settings, { desiredWinrate: null })).toThrow('desiredWinrate: is not a setting');
});

it('changes with the preset all that had not been set by hand', () => {
  expect(patchSettings(resolveSettings({ window: 0.1 }), { preset: 'paradox' })).toEqual(
    resolveSettings({ preset: 'paradox', window: 0.1 }),
  );
});

it('lists differences that turn one object into the other', () => {
  const name = fc.constantFrom('a', 'b', 'c');
  const { object } = fc.letrec((tie) => ({
    object: fc.dictionary(
      name,
      fc.oneof({ maxDepth: 3 }, fc.integer(), fc.array(fc.integer()), tie('object')),
    ),
  }));
  fc.assert(
    fc.property(object, object, (from, to) => {
      const patches = diffSettings(from, to).map(({ path, to = null }) =>
        path.split('.').reduceRight((inner, key) => ({ [key]: inner }), to),
      );
      expect(patches.reduce((merged, patch) => mergePatch(merged, patch), from)).toEqual(to);
    }),
    { seed: 1 },
  );
});
