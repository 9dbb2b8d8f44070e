import fc from 'fast-check';
import { expect, it } from 'vitest';
import { Ledger } from '../../../lib/service/budget/ledger.ts';

/** Out of a budget of 100. `sharing` is what each game's guests have spent, and `gone` what deleted games' have. */
function ledgerOf(sharing, trusted = 0, gone = 0) {
  const games = sharing.map((guests, index) => [`g${index}`, { trusted: 0, guests }]);
  return new Ledger(
    new Map([...games, ['other', { trusted, guests: gone }]]),
    new Map(games.map(([name]) => [name, name])),
  );
}

it.each([
  ['one game', [0], 0, 0, 75],
  ['three games', [25, 3, 0], 0, 0, 25],
  ['trusted keys within their fifth', [0, 0], 20, 0, 37.5],
  ['trusted keys past their fifth', [0, 0], 55, 0, 20],
  ['two games that open after another has spent it all', [75, 0, 0], 0, 0, 2.5],
  ['a deleted game', [0, 0], 0, 30, 25],
  ['nothing left', [0], 0, 90, 0],
])('gives the share for %s', (_, sharing, trusted, gone, share) => {
  expect(ledgerOf(sharing, trusted, gone).guestShare(100)).toBeCloseTo(share);
});

it("lets no game's guests lower another's share, or reach the reserve, by spending theirs", () => {
  const amount = fc.nat(25);
  const property = fc.property(
    fc.array(amount, { minLength: 1, maxLength: 3 }),
    fc.nat(90),
    amount,
    (spent, trusted, gone) => {
      const before = ledgerOf(spent, trusted, gone);
      const share = before.guestShare(100);
      fc.pre(spent.some((own) => own < share));
      const after = ledgerOf(
        spent.map((own) => Math.max(own, share)),
        trusted,
        gone,
      );
      expect(after.guestShare(100)).toBeCloseTo(share);
      expect(after.total - trusted).toBeLessThan(80.001);
      expect(after.total).toBeLessThan(95.001);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 500 });
});
