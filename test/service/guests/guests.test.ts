import { DynamoDBClient, ScanCommand } from '@aws-sdk/client-dynamodb';
import { SQSClient } from '@aws-sdk/client-sqs';
import { generateKeyPair, UnsecuredJWT } from 'jose';
import { afterEach, describe, expect, it, vi } from 'vitest';
import { createApi } from '../../../lib/service/api.ts';
import { GameStore } from '../../../lib/service/games/store/games.ts';
import { createServices } from '../../../lib/service/wiring.ts';
import { newPublicGame } from '../../support/guests.ts';
import { startIssuer } from '../../support/issuer.ts';
import { useService } from '../../support/service.ts';

const service = useService();
const HOUR = 3_600_000;
const win = (id, level = 'a') => ({ id: String(id), level, result: 'win' });
const wins = (from, to) => Array.from({ length: to - from }, (_, index) => win(from + index));

afterEach(() => vi.useRealTimers());

function travel(milliseconds) {
  vi.setSystemTime(Date.now() + milliseconds);
}

/** Another instance of the API on the same table, in this process, whose clock and secret a test can set. */
function instance(game, adminKey = service.runtime.adminKey) {
  const { aws } = service.runtime;
  const sent = [];
  const services = createServices(
    {
      clients: { dynamodb: new DynamoDBClient(aws), sqs: new SQSClient(aws) },
      setting: (name) => aws[name],
      telemetry: { logger: console, count() {} },
    },
    async () => adminKey,
  );
  // A queue that is never read, so every outcome stays unconfirmed.
  services.outcomes = {
    send: async (messages) => sent.push(...messages.flatMap(({ body }) => JSON.parse(body).outcomes)),
  };
  const api = createApi(services);
  async function post(key, path, body) {
    const reply = await api({
      routeKey: `POST /v1/games/{game}${path}`,
      pathParameters: { game: game.name },
      headers: { authorization: `Bearer ${key}` },
      requestContext: {},
      body: JSON.stringify(body),
    });
    return { status: reply.statusCode, headers: reply.headers, body: JSON.parse(reply.body) };
  }
  return { post, table: services.table, sentIds: () => [...new Set(sent.map(({ id }) => id))] };
}

async function dumpTable() {
  const { aws } = service.runtime;
  return (await new DynamoDBClient(aws).send(new ScanCommand({ TableName: aws.table }))).Items;
}

describe('a guest', () => {
  it('plays, and reads its own log', async () => {
    const { game, newGuest } = await newPublicGame(service);
    const guest = await newGuest();
    const { player } = guest;
    expect((await guest.post('/next', { player, outcomes: [win(1)] })).player.rating).toBeGreaterThan(1500);
    expect(await guest.post('/outcomes', { outcomes: [win(2, 'b')] })).toEqual({ accepted: 1, rejected: [] });
    await game.drained();
    const [{ id: key }] = await game.all('/keys');
    expect(await guest.all('/outcomes', { player })).toMatchObject([
      { id: '1', key },
      { id: '2', key },
    ]);
  });

  it('cannot choose its id', async () => {
    const { door } = await newPublicGame(service);
    expect((await door.call('POST', '/guests', { player: 'someone' })).status).toBe(400);
  });

  it.each(['/outcomes', '/next'])('adds no level through %s, but may play the tutorial', async (path) => {
    const { game, newGuest, logOf } = await newPublicGame(service, { tutorial: ['intro'] });
    const guest = await newGuest();
    const outcomes = [win(1, 'intro'), win(2, 'invented'), win(3)];
    const { rejected } = await guest.post(path, {
      outcomes,
      ...(path === '/next' && { player: guest.player }),
    });
    expect(rejected).toMatchObject([{ index: 1, id: '2', reason: expect.stringMatching(/^level:/) }]);
    expect(await logOf(guest.player)).toEqual(['1', '3']);
    expect((await game.call('GET', '/levels?id=invented')).status).toBe(404);
  });

  it('is recovered by its code, however it is typed, in its own game only', async () => {
    const { door, newGuest } = await newPublicGame(service);
    const [{ player, recoveryCode }, other] = [await newGuest(), await newGuest()];
    const typed = ` ${recoveryCode.replaceAll('-', ' ').replaceAll('0', 'O').replaceAll('1', 'l').toLowerCase()}\n`;
    expect(await door.post('/guests/tokens', { recoveryCode: typed })).toMatchObject({ player });

    const spliced = recoveryCode.slice(0, 20) + other.recoveryCode.slice(20);
    for (const wrong of [spliced, recoveryCode.slice(0, 20), player, '-'])
      expect((await door.call('POST', '/guests/tokens', { recoveryCode: wrong })).status).toBe(404);
    const elsewhere = await newPublicGame(service);
    expect((await elsewhere.door.call('POST', '/guests/tokens', { recoveryCode })).status).toBe(404);
  });
});

