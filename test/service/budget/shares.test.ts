import { DeleteItemCommand, DynamoDBClient, PutItemCommand, ScanCommand } from '@aws-sdk/client-dynamodb';
import { describe, expect, it } from 'vitest';
import { newPublicGame } from '../../support/guests.ts';
import { useService } from '../../support/service.ts';

const outcomes = (player, from, length, data) =>
  Array.from({ length }, (_, index) => ({ id: `o${from + index}`, player, level: 'a', result: 'win', data }));

async function budgetItems({ runtime: { aws } }) {
  const { Items } = await new DynamoDBClient(aws).send(new ScanCommand({ TableName: aws.table }));
  return Items.filter(({ type }) => type.S === 'budget');
}

describe('with two public games and a budget of 0.8 cents', () => {
  const service = useService({ monthlyBudget: 0.008 });

  it("closes a game whose guests have spent their share, and nobody else's", {
    timeout: 60_000,
  }, async () => {
    const [loud, quiet] = [await newPublicGame(service), await newPublicGame(service)];
    const server = loud.game.withKey((await loud.game.post('/keys', { role: 'server' })).key);
    const guest = await loud.newGuest();

    await guest.post('/outcomes', { outcomes: outcomes(guest.player, 0, 100, 'x'.repeat(4000)) });
    await service.runtime.drained();

    let reply;
    let reads = 0;
    do reply = await guest.call('GET', `/outcomes?player=${guest.player}`);
    while (reply.status === 200 && ++reads < 200);
    expect(reply).toMatchObject({ status: 429, body: { type: 'urn:levelmatch:guest-share-spent' } });
    expect((await loud.door.call('POST', '/guests', {})).status).toBe(429);

    const visitor = await quiet.newGuest();
    await visitor.post('/next', { player: visitor.player, outcomes: outcomes(visitor.player, 0, 1) });
    await server.post('/outcomes', { outcomes: outcomes('trusted', 0, 1) });

    const { budget } = await quiet.game.get('/status');
    expect(budget.games.map(({ game }) => game)).toEqual([loud.game.name, quiet.game.name]);
    const [{ spent, guests }] = budget.games;
    expect(guests).toBeGreaterThanOrEqual(0.003);
    // The rating of the guest's outcomes is the guests' too.
    expect(spent - guests).toBeLessThan(0.0005);
    const own = await server.get('/status');
    expect([own.spending.game, own.budget]).toEqual([loud.game.name, undefined]);

    await loud.door.post('/guests/tokens', { recoveryCode: guest.recoveryCode });
    expect((await guest.call('DELETE', `/players?id=${guest.player}`)).status).toBe(204);
  });
});

describe('with a budget of a dollar', () => {
  let skew = 0;
  const sent = [];
  const service = useService({
    monthlyBudget: 1,
    now: () => Date.now() + skew,
    intercept({ function: name, action }, proceed) {
      if (name === 'api' && action.startsWith('SendMessage')) sent.push(action);
      return proceed();
    },
  });
  const shares = async () => (await budgetItems(service)).filter(({ pk }) => pk.S === 'budget#shares');

  it('charges nothing for what a stranger can repeat at will', async () => {
    const { game, door, newGuest } = await newPublicGame(service);
    const guest = await newGuest();
    const before = await budgetItems(service);
    sent.length = 0;
    // Charged, each kind would use up a lease.
    for (let count = 0; count < 70; count++) {
      expect((await door.call('POST', '/guests', { no: 1 })).status).toBe(400);
      await door.post('/guests/tokens', { recoveryCode: guest.recoveryCode });
    }
    for (let count = 0; count < 5; count++) await guest.call('DELETE', `/players?id=${guest.player}`);
    await service.runtime.drained();
    expect(sent).toHaveLength(1);
    expect(await budgetItems(service)).toEqual(before);

    expect(await shares()).toHaveLength(1);
    await game.call('DELETE', '');
    skew += 121_000;
    await service.runtime.drained();
    expect(await shares()).toEqual([]);
  }, 60_000);
});

describe('after an upgrade in the middle of a month', () => {
  const service = useService({ monthlyBudget: 1 });

  it('counts what was spent before, and gives an older game its share when its guests come', async () => {
    const { aws } = service.runtime;
    const client = new DynamoDBClient(aws);
    const Item = {
      pk: { S: `budget#${new Date().toISOString().slice(0, 7)}` },
      sk: { S: 'main' },
      type: { S: 'budget' },
      version: { N: '1' },
      spent: { N: '500000' },
    };
    await client.send(new PutItemCommand({ TableName: aws.table, Item }));
    const { game, newGuest } = await newPublicGame(service);
    const { pk, sk } = (await budgetItems(service)).find((item) => item.pk.S === 'budget#shares');
    await client.send(new DeleteItemCommand({ TableName: aws.table, Key: { pk, sk } }));
    // A new game takes a lease, and with that the instance reads the shares again.
    await service.newGame({}, [{ id: 'a' }]);
    expect((await game.get('/status')).spending.guestShare).toBeUndefined();

    await newGuest();
    const { budget, spending } = await game.get('/status');
    expect(budget.spent).toBeCloseTo(0.5);
    expect(spending.guestShare).toBeCloseTo(0.3);
  });
});
