// What a play costs on AWS, from the calls that it makes in the embedded runtime.
// Usage: tsx bench/play-cost.ts [PLAYS]
import type { ConsumedCapacity } from '@aws-sdk/client-dynamodb';
import { type Interceptor, startRuntime } from '../lib/local/runtime.ts';
import { invocationPrice } from '../lib/service/platform/meter.ts';
import { REQUEST_PRICES } from '../scripts/prices.ts';

const plays = Number(process.argv[2] ?? 200);
const PLAYERS = 10;
const LEVELS = 70;
/** An assumption: a duration on this machine says little of one on Lambda. */
const GIGABYTE_SECONDS = 0.05 * 0.5;

const used = { readUnit: 0, writeUnit: 0, fifoRequest: 0, standardRequest: 0 };
let budgetWrites = 0;
const intercept: Interceptor = async ({ service, action, input }, proceed) => {
  const reply = await proceed();
  if (JSON.stringify(input.Key ?? '').includes('budget#')) budgetWrites++;
  if (service === 'sqs') used[String(input.QueueUrl).endsWith('.fifo') ? 'fifoRequest' : 'standardRequest']++;
  const { ConsumedCapacity = [] } = reply as { ConsumedCapacity?: ConsumedCapacity | ConsumedCapacity[] };
  for (const { CapacityUnits = 0 } of [ConsumedCapacity].flat()) {
    used[/Get|Query/.test(action) ? 'readUnit' : 'writeUnit'] += CapacityUnits;
  }
  return reply;
};

// With a budget, the functions ask DynamoDB for the units that each call uses.
const { url, adminKey, drained, stop } = await startRuntime({ monthlyBudget: 1000, intercept });
async function call(method: string, route: string, body: object): Promise<{ levels: { id: string }[] }> {
  const headers = { authorization: `Bearer ${adminKey}` };
  const response = await fetch(`${url}/v1/games/cost${route}`, {
    method,
    headers,
    body: JSON.stringify(body),
  });
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as { levels: { id: string }[] };
}

await call('PUT', '', {});
await call('POST', '/levels', { levels: Array.from({ length: LEVELS }, (_, id) => ({ id: `level-${id}` })) });
const before = { ...used, budgetWrites };
const offered = new Map<string, string | undefined>();
for (let play = 0; play < plays; play++) {
  const player = `player-${play % PLAYERS}`;
  const level = offered.get(player) ?? 'level-0';
  const outcomes = [{ id: `outcome-${play}`, level, result: play % 3 ? 'win' : 'loss', seconds: 30 }];
  offered.set(player, (await call('POST', '/next', { player, outcomes })).levels[0]?.id);
  // So that no two plays share a batch, as in a quiet game.
  await drained();
}
await stop();

const calls = (Object.keys(used) as (keyof typeof used)[]).map((item) => {
  const count = (used[item] - before[item]) / plays;
  return { item, count, price: count * REQUEST_PRICES[item] };
});
const events = {
  'api, with the gateway': { body: '' },
  'rate-players, with its poller': { Records: [{ body: '', eventSourceARN: '.fifo' }] },
  'rate-levels, with its poller': { Records: [{ body: '', eventSourceARN: '' }] },
};
const invocations = Object.entries(events).map(([item, event]) => {
  return { item, count: 1, price: invocationPrice(event as never, undefined, GIGABYTE_SECONDS) };
});
const kilobytes = (used.writeUnit - before.writeUnit) / plays;
const storage = {
  item: 'storedKilobyte',
  count: kilobytes,
  price: kilobytes * REQUEST_PRICES.storedKilobyte,
};
const lines = [...calls, storage, ...invocations];
console.table(
  lines.map(({ item, count, price }) => ({ item, count: count.toFixed(2), '$ a million': price.toFixed(2) })),
);
const total = lines.reduce((sum, { price }) => sum + price, 0);
console.log(
  `$${total.toFixed(2)} a million plays. Writes to the budget: ${budgetWrites - before.budgetWrites}.`,
);
