import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { type CryptoKey, exportJWK, generateKeyPair, SignJWT } from 'jose';

export interface Issuer {
  url: string;
  requests: number;
  /** Change this or `discovery` to make it misbehave. */
  down: boolean;
  discovery: object;
  /** Those of a game that trusts it. */
  settings: object;
  idToken(sub: string, claims?: object, key?: CryptoKey): Promise<string>;
  stop(): void;
}

/** An OpenID Connect issuer on loopback. */
export async function createIssuer(): Promise<Issuer> {
  const { publicKey, privateKey } = await generateKeyPair('ES256');
  const keys = { keys: [{ ...(await exportJWK(publicKey)), kid: 'k1' }] };
  const server = createServer((request, response) => {
    issuer.requests++;
    const documents: Record<string, object> = {
      '/.well-known/openid-configuration': issuer.discovery,
      '/keys': keys,
    };
    response.writeHead(issuer.down ? 500 : 200).end(JSON.stringify(documents[request.url ?? '']));
  }).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const url = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;
  const issuer: Issuer = {
    url,
    requests: 0,
    down: false,
    discovery: { issuer: url, jwks_uri: `${url}/keys` },
    settings: { openId: [{ issuer: url, audience: 'our-game' }] },
    idToken: (sub, claims = {}, key = privateKey) =>
      new SignJWT({ iss: url, aud: 'our-game', sub, exp: Math.floor(Date.now() / 1000) + 600, ...claims })
        .setProtectedHeader({ alg: 'ES256', kid: 'k1' })
        .sign(key),
    stop: () => server.close().closeAllConnections(),
  };
  return issuer;
}
