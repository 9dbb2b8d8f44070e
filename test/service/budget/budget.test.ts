import { BatchGetItemCommand, BatchWriteItemCommand, PutItemCommand } from '@aws-sdk/client-dynamodb';
import { SendMessageBatchCommand } from '@aws-sdk/client-sqs';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Budget } from '../../../lib/service/budget/budget.ts';
import { Ledger } from '../../../lib/service/budget/ledger.ts';
import { invocationPrice, Meter, tabs } from '../../../lib/service/platform/meter.ts';

beforeEach(() => vi.useFakeTimers({ now: new Date('2027-01-31T23:00:00Z') }));
afterEach(() => vi.useRealTimers());

function createCounter() {
  const ledgers = {};
  const shares = new Map();
  const ledgerOf = (month) => (ledgers[month] ??= new Ledger(new Map(), shares));
  const counter = {
    months: {},
    writes: 0,
    async add(month, payer, amount) {
      counter.writes++;
      const total = ledgerOf(month).of(payer.game)[payer.callers] + amount;
      ledgerOf(month).raise(payer, total);
      counter.months[month] = ledgerOf(month).total;
      return total;
    },
    read: async (month) => new Ledger(new Map(ledgerOf(month).spending), new Map(shares)),
    giveShare: async ({ name, uid }) => void shares.set(uid, name),
  };
  return counter;
}

const SERVER = { game: 'a', callers: 'trusted' };
const guestsOf = (game) => ({ game, callers: 'guests' });

/** With no time passing and no body, a request itself costs $1 + $0.20 + $0.35 of logs, a million. */
const BARE_REQUEST = 1.55;

/** An API instance. A request costs `cost` millionths of a dollar in calls, and gives the state that it met. */
function createInstance(store, dollars, parts = {}) {
  const meter = new Meter();
  const logger = { info: vi.fn(), warn: vi.fn() };
  const budget = new Budget({ dollars, gigabytes: 0.5, meter, store, logger, ...parts });
  const handler = budget.track(async (_event, cost, payer, queued) => {
    const state = await budget.state(payer);
    if (state === 'open') budget.admit(payer);
    tabs.getStore().queued += queued;
    tabs.getStore().cost += cost;
    return state;
  });
  return {
    request: (cost, payer = SERVER, queued = 0) => handler({}, cost, payer, queued),
    logger,
    meter,
    budget,
  };
}

it('never counts less than was spent, and stops within a lease and a request of the limit', async () => {
  const requests = fc.array(fc.tuple(fc.nat(4), fc.nat(3000)), { minLength: 200, maxLength: 300 });
  const property = fc.asyncProperty(requests, async (schedule) => {
    const store = createCounter();
    const instances = Array.from({ length: 5 }, () => createInstance(store, 0.05));
    let spent = 0;
    for (const [index, cost] of schedule) {
      if ((await instances[index].request(cost)) === 'open') spent += cost + BARE_REQUEST;
      expect(store.months['2027-01']).toBeGreaterThanOrEqual(spent);
    }
    expect(spent).toBeLessThan(50_000 + 5 * (2000 + 3002));
    expect(spent).toBeGreaterThan(50_000 - 5 * 2001);
  });
  await fc.assert(property, { seed: 1, numRuns: 20 });
});

it('writes once in a hundred plays or less, and logs 80% before it refuses', async () => {
  const store = createCounter();
  const { request, logger } = createInstance(store, 0.1);
  let plays = 0;
  while ((await request(10 - BARE_REQUEST)) === 'open') plays++;
  expect(plays).toBeGreaterThanOrEqual(9800);
  expect(plays).toBeLessThanOrEqual(10_000);
  expect(store.writes).toBeLessThan(plays / 100);
  const percents = logger.info.mock.calls.map(([, { budgetPercent }]) => budgetPercent);
  expect(percents.some((percent) => percent >= 80 && percent < 83)).toBe(true);
});

it('charges nothing for refused requests, and opens again with the new month', async () => {
  const store = createCounter();
  const { request } = createInstance(store, 1);
  await request(1_000_000);
  const { writes, months } = structuredClone({ writes: store.writes, months: store.months });
  for (let count = 0; count < 100; count++) expect(await request(50)).toBe('spent');
  expect(store).toMatchObject({ writes, months });
  vi.advanceTimersByTime(3_600_000);
  expect(await request(1)).toBe('open');
  expect(store.months['2027-02']).toBe(2000 + Math.ceil(1 + BARE_REQUEST));
});

it('holds intake back while the queued work could use up the rest', async () => {
  let queued = 0;
  const { request, meter } = createInstance(createCounter(), 1, { backlog: async () => queued });
  const { sqs } = meter.watch({ sqs: { send: async () => ({}) } });
  await sqs.send(new SendMessageBatchCommand({ Entries: [{ MessageBody: 'x'.repeat(400_000) }] }));
  queued = 1000;
  await request(5000);
  expect(await request(1)).toBe('committed');
  queued = 0;
  vi.advanceTimersByTime(10_000);
  expect(await request(1)).toBe('open');
});

