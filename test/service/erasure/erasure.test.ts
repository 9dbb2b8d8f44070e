import { DynamoDBClient, PutItemCommand, ScanCommand } from '@aws-sdk/client-dynamodb';
import { expect, it } from 'vitest';
import { useService } from '../../support/service.ts';

const service = useService();
const outcome = (id, player) => ({ id: String(id), player, level: 'a', result: 'win' });

async function scan() {
  const { aws } = service.runtime;
  return (await new DynamoDBClient(aws).send(new ScanCommand({ TableName: aws.table }))).Items;
}

it('leaves a tombstone and nothing else, and refuses the id from then on', async () => {
  const game = await service.newGame();
  const outcomes = [outcome(1, 'leaver'), outcome(2, 'leaver'), outcome(1, 'stayer')];
  await game.post('/outcomes', { outcomes });
  await game.drained();
  const level = await game.get('/levels', { id: 'a' });
  const { aws } = service.runtime;
  const { pk } = (await scan()).find((item) => item.state?.S.includes('leaver'));
  const Item = { pk, sk: { S: 'wave#1' }, type: { S: 'wave' } };
  await new DynamoDBClient(aws).send(new PutItemCommand({ TableName: aws.table, Item }));

  expect((await game.call('DELETE', '/players?id=leaver')).status).toBe(204);
  expect((await game.call('GET', '/players?id=leaver')).status).toBe(404);
  expect((await game.all('/players')).map(({ id }) => id)).toEqual(['stayer']);
  expect(await game.all('/outcomes', { player: 'leaver' })).toEqual([]);
  expect((await game.call('POST', '/next', { player: 'leaver' })).status).toBe(410);
  expect(await game.post('/outcomes', { outcomes })).toMatchObject({
    accepted: 1,
    rejected: [{ reason: expect.stringContaining('erased') }, { id: '2' }],
  });
  await service.sendToQueue({
    type: 'outcomes',
    version: 1,
    game: game.name,
    outcomes: [outcome(3, 'leaver')],
  });
  await game.drained();
  expect(await game.get('/levels', { id: 'a' })).toEqual(level);
  // The level's next write must not mark the outcomes of its last one back into the log.
  await game.post('/outcomes', { outcomes: [outcome(2, 'stayer')] });
  await game.drained();

  const items = await scan();
  expect(JSON.stringify(items)).not.toContain('leaver');
  expect(items.filter((item) => item.pk.S === pk.S)).toMatchObject([{ erased: { BOOL: true } }]);
  expect(await game.get('/status')).toMatchObject({ deadLetters: 0 });
});

it('erases a player who is not stored yet, twice if asked, but not for a server key', async () => {
  const game = await service.newGame();
  const server = game.withKey((await game.post('/keys', { role: 'server' })).key);
  expect((await server.call('DELETE', '/players?id=p')).status).toBe(403);
  expect((await game.call('DELETE', '/players')).status).toBe(400);
  expect((await game.call('DELETE', '/players?id=p')).status).toBe(204);
  expect((await game.call('DELETE', '/players?id=p')).status).toBe(204);
  expect((await game.post('/outcomes', { outcomes: [outcome(1, 'p')] })).accepted).toBe(0);
});

it("lets a guest read and erase their own player, and nobody else's", async () => {
  const game = await service.newGame({}, [{ id: 'a' }]);
  const { key } = await game.post('/keys', { role: 'public' });
  const { player, token, recoveryCode } = await game.withKey(key).post('/guests', {});
  const guest = game.withKey(token);
  await guest.post('/next', { player, outcomes: [outcome(1, player)] });
  await game.drained();
  expect(await guest.get('/players', { id: player })).toMatchObject({ wins: 1 });
  for (const request of ['GET /players', 'GET /players?id=other', 'DELETE /players?id=other']) {
    expect((await guest.call(...request.split(' '))).status).toBe(403);
  }

  expect((await guest.call('DELETE', `/players?id=${player}`)).status).toBe(204);
  await game.drained();
  expect((await game.withKey(key).call('POST', '/guests/tokens', { recoveryCode })).status).toBe(410);
  const items = await scan();
  expect(items.filter(({ type }) => type.S === 'guest')).toEqual([]);
  expect(JSON.stringify(items)).not.toContain(player);
});
