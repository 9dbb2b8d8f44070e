import { BatchGetItemCommand, BatchWriteItemCommand, PutItemCommand } from '@aws-sdk/client-dynamodb';
import { SendMessageBatchCommand } from '@aws-sdk/client-sqs';
import fc from 'fast-check';
import { afterEach, beforeEach, expect, it, vi } from 'vitest';
import { Budget } from '../../../lib/service/budget/budget.ts';
import { invocationPrice, Meter, tabs } from '../../../lib/service/platform/meter.ts';

beforeEach(() => vi.useFakeTimers({ now: new Date('2027-01-31T23:00:00Z') }));
afterEach(() => vi.useRealTimers());

function createCounter() {
  const counter = {
    months: {},
    writes: 0,
    async add(month, amount) {
      counter.writes++;
      counter.months[month] = (counter.months[month] ?? 0) + amount;
      return counter.months[month];
    },
  };
  return counter;
}

/** With no time passing and no body, a request itself costs $1 + $0.20 + $0.35 of logs, a million. */
const BARE_REQUEST = 1.55;

/** An API instance. A request costs `cost` millionths of a dollar in calls, and gives the state that it met. */
function createInstance(store, dollars, parts = {}) {
  const meter = new Meter();
  const logger = { info: vi.fn(), warn: vi.fn() };
  const budget = new Budget({ dollars, gigabytes: 0.5, meter, store, logger, ...parts });
  const handler = budget.track(async (_event, cost) => {
    const state = await budget.state();
    if (state === 'open') budget.admit();
    tabs.getStore().cost += cost;
    return state;
  });
  return { request: (cost) => handler({}, cost), logger, meter };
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
  const { writes, months } = structuredClone({ ...store, add: undefined });
  for (let count = 0; count < 100; count++) expect(await request(50)).toBe('spent');
  expect(store).toMatchObject({ writes, months });
  vi.advanceTimersByTime(3_600_000);
  expect(await request(1)).toBe('open');
  expect(store.months['2027-02']).toBeLessThanOrEqual(2000);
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
