import fc from 'fast-check';
import { beforeAll, expect, it } from 'vitest';
import { useService } from '../../support/service.ts';

const service = useService();
let game;
beforeAll(async () => {
  game = await service.newGame();
});

const outcome = (id, fields) => ({ id: String(id), player: 'p', level: 'a', result: 'win', ...fields });
const many = (length, make) => Array.from({ length }, (_, index) => make(index));

it.each([
  ['POST', '/outcomes', '{"outcomes": [', 400, 'body: is not valid JSON'],
  ['POST', '/outcomes', { outcomes: 'x' }, 400, 'outcomes:'],
  ['POST', '/outcomes', { outcomes: many(101, outcome) }, 400, 'outcomes:'],
  ['POST', '/outcomes', JSON.stringify({ outcomes: [] }).padEnd(1024 * 1024 + 1), 413, 'body:'],
  ['POST', '/next', { player: 5 }, 400, 'player:'],
  ['POST', '/next', { player: 'é'.repeat(129) }, 400, 'player: must be at most 256 bytes'],
  ['POST', '/next', { player: 'p', count: 0 }, 400, 'count:'],
  ['POST', '/levels', '{"levels": [{"id": "a", "rating": 1e999}]}', 400, 'levels[0].rating:'],
  ['POST', '/levels', { levels: [{ id: 'a' }, { id: 'b', ratign: 1 }] }, 400, 'ratign'],
  ['POST', '/levels', { levels: many(501, (id) => ({ id: `l${id}` })) }, 400, 'levels:'],
  ['POST', '/keys', { role: 'admin' }, 400, 'role:'],
  ['PUT', '', { preset: 'chess' }, 400, 'preset:'],
  ['PUT', '', { desiredWinRate: 70 }, 400, 'desiredWinRate'],
  ['GET', '/players?cursor=%00', undefined, 400, 'cursor:'],
  ['GET', '/outcomes', undefined, 400, 'player:'],
  ['GET', '/players?id=nobody', undefined, 404, 'id:'],
  ['GET', '/next', undefined, 405, 'POST'],
  ['GET', '/nothing', undefined, 404, 'route'],
])(
  '%s %s refuses bad input %# as a problem that names the field',
  async (method, path, body, status, detail) => {
    const reply = await game.call(method, path, body);
    expect(reply.headers.get('content-type')).toBe('application/problem+json');
    expect(reply).toMatchObject({ status, body: { status, detail: expect.stringContaining(detail) } });
  },
);

it('accepts input just under every limit', async () => {
  const own = await service.newGame();
  const outcomes = many(100, (index) =>
    outcome(String(index).padEnd(256, '\u0001'), { player: 'é'.repeat(128), data: 'x'.repeat(4094) }),
  );
  const body = JSON.stringify({ outcomes });
  const padding = ' '.repeat(1024 * 1024 - Buffer.byteLength(body));
  expect(await own.post('/outcomes', body + padding)).toEqual({ accepted: 100, rejected: [] });
  await own.drained();
  expect(await own.all('/outcomes', { player: 'é'.repeat(128) })).toMatchObject(outcomes);
});

it('rejects a bad outcome alone', async () => {
  const own = await service.newGame();
  const outcomes = [
    outcome(1),
    outcome(2, { result: 'draw' }),
    null,
    outcome(3, { seconds: null }),
    outcome(1, { result: 'loss' }),
  ];
  expect(await own.post('/outcomes', { outcomes })).toEqual({
    accepted: 2,
    rejected: [
      { index: 1, id: '2', player: 'p', reason: expect.stringContaining('result:') },
      { index: 2, id: null, player: null, reason: expect.stringContaining('object') },
      { index: 4, id: '1', player: 'p', reason: expect.stringContaining('conflict') },
    ],
  });
  await own.drained();
  expect(await own.get('/players', { id: 'p' })).toMatchObject({ wins: 2, losses: 0 });
});

it('takes any Unicode text as an id', async () => {
  const own = await service.newGame();
  const id = fc.string({ unit: 'binary', minLength: 1, maxLength: 20 });
  const ids = new Set([
    ...fc.sample(id, { seed: 1, numRuns: 25 }),
    'a,b',
    'a b+c',
    '?#/%2F&=',
    '\0',
    '\uffff',
    '__proto__',
  ]);
  await own.post('/outcomes', {
    outcomes: [...ids].map((text) => ({ id: text, player: text, level: text, result: 'win' })),
  });
  await own.drained();
  for (const text of ids) {
    expect(await own.get('/players', { id: text })).toMatchObject({ id: text, wins: 1 });
    expect(await own.get('/levels', { id: text })).toMatchObject({ id: text, wins: 1 });
  }
});

it('never answers 5xx, whatever JSON it is sent', async () => {
  const own = await service.newGame();
  const field = fc.oneof(fc.jsonValue({ maxDepth: 2 }), fc.constantFrom('win', 'p', 1));
  const thing = fc.dictionary(
    fc.constantFrom('id', 'player', 'level', 'result', 'time', 'rating', 'data'),
    field,
  );
  const body = fc.oneof(
    fc.jsonValue({ maxDepth: 2 }),
    fc.record({ outcomes: fc.array(thing), player: field, levels: fc.array(thing) }, { requiredKeys: [] }),
  );
  const property = fc.asyncProperty(
    fc.constantFrom('/outcomes', '/next', '/levels'),
    body,
    async (path, json) => {
      expect((await own.call('POST', path, JSON.stringify(json))).status).toBeLessThan(500);
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 150 });
});

it('dead-letters what is malformed in the queue, with its reason, and holds up no one', async () => {
  const own = await service.newGame();
  const message = (outcomes, fields) => ({
    type: 'outcomes',
    version: 1,
    game: own.name,
    outcomes,
    ...fields,
  });
  await service.sendToQueue('not json');
  await service.sendToQueue({ type: 'outcomes', version: 1, game: own.name });
  await service.sendToQueue(message([outcome(1)], { game: 'missing' }));
  await service.sendToQueue(message([outcome(1), outcome(2, { score: 'NaN' }), outcome(3)]));
  await service.sendToQueue(message([outcome(1, { result: 'loss' }), outcome(4)]));
  await own.drained();

  expect(await own.get('/players', { id: 'p' })).toMatchObject({ wins: 3, losses: 0 });
  expect(await own.get('/status')).toMatchObject({ pending: 0, deadLetters: 5 });
  const letters = await service.takeDeadLetters();
  expect(letters.map(({ reason }) => reason.split(':')[0]).sort()).toEqual([
    'conflict',
    'game',
    'outcomes',
    'score',
    'the message is not JSON',
  ]);
  const conflict = letters.find(({ reason }) => reason.startsWith('conflict'));
  expect(JSON.parse(conflict.body).outcomes).toEqual([outcome(1, { result: 'loss' })]);
});
