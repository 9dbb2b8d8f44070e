import { DynamoDBClient, ScanCommand } from '@aws-sdk/client-dynamodb';
import { decodeJwt, UnsecuredJWT } from 'jose';
import { beforeAll, describe, expect, it } from 'vitest';
import { ROUTES } from '../../../lib/service/routes.ts';
import { newPublicGame } from '../../support/guests.ts';
import { startIssuer } from '../../support/issuer.ts';
import { callerFor, useService } from '../../support/service.ts';

const service = useService();

const OUTCOME = { id: '1', level: 'a', result: 'win' };

/**
 * Who may call each route, besides the admin. Written out here so that it checks the routes' own lists.
 * A route that guests may call also needs `about`: the query and body of a request that concerns a guest.
 */
const ACCESS = {
  'PUT ': { roles: ['operator'] },
  'PATCH ': { roles: ['operator'] },
  'POST /rollback': { roles: ['operator'] },
  'POST /repair/ban': { roles: ['operator'] },
  'GET /v1/games': { roles: [] },
  'POST /v1/migration': { roles: [] },
  'GET /versions': { roles: ['server', 'read'] },
  'GET /keys/current': { roles: ['server', 'read'] },
  'GET /pools': { roles: ['server', 'read'] },
  'GET /suspects': { roles: ['server', 'read'] },
  'GET /overview/experiment': { roles: ['server', 'read'] },
  'GET ': { roles: ['server', 'read'] },
  'DELETE ': { roles: [] },
  'POST /keys': { roles: ['operator'] },
  'GET /keys': { roles: ['operator'] },
  'DELETE /keys': { roles: ['operator'] },
  'POST /signing-keys': { roles: ['operator'] },
  'POST /guests': { roles: ['public'] },
  'POST /guests/tokens': { roles: ['public'] },
  'POST /guests/links': {
    roles: ['guest'],
    about: ({ recoveryCode }, idToken) => ['', { recoveryCode, idToken }],
  },
  'POST /levels': { roles: ['server'] },
  'GET /levels': { roles: ['server', 'read'] },
  'POST /outcomes': {
    roles: ['server', 'guest'],
    about: ({ player }) => ['', { outcomes: [{ ...OUTCOME, player }] }],
  },
  'GET /outcomes': { roles: ['server', 'read', 'guest'], about: ({ player }) => [`?player=${player}`] },
  'POST /next': { roles: ['server', 'guest'], about: ({ player }) => ['', { player }] },
  'GET /players': { roles: ['server', 'read', 'guest'], about: ({ player }) => [`?id=${player}`] },
  'DELETE /players': { roles: ['operator', 'guest'], about: ({ player }) => [`?id=${player}`] },
  'POST /grades': { roles: ['server'] },
  'GET /answers': { roles: ['server', 'read'] },
  'POST /decisions': { roles: ['server', 'expert'] },
  'GET /journal': { roles: ['server', 'read'] },
  'POST /waves': {
    roles: ['server', 'guest'],
    about: ({ player }) => ['', { id: '1', player, traits: { accuracy: 1 } }],
  },
  'POST /waves/start': { roles: ['server', 'guest'], about: ({ player }) => ['', { player }] },
  'POST /surveys': {
    roles: ['server', 'guest'],
    about: ({ player }) => ['', { id: '1', player, version: 'fixed', answers: Array(38).fill(4) }],
  },
  'POST /groups': { roles: ['server'] },
  'GET /groups': { roles: ['server', 'read'] },
  'POST /rounds': { roles: ['server'] },
  'GET /rounds': { roles: ['server', 'read'] },
  'POST /rounds/joins': { roles: ['server'] },
  'POST /rounds/leaves': { roles: ['server'] },
  'POST /rounds/results': { roles: ['server'] },
  'GET /queues': { roles: ['server', 'read'] },
  'GET /rounds/proposals': { roles: ['server', 'read'] },
  'GET /rounds/averages': {
    roles: ['server', 'read', 'guest'],
    about: ({ player }) => [`?player=${player}`],
  },
  'POST /tickets': { roles: ['server', 'guest'], about: ({ player }) => ['', { player, platform: 'pc' }] },
  'GET /tickets': { roles: ['server', 'read', 'guest'], about: ({ player }) => [`?player=${player}`] },
  'DELETE /tickets': { roles: ['server', 'guest'], about: ({ player }) => [`?player=${player}`] },
  'GET /overview': { roles: ['server', 'read'] },
  'GET /rebuild': { roles: ['operator'] },
  'POST /rebuild': { roles: ['operator'] },
  'GET /repair/levels': { roles: ['operator'] },
  'GET /repair/players': { roles: ['operator'] },
  'POST /repair/exclude': { roles: ['operator'] },
  'POST /repair/logs': { roles: ['operator'] },
  'POST /repair/void': { roles: ['operator'] },
  'POST /dead-letters': { roles: [] },
  'POST /dead-letters/release': { roles: [] },
  'GET /status': { roles: ['server', 'read'] },
};

it('lists every route', () => {
  const routes = ROUTES.map(({ method, path }) => `${method} ${path.replace('/v1/games/{game}', '')}`);
  expect(routes.sort()).toEqual(Object.keys(ACCESS).sort());
});