describe('a token', () => {
  it('lasts an hour, and is renewed weeks later under new keys and a new admin secret', async () => {
    const { game, key, newGuest } = await newPublicGame(service);
    const { player, token, recoveryCode } = await newGuest();
    const statusOf = async (api, bearer) => (await api.post(bearer, '/next', { player })).status;
    expect(await statusOf(instance(game, 'changed'), token)).toBe(401);
    travel(0.9 * HOUR);
    expect(await statusOf(instance(game), token)).toBe(200);
    travel(0.2 * HOUR);
    expect(await statusOf(instance(game), token)).toBe(401);

    travel(60 * 24 * HOUR);
    const later = instance(game, 'changed');
    await later.post('changed', '/signing-keys', { revoke: true });
    const { body } = await later.post(key, '/guests/tokens', { recoveryCode });
    expect(await statusOf(later, body.token)).toBe(200);
  });

  it('outlives rotations, unless they revoke', async () => {
    const { game, key, newGuest } = await newPublicGame(service);
    const guest = await newGuest();
    const { player } = guest;
    const [stale, rotating] = [instance(game), instance(game)];
    await stale.post(guest.token, '/next', { player });
    for (let count = 0; count < 5; count++)
      await rotating.post(service.runtime.adminKey, '/signing-keys', {});
    expect((await rotating.post(guest.token, '/next', { player })).status).toBe(200);
    const { token } = (await rotating.post(key, '/guests/tokens', { recoveryCode: guest.recoveryCode })).body;
    expect(token.split('.')[0]).not.toBe(guest.token.split('.')[0]);
    expect((await stale.post(token, '/next', { player })).status).toBe(200);

    await rotating.post(service.runtime.adminKey, '/signing-keys', { revoke: true });
    expect((await rotating.post(token, '/next', { player })).status).toBe(401);
  });
});

describe('the daily cap', () => {
  async function cappedGuest(guestOutcomesPerDay) {
    const { game, key, newGuest } = await newPublicGame(service, { guestOutcomesPerDay });
    const { player, recoveryCode } = await newGuest();
    // 22:00 UTC tomorrow.
    travel(46 * HOUR - (Date.now() % (24 * HOUR)));
    const api = instance(game);
    const send = async (outcomes) => {
      const { token } = (await api.post(key, '/guests/tokens', { recoveryCode })).body;
      return api.post(token, '/next', { player, outcomes });
    };
    return { api, send };
  }

  it('takes what fits, and the rest on later days', async () => {
    const { api, send } = await cappedGuest(3);
    expect(await send(wins(0, 7))).toMatchObject({ status: 429, headers: { 'retry-after': '7200' } });
    expect(api.sentIds()).toEqual(['0', '1', '2']);
    expect((await send([])).status).toBe(200);
    travel(2 * HOUR);
    expect((await send(wins(0, 7))).status).toBe(429);
    travel(24 * HOUR);
    expect(await send(wins(0, 7))).toMatchObject({ status: 200, body: { rejected: [] } });
    expect(api.sentIds()).toEqual(wins(0, 7).map(({ id }) => id));
  });

  it('is not used up by resends while the queue is behind', async () => {
    const { send } = await cappedGuest(100);
    for (const count of [1, 2, 2, 60, 60, 99, 100, 100])
      expect((await send(wins(0, count))).status).toBe(200);
    expect((await send([win('more')])).status).toBe(429);
  });

  it('is not used up when outcomes that went in batches are resent together', async () => {
    const { send } = await cappedGuest(150);
    for (const batch of [wins(0, 100), wins(100, 150), wins(50, 150)])
      expect((await send(batch)).status).toBe(200);
  });

  it('holds against requests that arrive together', async () => {
    const { api, send } = await cappedGuest(3);
    const replies = await Promise.all(wins(0, 8).map((outcome) => send([outcome])));
    expect(replies.map(({ status }) => status).sort()).toEqual([200, 200, 200, 429, 429, 429, 429, 429]);
    expect(api.sentIds()).toHaveLength(3);
  });
});

