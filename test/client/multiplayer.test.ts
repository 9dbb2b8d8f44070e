import { expect, it, onTestFinished } from 'vitest';
import { createClient } from '../../lib/client/index.ts';
import { findMatch, leaveMatch } from '../../lib/client/multiplayer.ts';
import { newPublicGame } from '../support/guests.ts';
import { useService } from '../support/service.ts';

const service = useService();

async function setUp(settings) {
  const { game, key } = await newPublicGame(service, settings);
  function newClient(options) {
    const client = createClient({ url: service.runtime.url, game: game.name, key, onError() {}, ...options });
    onTestFinished(client.close);
    return client;
  }
  const open = (more) =>
    game.post('/rounds', { rounds: [{ id: 'a', platform: 'pc', capacity: 4, ...more }] });
  const statusOf = async (client) =>
    (await game.get('/tickets', { player: (await client.guest()).player })).status;
  return { newClient, open, statusOf };
}

it("waits for a party of guests, gives them the round's data, and leaves", async () => {
  const { newClient, open, statusOf } = await setUp();
  await open({ data: { port: 7777 } });
  const [ann, bo] = [newClient(), newClient()];
  const party = { platform: 'pc', partyCode: 'k7m2qx', partySize: 2 };
  let second;
  const first = await findMatch(ann, {
    ...party,
    onWaiting({ gathered }) {
      if (gathered === 1) second ??= findMatch(bo, party);
    },
  });
  const seat = { status: 'matched', round: 'a', data: { port: 7777 } };
  expect([first, await second]).toMatchObject([seat, seat]);
  await leaveMatch(ann);
  expect([await statusOf(ann), await statusOf(bo)]).toEqual(['left', 'matched']);
});

it('withdraws on cancelling, and not the search that follows at once', async () => {
  const { newClient, open, statusOf } = await setUp();
  const client = newClient();
  const cancel = (then) => {
    const stop = new AbortController();
    const onWaiting = () => {
      stop.abort();
      then?.();
    };
    return expect(
      findMatch(client, { platform: 'pc', signal: stop.signal, onWaiting }),
    ).rejects.toMatchObject({ name: 'AbortError' });
  };
  await cancel();
  expect(await statusOf(client)).toBe('cancelled');
  let again;
  await cancel(() => {
    again = findMatch(client, { platform: 'pc' });
  });
  await open();
  expect((await again).round).toBe('a');
});

it('polls on through a failure, and ends when the ticket expires', async () => {
  const { newClient } = await setUp({ matching: { ticketSeconds: 0.5 } });
  let failures = 0;
  const client = newClient({
    fetch: (url, init) =>
      init.method === 'GET' && failures++ === 0
        ? Promise.resolve(new Response('', { status: 503, headers: { 'retry-after': '9' } }))
        : fetch(url, init),
  });
  expect([(await findMatch(client, { platform: 'pc' })).status, failures]).toEqual(['expired', 2]);
});
