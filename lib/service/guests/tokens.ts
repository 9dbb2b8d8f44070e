import { hkdfSync } from 'node:crypto';
import { errors, type JWTHeaderParameters, jwtVerify, SignJWT } from 'jose';
import type { Game } from '../games/store/games.ts';
import type { Services } from '../platform/services.ts';
import { type Salt, SigningKeyStore } from './signing-keys.ts';

export const TOKEN_SECONDS = 3600;
const ALGORITHM = 'HS256';

export interface GuestClaims {
  player: string;
  /** The id of the key that the token was issued to. */
  key: string;
}

/** The game's uid goes into the key, so a token is worthless in any other game, even one of the same name. */
async function signingKey(services: Services, { uid }: Game, { salt }: Salt): Promise<Uint8Array> {
  return new Uint8Array(hkdfSync('sha256', await services.adminKey(), salt, `guest token ${uid}`, 32));
}

export async function signToken(
  services: Services,
  game: Game,
  { player, key }: GuestClaims,
): Promise<string> {
  const salt = await SigningKeyStore.of(services.table).current(game.uid);
  return new SignJWT({ key })
    .setProtectedHeader({ alg: ALGORITHM, kid: salt.id })
    .setSubject(player)
    .setExpirationTime(`${TOKEN_SECONDS}s`)
    .sign(await signingKey(services, game, salt));
}

/** Nothing, unless this game signed the token and it is still in date. */
export async function verifyToken(
  services: Services,
  game: Game,
  token: string,
): Promise<GuestClaims | undefined> {
  const findKey = async ({ kid }: Partial<JWTHeaderParameters>): Promise<Uint8Array> => {
    const salt = await SigningKeyStore.of(services.table).find(game.uid, kid);
    if (!salt) throw new errors.JWKSNoMatchingKey();
    return signingKey(services, game, salt);
  };
  try {
    const { payload } = await jwtVerify<{ sub: string; key: string }>(token, findKey, {
      algorithms: [ALGORITHM],
      requiredClaims: ['sub', 'exp', 'key'],
    });
    return { player: payload.sub, key: payload.key };
  } catch (error) {
    if (error instanceof errors.JOSEError) return undefined;
    throw error;
  }
}
