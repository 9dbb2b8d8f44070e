import { expect, it } from 'vitest';
import { newPublicGame } from '../../support/guests.ts';
import { callerFor, useService } from '../../support/service.ts';

const service = useService();

it('changes one setting, says who did, and rolls back', async () => {
  const game = await service.newGame({ desiredWinRate: 0.6, pools: { a: {}, b: { share: 0.5 } } });
  const { key, id } = await game.post('/keys', { role: 'operator', name: 'design team' });
  const designer = game.withKey(key);
  expect(await game.all('/keys')).toMatchObject([{ id, name: 'design team' }]);
  const first = await game.get('');

  const { body, headers } = await designer.call('PATCH', '?note=More+of+b', { pools: { b: { share: 0.9 } } });
  expect(body).toEqual({ ...first, pools: { a: { share: 1 }, b: { share: 0.9 } }, version: 2 });
  expect(headers.get('etag')).toBe('"2"');
  expect(await game.post('/rollback', { version: 1 })).toEqual({ ...first, version: 3 });
  expect(await game.get('', { version: 2 })).toEqual(body);
  expect(await game.all('/versions', { limit: 2 })).toMatchObject([
    {
      version: 3,
      by: 'admin',
      note: 'Rolled back to version 1',
      changes: [{ path: 'pools.b.share', from: 0.9, to: 0.5 }],
    },
    { version: 2, by: id, byName: 'design team', note: 'More of b', changes: [{ from: 0.5, to: 0.9 }] },
    {
      version: 1,
      changes: [{ path: 'desiredWinRate', from: 0.7, to: 0.6 }, { path: 'pools.a' }, { path: 'pools.b' }],
    },
  ]);
  expect((await game.call('POST', '/rollback', { version: 9 })).status).toBe(404);
});

it('refuses a stale edit, but not the same edit sent again', async () => {
  const game = await service.newGame();
  const edit = (method, body, tag) => game.call(method, '', body, { 'if-match': tag });
  const race = await Promise.all(
    [0.5, 0.6, 0.8].map((desiredWinRate) => edit('PATCH', { desiredWinRate }, '"1"')),
  );
  expect(race.map(({ status }) => status).sort()).toEqual([200, 412, 412]);
  const { desiredWinRate } = await game.get('');
  expect((await edit('PATCH', { desiredWinRate }, '1')).body.version).toBe(2);
  expect((await edit('PUT', {}, '1')).body.type).toBe('urn:levelmatch:stale-settings');
  expect((await edit('PUT', {}, 'W/"2"')).body.version).toBe(3);
  expect((await game.call('PUT', '', {}, { 'if-none-match': '*' })).status).toBe(412);
});

it('loses none of several patches that come at once', async () => {
  const game = await service.newGame();
  await Promise.all([game.patch({ seed: 4 }), game.patch({ window: 0.1 }), game.patch({ recycle: false })]);
  expect(await game.get('')).toMatchObject({ seed: 4, window: 0.1, recycle: false, version: 4 });
});

it('lists each game once, and keeps the history of a deleted one from its successor', async () => {
  const [a, ab, b] = ['a', 'a-b', 'b'].map((name) =>
    callerFor(service.runtime, name, service.runtime.adminKey),
  );
  for (const game of [b, ab, a]) await game.put({ seed: 1 });
  for (const game of [a, b]) await game.call('DELETE', '');
  expect((await a.call('PATCH', '', { seed: 2 })).status).toBe(404);
  await a.put({});
  const names = (await a.all('/v1/games', { limit: 1 })).map(({ name }) => name);
  expect(names.filter((name) => !name.startsWith('game-'))).toEqual(['a', 'a-b']);
  expect(await a.all('/versions')).toMatchObject([{ version: 3, changes: [] }]);
  expect((await a.call('POST', '/rollback', { version: 1 })).status).toBe(404);
});

it('refuses the play of a banned guest, who keeps their log and can come back', async () => {
  const { game, newGuest, logOf } = await newPublicGame(service);
  const guest = await newGuest();
  const { player } = guest;
  const outcomes = (id) => [{ id, player, level: 'a', result: 'win' }];
  await guest.post('/outcomes', { outcomes: outcomes('before') });
  await game.drained();
  await game.post('/repair/ban', { player, banned: true });
  await game.post('/repair/exclude', { player, excluded: false });

  for (const [path, body] of [
    ['/next', {}],
    ['/waves/start', {}],
    ['/tickets', { platform: 'pc' }],
  ])
    expect((await guest.call('POST', path, { player, ...body })).body.type, path).toBe(
      'urn:levelmatch:banned',
    );
  expect((await guest.post('/outcomes', { outcomes: outcomes('during') })).rejected).toMatchObject([
    { reason: expect.stringContaining('banned') },
  ]);
  expect(await game.all('/players', { state: 'banned' })).toMatchObject([
    { id: player, banned: true, excluded: true },
  ]);

  await game.post('/repair/ban', { player, banned: false });
  await guest.post('/next', { player, outcomes: outcomes('after') });
  expect(await logOf(player)).toEqual(['before', 'after']);
  expect(await game.all('/players', { state: 'banned' })).toEqual([]);
  expect(await game.get('/players', { id: player })).not.toHaveProperty('excluded');
});