async function storeWithShares(...games) {
  const store = createCounter();
  for (const name of games) await store.giveShare({ name, uid: name });
  return store;
}

it("holds back only the guests whose queued work could use up their game's share", async () => {
  const { request, meter } = createInstance(await storeWithShares('a', 'b'), 1, { backlog: async () => 300 });
  await request(1, guestsOf('b'), 10);
  // 300 such messages cost $0.45 at most, and a share is $0.375.
  const { sqs } = meter.watch({ sqs: { send: async () => ({}) } });
  await sqs.send(new SendMessageBatchCommand({ Entries: [{ MessageBody: 'x'.repeat(400_000) }] }));
  await request(5000, guestsOf('a'), 6000);
  expect(await request(1, guestsOf('a'))).toBe('committed');
  expect([await request(1, guestsOf('b')), await request(1)]).toEqual(['open', 'open']);
});

it('names to the alarm a game whose guests near their share, and the biggest spender of the budget', async () => {
  const { request, logger } = createInstance(await storeWithShares('a', 'b'), 1);
  const named = () => logger.info.mock.calls.filter(([text]) => text === 'Spending').map(([, line]) => line);
  await request(290_000, guestsOf('b'));
  expect(named()).toEqual([]);
  await request(20_000, guestsOf('b'));
  expect(named()).toEqual([{ game: 'b', of: 'share', spentPercent: expect.closeTo(31.2 / 0.375, 0) }]);
  await request(500_000, { game: 'c', callers: 'trusted' });
  expect(named().at(-1)).toEqual({ game: 'c', of: 'budget', spentPercent: expect.closeTo(81.4, 0) });
});

it('charges each type of message in a batch to those who sent it', async () => {
  const store = createCounter();
  const { budget } = createInstance(store, 100);
  const work = (cost, ...messages) =>
    budget.itemise(
      messages.map((message) => ({ message, record: { body: '' } })),
      async () => {
        tabs.getStore().cost += cost;
      },
    );
  await budget.track(() =>
    Promise.all([
      work(
        4e6,
        { type: 'evidence', game: 'a', records: [{ guest: true }, { guest: true }, {}] },
        { type: 'evidence', game: 'b', records: [{ guest: true }] },
      ),
      work(7e6, { type: 'purge', game: 'c' }),
      work(9e6, { type: 'erase', game: 'a', guest: true }),
    ]),
  )({ Records: [] });
  const dollars = [...(await store.read('2027-01')).spending].map(([game, { trusted, guests }]) => [
    game,
    Math.round(trusted / 1e6),
    Math.round(guests / 1e6),
  ]);
  expect(dollars.sort()).toEqual([
    ['a', 1, 2],
    ['b', 0, 1],
    ['c', 7, 0],
  ]);
});

it('goes on when the counter fails, and pays its debt later', async () => {
  const store = createCounter();
  const add = vi.spyOn(store, 'add').mockRejectedValue(new Error('throttled'));
  const { request } = createInstance(store, 1);
  expect(await request(300_000)).toBe('open');
  add.mockRestore();
  await request(1);
  expect(store.months['2027-01']).toBeGreaterThan(300_000);
});

it('prices calls by the units that they use', async () => {
  const meter = new Meter();
  const send = async ({ input }) => {
    if (input.ConditionExpression) throw new Error('The conditional request failed');
    return input.ReturnConsumedCapacity ? { ConsumedCapacity: [{ CapacityUnits: 8 }] } : {};
  };
  const { dynamodb, sqs } = meter.watch({ dynamodb: { send }, sqs: { send } });
  const costOf = async (client, command) => {
    const tab = { cost: 0 };
    await tabs.run(tab, () => client.send(command).catch(() => {}));
    return tab.cost;
  };
  expect(await costOf(dynamodb, new BatchGetItemCommand({ RequestItems: { t: { Keys: [] } } }))).toBe(1);
  expect(await costOf(dynamodb, new BatchWriteItemCommand({ RequestItems: { t: [] } }))).toBeCloseTo(
    8 * (0.625 + 0.45),
  );
  const Item = { state: { S: 'x'.repeat(1500) } };
  expect(await costOf(dynamodb, new PutItemCommand({ Item, ConditionExpression: 'no' }))).toBeCloseTo(
    2 * (0.625 + 0.45),
  );
  const Entries = [{ MessageBody: 'x'.repeat(65_537) }];
  expect(await costOf(sqs, new SendMessageBatchCommand({ QueueUrl: 'q.fifo', Entries }))).toBe(1);
  // Two gateway requests, a megabyte to the internet and one gigabyte-second.
  const price = invocationPrice({ body: 'x'.repeat(600_000) }, { body: 'x'.repeat(1e6) }, 1);
  expect(price).toBeCloseTo(BARE_REQUEST + 1 + 90 + 13.3334);
});
