import { describe, expect, it } from 'vitest';
import { generateSet, RECIPES } from '../../../bench/consensus/generated.ts';
import { live, majority, offline, scoreOf } from '../../../bench/consensus/methods.ts';

const setOf = (name) => generateSet(name, { ...RECIPES[name], tasks: 700 }, 11);

describe.each(['one label in 9 of 10', 'a third spam', 'no gold'])('a generated crowd: %s', (name) => {
  const set = setOf(name);

  it('gets more right live than at a lead of three, from no more answers, and knows how sure it is', () => {
    const [ours, plain] = [live({}), majority(3)].map((method) => scoreOf(method, set, [1]));
    expect(ours.right).toBeGreaterThan(plain.right);
    expect(ours.answers).toBeLessThan(plain.answers);
    expect(Math.abs(ours.stated - ours.right)).toBeLessThan(0.07);
  });

  it('gets more right offline than a majority', () => {
    expect(scoreOf(offline({}), set, [1]).right).toBeGreaterThan(scoreOf(majority(Infinity), set, [1]).right);
  });
});

it.each(['200 labels', 'one-off volunteers'])('is as good offline as a majority with %s', (name) => {
  const set = setOf(name);
  expect(scoreOf(offline({}), set, [1]).right).toBeGreaterThanOrEqual(
    scoreOf(majority(Infinity), set, [1]).right - 0.005,
  );
});
