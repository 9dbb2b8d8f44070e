import { expect, it } from 'vitest';
import { createGame } from '../../demo/puzzle/game.ts';
import { openStorage } from '../../lib/client/storage.ts';
import { memoryStorage } from '../support/web-storage.ts';

/** A service that offers the levels not yet won, each solved by pressing cell 0, and adds 100 for a win. */
function setUp(entries) {
  const service = { player: 'first', won: [], meanwhile: undefined };
  const client = {
    report: ({ level }) => service.won.push(level),
    guest: async () => ({ player: service.player }),
    async next() {
      const ids = ['a', 'b', 'c', 'd'].filter((id) => !service.won.includes(id));
      const levels = ids.map((id) => ({ id, rating: 1000, data: { size: 4, lit: [0, 1, 4], par: 1 } }));
      const reply = { levels, player: { rating: 1300 + 100 * service.won.length } };
      const { meanwhile } = service;
      service.meanwhile = undefined;
      await meanwhile?.();
      return reply;
    },
  };
  const storage = memoryStorage(entries);
  return { service, openTab: () => createGame(client, openStorage('', storage, console.warn)) };
}

it("does not let one tab's late reply undo a win in another", async () => {
  const { service, openTab } = setUp();
  const [fast, slow] = [openTab(), openTab()];
  await fast.refill();
  service.meanwhile = async () => {
    fast.press(0);
    await fast.refill();
    fast.advance();
  };
  await slow.refill();
  expect(fast.read()).toMatchObject({
    rating: 1400,
    attempt: { offer: { id: 'b' } },
    hand: [{ id: 'c' }, { id: 'd' }],
  });
});

it('goes on by one level when both tabs ask to', async () => {
  const { openTab } = setUp();
  const tabs = [openTab(), openTab()];
  await tabs[0].refill();
  tabs[0].press(0);
  for (const tab of tabs) tab.advance();
  expect(tabs[1].read().attempt.offer.id).toBe('b');
});

it("keeps the first release's save for its guest, and shows a new guest none of it", async () => {
  const history = [{ rating: 1000, result: 'win' }];
  const { service, openTab } = setUp([
    ['lights out', JSON.stringify({ hand: [], history, player: 'first' })],
  ]);
  const game = openTab();
  await game.refill();
  expect(game.read()).toMatchObject({ history, isRated: true });
  service.player = 'second';
  await game.refill();
  expect(game.read()).toMatchObject({ player: 'second', history: [], isRated: false });
});
