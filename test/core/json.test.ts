import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseJson, parseMessage, sameJson } from '../../lib/core/json.ts';

const STEAM_ID = '76561197960287931';

test('an integer keeps its digits, as a number if it can', () => {
  fc.assert(
    fc.property(fc.bigInt({ min: -(10n ** 30n), max: 10n ** 30n }), (integer) => {
      expect(String(parseJson(`{"a": [${integer}]}`).a[0])).toBe(String(integer));
    }),
    { seed: 1 },
  );
  expect(parseJson('[9007199254740992, 9007199254740993]')).toEqual([2 ** 53, '9007199254740993']);
});

test('what JavaScript wrote is read as JSON.parse reads it, beside a long integer too', () => {
  fc.assert(
    fc.property(fc.json(), (json) => {
      expect(parseJson(`[${json},${STEAM_ID}]`)).toEqual([JSON.parse(json), STEAM_ID]);
    }),
    { seed: 2 },
  );
  const others = `["\\" ${STEAM_ID}", 0.${STEAM_ID}, ${STEAM_ID}.5, ${STEAM_ID}e-3]`;
  expect(parseJson(others)).toEqual(JSON.parse(others));
  expect(() => parseJson(`{${STEAM_ID}: 1}`)).toThrow(SyntaxError);
});

test('in a message, only data changes', () => {
  expect(parseMessage(`{"outcomes": [{"score": ${STEAM_ID}, "data": {"by": ${STEAM_ID}}}]}`)).toEqual({
    outcomes: [{ score: Number(STEAM_ID), data: { by: STEAM_ID } }],
  });
  expect(() => parseMessage(`${'['.repeat(20_000)}${STEAM_ID}${']'.repeat(20_000)}`)).not.toThrow();
});

test.each([
  [{ a: 1, b: [STEAM_ID] }, { b: [Number(STEAM_ID)], a: 1, c: undefined }, true],
  [STEAM_ID, '76561197960287932', false],
  ['12', 12, false],
  [[], {}, false],
  [{ a: null }, { b: null }, false],
])('%j and %j are the same: %s', (a, b, expected) => {
  expect([sameJson(a, b), sameJson(b, a)]).toEqual([expected, expected]);
});

test('the deepest data that fits an outcome can be compared', () => {
  const nested = (leaf) => JSON.parse(`${'['.repeat(2047)}${leaf}${']'.repeat(2047)}`);
  expect([sameJson(nested(1), nested(1)), sameJson(nested(1), nested(2))]).toEqual([true, false]);
});
