import { expect, it } from 'vitest';
import { ITEMS } from '../../lib/service/items.ts';

it("lists every feature's items, each type once", () => {
  const features = import.meta.glob(['../../lib/service/*/**/items.ts', '!**/platform/**'], { eager: true });
  const declared = Object.values(features).flatMap((exported) =>
    Object.values(exported).flatMap(Object.keys),
  );
  expect(ITEMS.map(({ type }) => type).sort()).toEqual(declared.sort());
  expect(new Set(declared).size).toBe(declared.length);
});
