import { createRemoteJWKSet, decodeJwt, errors, type JWTVerifyGetKey, jwtVerify } from 'jose';
import * as z from 'zod';
import type { Game } from '../games/store/games.ts';
import { Problem } from '../http/problem.ts';
import type { Account } from './store.ts';

const TIMEOUT_MS = 3000;
const DISCOVERY_MS = 3_600_000;
const CLOCK_TOLERANCE_SECONDS = 60;

/** These are the issuer's failures, and no fault of the token. */
const ISSUER_FAULTS = [errors.JOSEError.code, errors.JWKSTimeout.code, errors.JWKSInvalid.code];

const discovered = new Map<string, { keys: JWTVerifyGetKey; until: number }>();

async function discover(issuer: string): Promise<JWTVerifyGetKey> {
  const known = discovered.get(issuer);
  if (known && known.until > Date.now()) return known.keys;
  const response = await fetch(`${issuer.replace(/\/$/, '')}/.well-known/openid-configuration`, {
    redirect: 'error',
    signal: AbortSignal.timeout(TIMEOUT_MS),
  });
  if (!response.ok) throw new Error(`Discovery at ${issuer} answered ${response.status}`);
  const document = z.object({ issuer: z.literal(issuer), jwks_uri: z.url() }).parse(await response.json());
  const url = new URL(document.jwks_uri);
  // The settings let only an issuer on loopback use plain HTTP.
  if (url.protocol !== 'https:' && url.origin !== new URL(issuer).origin)
    throw new Error(`The keys of ${issuer} are not served over https`);
  const keys = createRemoteJWKSet(url, { timeoutDuration: TIMEOUT_MS });
  discovered.set(issuer, { keys, until: Date.now() + DISCOVERY_MS });
  return keys;
}

/** The account that an ID token proves. Only issuers in the game's settings are ever contacted. */
export async function verifyAccount({ rules }: Game, idToken: string): Promise<Account> {
  try {
    const { iss } = decodeJwt(idToken);
    const providers = rules.settings.openId.filter(({ issuer }) => issuer === iss);
    const issuer = providers[0]?.issuer;
    if (!issuer)
      throw new Problem('invalid-input', "idToken: its issuer is not in this game's openId setting");
    const { payload } = await jwtVerify(idToken, await discover(issuer), {
      issuer,
      audience: providers.map(({ audience }) => audience),
      requiredClaims: ['exp'],
      clockTolerance: CLOCK_TOLERANCE_SECONDS,
    });
    if (!payload.sub) throw new Problem('invalid-input', 'idToken: names no subject');
    return { issuer, subject: payload.sub };
  } catch (error) {
    if (error instanceof errors.JOSEError && !ISSUER_FAULTS.includes(error.code))
      throw new Problem('invalid-input', `idToken: ${error.message}`);
    throw error;
  }
}
