import { expect, it } from 'vitest';
import * as z from 'zod';
import { resolveSettings, settingsSchema } from '../../../lib/core/settings.ts';
import { digest } from '../../../lib/service/digest.ts';
import { GameStore, SETTINGS_SCHEMA } from '../../../lib/service/store/games.ts';

it('has a SETTINGS_SCHEMA that is the digest of the schema: set it to the expected value if that changed', () => {
  const json = JSON.stringify(z.toJSONSchema(settingsSchema, { io: 'input' }), (name, value) =>
    name === 'description' && typeof value === 'string' ? undefined : value,
  );
  expect(SETTINGS_SCHEMA).toBe(digest(8, json));
});

function open(settings, schema) {
  const item = {
    type: 'settings',
    version: 1,
    number: 1,
    uid: 'u',
    settings: JSON.stringify(settings),
    schema,
  };
  return new GameStore({ query: async () => ({ items: [item] }) }).get('g');
}

it.each([undefined, 'another'])('fills in what settings stored under the schema %s lack', async (schema) => {
  const { guestOutcomesPerDay: _, ...earlier } = resolveSettings({});
  expect((await open(earlier, schema)).rules.settings.guestOutcomesPerDay).toBe(2000);
});

it.each([
  { preset: 'default' },
  { preset: 'foldit', pools: { default: {} }, skillChain: { a: [], b: ['a'] }, tutorial: ['t'] },
  { preset: 'paradox', experiment: { name: 'e', template: 'paradox' } },
])('opens %j the same with and without a second check', async (input) => {
  const plain = ({ model: _, arms, ...rules }) => ({ ...rules, arms: [...arms.values()].map(plain) });
  const settings = resolveSettings(input);
  const [trusted, checked] = await Promise.all([open(settings, SETTINGS_SCHEMA), open(settings)]);
  expect(plain(trusted.rules)).toEqual(plain(checked.rules));
});
