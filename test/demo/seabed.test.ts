import fc from 'fast-check';
import { expect, it } from 'vitest';
import { choosePatches, LABELS } from '../../demo/seabed/pictures.ts';
import { createRandom } from '../../lib/core/random.ts';

it('fills every picture, with its answer ahead of any other kind by two patches', () => {
  const clarities = fc.double({ min: 0, max: 1, noNaN: true });
  fc.assert(
    fc.property(fc.nat(), fc.constantFrom(...LABELS), clarities, (seed, truth, clarity) => {
      const patches = choosePatches(createRandom(seed), truth, clarity);
      const count = (label) => patches.filter((patch) => patch === label).length;
      expect(patches).toHaveLength(24);
      for (const other of LABELS.filter((label) => label !== truth))
        expect(count(truth) - count(other)).toBeGreaterThanOrEqual(2);
    }),
    { seed: 1 },
  );
});