/** A game, and a credential of each role. */
async function gameWithCredentials(settings) {
  const { game, key, newGuest } = await newPublicGame(service, settings);
  const keyOf = async (role) => (await game.post('/keys', { role })).key;
  const [guest, neighbour] = [await newGuest(), await newGuest()];
  const credentials = {
    operator: await keyOf('operator'),
    server: await keyOf('server'),
    read: await keyOf('read'),
    expert: await keyOf('expert'),
    public: key,
    guest: guest.token,
  };
  return { game, guest, neighbour, credentials };
}

let elsewhere;
beforeAll(async () => {
  elsewhere = await gameWithCredentials();
});

it.each(Object.entries(ACCESS))('%s lets in exactly its roles', async (route, { roles, about }) => {
  const [method, path] = route.split(' ');
  const issuer = await startIssuer();
  const { game, guest, neighbour, credentials } = await gameWithCredentials(issuer.settings);
  const [query, body] = about?.(guest, await issuer.idToken('account')) ?? [
    '',
    method === 'GET' ? undefined : {},
  ];
  const statusWith = async (key) => (await game.withKey(key).call(method, path + query, body)).status;
  expect(Boolean(about)).toBe(roles.includes('guest'));
  if (about) {
    await guest.post('/outcomes', { outcomes: [OUTCOME] });
    const results = [{ round: 'r', player: guest.player, kills: 1, seconds: 60 }];
    if (path === '/rounds/averages') await game.post('/rounds/results', { results });
    if (path === '/tickets') await guest.post('/tickets', { player: guest.player, platform: 'pc' });
    await game.drained();
  }

  const [header, claims] = guest.token.split('.');
  const invalid = {
    none: undefined,
    nonsense: 'nonsense',
    'an altered key': credentials.server.slice(0, -1) + (credentials.server.endsWith('A') ? 'B' : 'A'),
    'a recovery code': guest.recoveryCode,
    "a token with another's signature": `${header}.${claims}.${neighbour.token.split('.')[2]}`,
    'an unsigned token': new UnsecuredJWT(decodeJwt(guest.token)).encode(),
    'an ID token': await issuer.idToken(guest.player),
    ...Object.fromEntries(
      Object.entries(elsewhere.credentials).map(([role, key]) => [`another game's ${role}`, key]),
    ),
  };
  for (const [kind, key] of Object.entries(invalid)) expect(await statusWith(key), kind).toBe(401);
  // A game's credentials mean nothing on a route that is of no game.
  const refused = path.startsWith('/v1/') ? 401 : 403;
  expect(await statusWith(neighbour.token), "another player's token").toBe(refused);

  // Without `about` the request is empty, so a route that lets the caller in may still answer 400.
  const admitted = [200, 201, 202, 204, ...(about ? [] : [400])];
  const holds = (role) =>
    roles.includes(role) ||
    (role === 'expert' && roles.includes('read')) ||
    (role === 'operator' && roles.includes('server'));
  for (const [role, key] of Object.entries(credentials))
    expect(holds(role) ? admitted : [refused], role).toContain(await statusWith(key));
  expect(admitted, 'admin').toContain(await statusWith(service.runtime.adminKey));
});

it('shows a guest no list of players', async () => {
  expect((await elsewhere.guest.call('GET', '/players')).status).toBe(403);
});

describe('keys', () => {
  it('are stored only as hashes, and never shown again', async () => {
    const game = await service.newGame();
    const { id, key } = await game.post('/keys', { role: 'read' });
    expect(await game.all('/keys')).toEqual([{ id, role: 'read', createdAt: expect.any(String) }]);
    const { aws } = service.runtime;
    const stored = JSON.stringify(
      await new DynamoDBClient(aws).send(new ScanCommand({ TableName: aws.table })),
    );
    expect(stored).toContain(id);
    expect(stored).not.toContain(key.slice(-43));
  });

  it('stop working when revoked', async () => {
    const game = await service.newGame();
    const { id, key } = await game.post('/keys', { role: 'read' });
    expect((await game.withKey(key).call('GET', '')).status).toBe(200);
    expect((await game.call('DELETE', `/keys?id=${id}`)).status).toBe(204);
    expect((await game.withKey(key).call('GET', '')).status).toBe(401);
    expect((await game.call('DELETE', `/keys?id=${id}`)).status).toBe(404);
  });
});

it('tells only the admin that a game does not exist', async () => {
  const { key } = await (await service.newGame()).post('/keys', { role: 'server' });
  expect((await callerFor(service.runtime, 'missing', key).call('GET', '')).status).toBe(401);
  expect((await callerFor(service.runtime, 'missing', service.runtime.adminKey).call('GET', '')).status).toBe(
    404,
  );
});

it('keeps games apart even when their ids are the same', async () => {
  const [game, other] = [await service.newGame(), await service.newGame()];
  await game.post('/outcomes', { outcomes: [{ id: '1', player: 'p', level: 'a', result: 'win' }] });
  await other.post('/outcomes', { outcomes: [{ id: '1', player: 'p', level: 'a', result: 'loss' }] });
  await game.drained();
  expect(await game.all('/players')).toMatchObject([{ wins: 1, losses: 0 }]);
  expect(await other.all('/levels')).toMatchObject([{ wins: 0, losses: 1 }]);
});
