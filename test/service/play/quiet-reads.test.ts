import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { createMeteredService } from '../../../bench/support/metered-service.ts';

beforeEach(() => vi.useFakeTimers({ toFake: ['Date'] }));
afterEach(() => vi.useRealTimers());
const pass = (seconds) => vi.setSystemTime(Date.now() + seconds * 1000);

/** A game that has had one play, two minutes ago. */
async function quietGame(levels) {
  const service = createMeteredService();
  await service.call('PUT', '', {});
  await service.call('POST', '/levels', {
    levels: Array.from({ length: levels }, (_, n) => ({ id: `l${n}` })),
  });
  const play = (id) =>
    service.call('POST', '/next', { player: 'p', outcomes: [{ id, level: `l${id}`, result: 'win' }] });
  await play('1');
  await service.drain();
  pass(120);
  const send = vi.spyOn(service.table, 'send');
  const callsDuring = async (work) => {
    send.mockClear();
    await work();
    return send.mock.calls.map(([{ input }]) => input);
  };
  return { ...service, play, callsDuring };
}

const readsSettings = (input) => input.ExpressionAttributeValues?.[':partition']?.S === 'game#bench';

it('rates a lone outcome with four writes, and without reading the settings that its message names', async () => {
  const game = await quietGame(5);
  await game.play('2');
  const calls = await game.callsDuring(game.drain);
  expect(calls.filter(readsSettings)).toEqual([]);
  const written = calls.flatMap(({ Item, Key }) => (Item ?? Key)?.pk.S.split('#')[0] ?? []);
  // The log item lies in the player's partition.
  expect(written).toEqual(['player', 'level', 'player', 'terms']);
  expect((await game.call('GET', '/pools')).items).toMatchObject([{ levels: 5, results: 2 }]);
});

it('rates an outcome that has waited under the settings in force by then', async () => {
  const game = await quietGame(5);
  await game.play('2');
  await game.call('PUT', '', { desiredWinRate: 0.5 });
  pass(3);
  await game.drain();
  const { items } = await game.call('GET', '/outcomes?player=p');
  expect(items.map(({ settings }) => settings)).toEqual([1, 2]);
});

it('does not try again to read a large pool whole for each play', async () => {
  const game = await quietGame(400);
  const calls = await game.callsDuring(() => game.play('2'));
  expect(Math.max(...calls.map(({ Limit = 0 }) => Limit))).toBeLessThan(100);
});
