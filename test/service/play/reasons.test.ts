import { expect, it, onTestFinished } from 'vitest';
import { createClient } from '../../../lib/client/index.ts';
import { newPublicGame } from '../../support/guests.ts';
import { useService } from '../../support/service.ts';

const service = useService();

async function reasonsOf(game, player) {
  await game.drained();
  const log = await game.all('/outcomes', { player });
  return log.sort((a, b) => a.sequence - b.sequence).map(({ reason }) => reason);
}

it("logs why a guest's level was offered, though their client does not say", async () => {
  const { game, newGuest } = await newPublicGame(service, { tutorial: ['a'] });
  const guest = await newGuest();
  const { player } = guest;
  const outcomes = [];
  const expected = [];
  for (const id of ['1', '2', '3']) {
    // Each is sent again with the next, as it would be until it is confirmed.
    const { levels, rejected } = await guest.post('/next', { player, outcomes });
    expect(rejected).toEqual([]);
    outcomes.push({ id, player, level: levels[0].id, result: 'win' });
    expected.push(levels[0].reason);
  }
  await guest.post('/outcomes', { outcomes: [...outcomes, { ...outcomes[0], id: 'retry' }] });
  expect(expected).toEqual(['tutorial', 'windowed', 'placing']);
  expect(await reasonsOf(game, player)).toEqual([...expected, undefined]);
});

it('logs the reason that a server sends back, and takes a resend without it for the same outcome', async () => {
  const { game } = await newPublicGame(service);
  const outcome = { id: '1', player: 'ann', level: 'a', result: 'win' };
  await game.post('/outcomes', { outcomes: [{ ...outcome, reason: 'exploring' }] });
  await game.drained();
  const { rejected } = await game.post('/outcomes', {
    outcomes: [outcome, { ...outcome, id: '2', reason: 'whim' }],
  });
  expect(rejected).toMatchObject([{ index: 1, reason: expect.stringContaining('reason') }]);
  expect(await reasonsOf(game, 'ann')).toEqual(['exploring']);
});

it('is sent by the client, for the first result on an offer', async () => {
  const { game } = await newPublicGame(service, { policy: 'random' });
  const { key } = await game.post('/keys', { role: 'server' });
  const client = createClient({ url: service.runtime.url, game: game.name, key, player: 'ann' });
  onTestFinished(client.close);
  const [{ id: level }] = (await client.next()).levels;
  client.report({ level, result: 'loss' });
  await client.next({ level, result: 'win' });
  expect(await reasonsOf(game, 'ann')).toEqual(['random', undefined]);
});
