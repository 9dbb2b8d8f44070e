import { expect, it } from 'vitest';
import { resolveSettings } from '../../../lib/core/settings.ts';
import { GameStore } from '../../../lib/service/games/store/games.ts';

function open(settings) {
  const item = {
    type: 'settings',
    version: 1,
    number: 1,
    uid: 'u',
    settings: JSON.stringify(settings),
  };
  return new GameStore({ query: async () => ({ items: [item] }) }).get('g');
}

it('fills in what settings that an earlier release stored lack', async () => {
  const { guestOutcomesPerDay: _, ...earlier } = resolveSettings({});
  expect((await open(earlier)).rules.settings.guestOutcomesPerDay).toBe(2000);
});
