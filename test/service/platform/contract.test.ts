// What the store and the queues rely on, checked against the embedded runtime and, as a second opinion, moto.

import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { createEngine } from '../../../lib/index.ts';
import { createApi } from '../../../lib/service/api.ts';
import { BudgetStore } from '../../../lib/service/budget/store.ts';
import { createRateLevels, createRatePlayers } from '../../../lib/service/consumers.ts';
import { purgeGame } from '../../../lib/service/erasure/purge.ts';
import { GameStore } from '../../../lib/service/games/store/games.ts';
import { Queue } from '../../../lib/service/platform/queue.ts';
import { Table } from '../../../lib/service/platform/table.ts';
import { LevelStore } from '../../../lib/service/play/store/levels.ts';
import { createServices } from '../../../lib/service/wiring.ts';
import { startEmbedded, startMoto } from './backends.ts';

const many = (length, make) => Array.from({ length }, (_, index) => make(index));
const receipts = (messages) => messages.map(({ receipt }) => receipt);
const bodies = (messages) => messages.map(({ body }) => body);
const telemetry = { logger: { info() {}, warn() {}, error: console.error }, count() {} };

function contract(start, poolSize) {
  let backend;
  let table;
  let fifo;
  let standard;
  beforeAll(async () => {
    backend = await start();
    table = new Table(backend.clients.dynamodb, backend.table);
    [fifo, standard] = [backend.fifo, backend.standard].map((url) => new Queue(backend.clients.sqs, url));
  });
  afterAll(() => backend?.stop());

  it('writes on a condition once', async () => {
    const put = (writes) =>
      table.put({ pk: 'once', sk: 'main', writes }, { text: 'attribute_not_exists(#writes)' });
    expect([await put(1), await put(2)]).toEqual([true, false]);
    expect(await table.get({ pk: 'once', sk: 'main' }, 'strong')).toMatchObject({ writes: 1 });
  });

  it('writes, reads, pages and deletes past the size of one call', async () => {
    const items = many(130, (index) => ({ pk: 'many', sk: String(index).padStart(3, '0') }));
    await table.putAll(items);
    const keys = [items[0], ...items, { pk: 'many', sk: 'absent' }];
    expect(await Promise.all(keys.map((key) => table.get(key, 'strong')))).toEqual([
      items[0],
      ...items,
      undefined,
    ]);
    const query = { partition: 'many', between: ['010', '019'], descending: true, limit: 6 };
    const first = await table.query(query);
    const second = await table.query({ ...query, after: first.after });
    expect([...first.items, ...second.items]).toEqual(items.slice(10, 20).reverse());
    await table.deleteAll(items);
    expect((await table.query({ partition: 'many', limit: 1 })).items).toEqual([]);
  });

  it('adds up each month by itself', async () => {
    const budget = new BudgetStore(table);
    const payer = { game: 'g', callers: 'guests' };
    const totals = [
      await budget.add('2027-01', payer, 5),
      await budget.add('2027-02', payer, 1),
      await budget.add('2027-01', payer, 2),
    ];
    expect(totals).toEqual([5, 1, 7]);
    expect((await budget.read('2027-01')).of('g')).toEqual({ trusted: 0, guests: 7 });
  });

  it("keeps a group's order, drops a duplicate, and holds a group back while its head is out", async () => {
    const message = (body) => ({ body, fifo: { group: 'g', deduplicationId: body } });
    await fifo.send(['a', 'b', 'a'].map(message));
    const head = await fifo.receive(60);
    expect(head).toMatchObject([{ body: 'a', group: 'g' }, { body: 'b' }]);
    await fifo.send([message('c')]);
    expect([await fifo.receive(60), await fifo.depth()]).toEqual([[], 3]);
    await fifo.release(receipts(head));
    const again = await fifo.receive(60);
    expect(bodies(again)).toEqual(['a', 'b', 'c']);
    await fifo.delete(receipts(again));
    expect(await fifo.depth()).toBe(0);
  });

  it('shows all dead letters of one group at once, each with its reason and group', async () => {
    await fifo.send(
      many(12, (id) => ({ body: `${id}`, reason: 'why', fifo: { group: 'g', deduplicationId: `d${id}` } })),
    );
    const letters = [...(await fifo.receive(60)), ...(await fifo.receive(60))];
    expect(letters).toMatchObject(many(12, () => ({ reason: 'why', group: 'g' })));
    await fifo.delete(receipts(letters));
  });

  it('runs a game to the ratings of the library, with every message delivered twice, and purges it', async () => {
    const { clients } = backend;
    const setting = (name) =>
      name === 'table' ? backend.table : name.startsWith('outcomes') ? backend.fifo : backend.standard;
    const surroundings = { clients, setting, telemetry };
    const services = createServices(surroundings, async () => 'admin');
    const api = createApi(services);
    const request = async (method, path, body, rawQueryString = '') => {
      const reply = await api({
        routeKey: `${method} /v1/games/{game}${path}`,
        pathParameters: { game: 'g' },
        headers: { authorization: 'Bearer admin' },
        requestContext: { http: { method } },
        rawQueryString,
        body: JSON.stringify(body),
      });
      expect(reply.statusCode, reply.body).toBeLessThan(300);
      return JSON.parse(reply.body);
    };
    const deliver = async (queue, consume) => {
      const messages = await queue.receive(60);
      const Records = messages.map(({ id, body }) => ({ messageId: id, body, attributes: {} }));
      for (const _ of [1, 2]) {
        const reply = await consume({ Records }, { getRemainingTimeInMillis: () => 60_000 });
        expect(reply).toEqual({ batchItemFailures: [] });
      }
      await queue.delete(receipts(messages));
    };
    const ratePlayers = createRatePlayers(createServices(surroundings));
    const rateLevels = createRateLevels(createServices(surroundings));

    const levels = many(poolSize, (index) => ({ id: `l${index}`, rating: 1000 + 3 * index }));
    const engine = createEngine();
    engine.addLevels(levels);
    await request('PUT', '', {});
    await request('POST', '/levels', { levels });
    for (let turn = 0; turn < 6; turn++) {
      const player = `é${turn % 2}`;
      const [{ id: level }] = (await request('POST', '/next', { player })).levels;
      const outcome = { id: `${turn}`, player, level, result: turn % 3 ? 'win' : 'loss' };
      engine.record(outcome);
      await request('POST', '/outcomes', { outcomes: [outcome] });
      await deliver(fifo, ratePlayers);
      await deliver(standard, rateLevels);
      expect(await request('GET', '/levels', undefined, `id=${level}`)).toEqual(engine.level(level));
    }
    const { items: players } = await request('GET', '/players');
    expect(players.sort((a, b) => a.id.localeCompare(b.id))).toEqual([
      engine.player('é0'),
      engine.player('é1'),
    ]);
    expect((await request('GET', '/outcomes', undefined, 'player=é0')).items).toHaveLength(3);

    const { uid } = await GameStore.of(services.table).get('g');
    expect(await purgeGame(services.table, 'g', uid, Number.POSITIVE_INFINITY)).toBe(true);
    expect((await LevelStore.of(services.table).list(uid, { limit: 10 })).items).toEqual([]);
  });
}

describe('the embedded runtime', () => contract(startEmbedded, 20));
// Past 300 levels the search walks the indexes, which the API's own tests cover on the embedded runtime.
describe.skipIf(!process.env.LEVELMATCH_MOTO)('moto', () => contract(startMoto, 320));
