import { beforeAll, expect, it } from 'vitest';
import { callerFor, useService } from '../../support/service.ts';

const service = useService();
let game;
let ids = 0;
beforeAll(async () => {
  game = await service.newGame({}, [{ id: 'a' }]);
});

const many = (length, make) => Array.from({ length }, (_, index) => make(index));
/** Two bytes a character, so that a limit counted in characters would show. */
const bytes = (size) => 'é'.repeat(size >> 1) + 'x'.repeat(size & 1);
const json = (size) => bytes(size - 2);

const level = (fields) => game.call('POST', '/levels', { levels: [{ id: `l${ids++}`, ...fields }] });
const settings = (body) => game.withKey(service.runtime.adminKey).call('PUT', '', body);
const next = (fields) => game.call('POST', '/next', { player: 'p', ...fields });
const outcomeOf = (fields) => ({ id: `o${ids++}`, player: 'p', level: 'a', result: 'win', ...fields });
async function outcome(fields) {
  const { body } = await game.call('POST', '/outcomes', { outcomes: [outcomeOf(fields)] });
  return { status: body.accepted === 1 ? 200 : 400, body: { detail: body.rejected[0]?.reason } };
}

it.each([
  [
    'game',
    63,
    64,
    (size) => callerFor(service.runtime, 'g'.repeat(size), service.runtime.adminKey).call('PUT', ''),
  ],
  ['id', 256, 257, (size) => outcome({ id: bytes(size) })],
  ['player', 256, 257, (size) => outcome({ player: bytes(size) })],
  ['level', 256, 257, (size) => outcome({ level: bytes(size) })],
  ['data', 4096, 4097, (size) => outcome({ data: json(size) })],
  ['credit', 1, 1.001, (credit) => outcome({ credit })],
  ['credit', 0, -0.001, (credit) => outcome({ credit })],
  ['outcomes', 100, 101, (size) => next({ outcomes: many(size, () => outcomeOf()) })],
  ['count', 100, 101, (count) => next({ count })],
  [
    'levels',
    500,
    501,
    (size) => game.call('POST', '/levels', { levels: many(size, (id) => ({ id: `m${id}` })) }),
  ],
  ['id', 256, 257, (size) => level({ id: bytes(size) })],
  ['data', 16_384, 16_385, (size) => level({ data: json(size) })],
  ['skills', 16, 17, (size) => level({ skills: many(size, (index) => `${index}`.padEnd(64, 's')) })],
  ['skills', 64, 65, (size) => level({ skills: [bytes(size)] })],
  ['pool', 63, 64, (size) => level({ id: bytes(256), pool: 'p'.repeat(size), active: false })],
  ['rating', 10_000, 10_000.01, (rating) => level({ rating })],
  ['rating', -10_000, -10_000.01, (rating) => level({ rating })],
  ['deviation', 350, 350.01, (deviation) => level({ deviation })],
  ['limit', 1000, 1001, (limit) => game.call('GET', `/levels?limit=${limit}`)],
  [
    'tutorial',
    100,
    101,
    (size) => settings({ tutorial: many(size, (index) => `${index}`.padEnd(256, 't')) }),
  ],
  ['desiredWinRate', 1, 1.001, (desiredWinRate) => settings({ desiredWinRate })],
  ['desiredWinRate', 0, -0.001, (desiredWinRate) => settings({ desiredWinRate })],
  ['window', 0.001, 0.0009, (window) => settings({ window })],
  ['window', 1, 1.001, (window) => settings({ window })],
  ['playerStart', 10_000, 10_000.01, (rating) => settings({ playerStart: { rating } })],
])('%s works at %d and is refused by name at %d (%#)', async (field, within, past, send) => {
  expect(await send(past)).toMatchObject({ status: 400, body: { detail: expect.stringContaining(field) } });
  expect(await send(within)).toMatchObject({ status: 200 });
  // What was accepted must also get through the queues, and leave the game playable.
  await game.drained();
  expect(await game.get('/status')).toMatchObject({ deadLetters: 0 });
  expect(await next({ player: `new${ids++}` })).toMatchObject({ status: 200, body: { levels: [{}] } });
});

it('serves 100 levels with the largest data', async () => {
  const own = await service.newGame();
  const levels = many(100, (id) => ({ id: `l${id}`, data: '"'.repeat(8191) }));
  await own.post('/levels', { levels: levels.slice(0, 50) });
  await own.post('/levels', { levels: levels.slice(50) });
  const reply = await own.post('/next', { player: 'p', count: 100 });
  expect(reply.levels.map(({ data }) => data)).toEqual(levels.map(({ data }) => data));
});

it('takes 100 outcomes in a message to the queue, and dead-letters 101', async () => {
  const own = await service.newGame();
  for (const size of [101, 100]) {
    await service.sendToQueue({
      type: 'outcomes',
      version: 1,
      game: own.name,
      outcomes: many(size, () => outcomeOf()),
    });
  }
  await own.drained();
  expect(await own.get('/players', { id: 'p' })).toMatchObject({ wins: 100 });
  expect(await service.takeDeadLetters()).toMatchObject([{ reason: expect.stringContaining('outcomes:') }]);
});
