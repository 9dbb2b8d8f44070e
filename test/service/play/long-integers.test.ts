import { expect, test } from 'vitest';
import { useService } from '../../support/service.ts';

const service = useService();
const STEAM_ID = '76561197960287931';
const outcome = (id, data) =>
  `{"id":"${id}","player":"ann","level":"a","result":"win","score":${STEAM_ID},"data":${data}}`;

test('a long integer in data keeps its digits, and matches one that was stored rounded', {
  timeout: 30_000,
}, async () => {
  const game = await service.newGame();
  const send = (id, data) => game.post('/outcomes', `{"outcomes":[${outcome(id, data)}]}`);
  await game.post('/levels', `{"levels":[{"id":"a","data":{"by":${STEAM_ID}}}]}`);
  await send('http', STEAM_ID);
  await service.sendToQueue(
    `{"version":1,"type":"outcomes","game":"${game.name}","outcomes":[${outcome('queue', STEAM_ID)}]}`,
  );
  await send('rounded', Number(STEAM_ID));
  await game.drained();

  expect((await game.get('/levels', { id: 'a' })).data).toEqual({ by: STEAM_ID });
  const log = await game.all('/outcomes', { player: 'ann' });
  expect(Object.fromEntries(log.map(({ id, data }) => [id, data]))).toEqual({
    http: STEAM_ID,
    queue: STEAM_ID,
    rounded: Number(STEAM_ID),
  });
  expect(await send('rounded', STEAM_ID)).toMatchObject({ accepted: 1, rejected: [] });
  expect((await send('http', '76561197960287932')).rejected[0].reason).toMatch('conflict');
});