describe('an account', () => {
  async function withIssuer() {
    const issuer = await startIssuer();
    const setup = await newPublicGame(service, issuer.settings);
    const link = (guest, idToken) =>
      guest.call('POST', '/guests/links', { idToken, recoveryCode: guest.recoveryCode });
    const signIn = (idToken) => setup.door.call('POST', '/guests/tokens', { idToken });
    return { ...setup, issuer, link, signIn, guest: await setup.newGuest() };
  }

  it('signs in as the guest that linked it first, with their history', async () => {
    const { game, door, issuer, guest, link, signIn, newGuest } = await withIssuer();
    const { player } = guest;
    await guest.post('/outcomes', { outcomes: [win(1)] });
    const idToken = await issuer.idToken('account-1');
    expect((await signIn(idToken)).status).toBe(404);
    for (const _ of [1, 2]) expect((await link(guest, idToken)).body).toEqual({ player });
    expect((await link(await newGuest(), idToken)).status).toBe(409);

    const sessions = [];
    for (let count = 0; count < 10; count++) sessions.push((await signIn(idToken)).body);
    await game.drained();
    expect(await game.withKey(sessions[9].token).all('/outcomes', { player })).toMatchObject([{ id: '1' }]);
    const renew = async ({ recoveryCode }) =>
      (await door.call('POST', '/guests/tokens', { recoveryCode })).status;
    expect(await Promise.all([guest, sessions[0], sessions[1], sessions[9]].map(renew))).toEqual([
      200, 404, 200, 200,
    ]);
  });

  it("does not become a player by having that player's id as its subject", async () => {
    const { issuer, guest, signIn } = await withIssuer();
    expect((await signIn(await issuer.idToken(guest.player))).status).toBe(404);
  });

  it('is refused with a bad ID token, and an unlisted issuer is never contacted', async () => {
    const { issuer, guest, link } = await withIssuer();
    const stranger = await startIssuer();
    const bad = [
      'nonsense',
      await stranger.idToken('s'),
      await issuer.idToken('s', { aud: 'another-game' }),
      await issuer.idToken('s', { exp: 1 }),
      await issuer.idToken('s', { exp: undefined }),
      await issuer.idToken(undefined),
      await issuer.idToken('s', {}, (await generateKeyPair('ES256')).privateKey),
      new UnsecuredJWT({ iss: issuer.url, aud: 'our-game', sub: 's', exp: 2 ** 32 }).encode(),
    ];
    for (const idToken of bad)
      expect(await link(guest, idToken)).toMatchObject({
        status: 400,
        body: { detail: expect.stringMatching(/^idToken:/) },
      });
    expect(stranger.requests).toBe(0);
  });

  it('gets 503 while its issuer is down, or names keys that are not on https', async () => {
    const { issuer, guest, link } = await withIssuer();
    const [idToken, other, { discovery }] = [await issuer.idToken('s'), await startIssuer(), issuer];
    issuer.down = true;
    expect((await link(guest, idToken)).status).toBe(503);
    Object.assign(issuer, { down: false, discovery: { ...discovery, jwks_uri: `${other.url}/keys` } });
    expect((await link(guest, idToken)).status).toBe(503);
    expect(other.requests).toBe(0);
    issuer.discovery = discovery;
    expect((await link(guest, idToken)).status).toBe(200);
  });

  it('leaves no secret in the table, and nothing once its guest is erased', async () => {
    const { game, door, issuer, guest, link, signIn } = await withIssuer();
    const idToken = await issuer.idToken('private-subject');
    await link(guest, idToken);
    const table = JSON.stringify(await dumpTable()).toLowerCase();
    const secret = guest.recoveryCode.slice(20);
    for (const text of [
      secret,
      secret.replaceAll('-', ''),
      guest.token,
      'private-subject',
      service.runtime.adminKey,
    ])
      expect(table).not.toContain(text.toLowerCase());

    const { uid } = await GameStore.of(instance(game).table).get(game.name);
    const owned = async () =>
      (await dumpTable()).filter(({ list }) => new RegExp(`^(guest|identity)#${uid}#`).test(list?.S));
    expect(await owned()).toHaveLength(2);
    await guest.call('DELETE', `/players?id=${guest.player}`);
    expect(await owned()).toEqual([]);
    expect((await signIn(idToken)).status).toBe(404);
    expect((await door.call('POST', '/guests/tokens', { recoveryCode: guest.recoveryCode })).status).toBe(
      410,
    );
    expect((await guest.call('POST', '/next', { player: guest.player, outcomes: [win(1)] })).status).toBe(
      410,
    );
  });
});
