import { createHash, randomBytes, timingSafeEqual } from 'node:crypto';
import { ApiKeyStore, type StoredKey } from '../games/store/api-keys.ts';
import type { Game } from '../games/store/games.ts';
import type { Services } from '../platform/services.ts';
import { Problem, type ProblemKind } from './problem.ts';

export const KEY_ROLES = [
  'operator',
  'server',
  'read',
  'expert',
  'public',
] as const satisfies StoredKey['role'][];
export type Role = 'admin' | 'guest' | StoredKey['role'];

export interface Caller {
  role: Role;
  /** What the log records as the sender. */
  key: string;
  name?: string | undefined;
  /** The one player that a guest's token acts for. */
  player?: string;
}

/** Every route that guests may call must pass the player that it concerns through this. */
export function assertMayActFor({ player: own }: Caller, player: string): void {
  if (own !== undefined && own !== player)
    throw new Problem('forbidden', 'player: this token acts for another player');
}

const KEY_PATTERN = /^lm_([0-9a-f]{16})_[\w-]{43}$/;
const TOKEN_PATTERN = /^[\w-]+\.[\w-]+\.[\w-]*$/;

/** Keys are 256 random bits, so a fast hash is enough: there is nothing to guess. */
function hashKey(key: string): Buffer {
  return createHash('sha256').update(key).digest();
}

export function mintKey(role: StoredKey['role'], name?: string): { key: string; stored: StoredKey } {
  const id = randomBytes(8).toString('hex');
  const key = `lm_${id}_${randomBytes(32).toString('base64url')}`;
  return { key, stored: { id, role, name, hash: hashKey(key).toString('hex'), createdAt: Date.now() } };
}

/** Gives whom a guest's token acts for, if this game signed it and it is in date. */
export type TokenVerifier = (
  services: Services,
  game: Game,
  token: string,
) => Promise<Omit<Caller, 'role'> | undefined>;

function unauthorized(detail: string, kind: ProblemKind = 'unauthorized'): Problem {
  return new Problem(kind, detail, { 'www-authenticate': 'Bearer' });
}

/** A wrong key, another game's key and a game that does not exist all get the same answer. */
export async function authenticate(
  services: Services,
  game: Game | undefined,
  verifyToken: TokenVerifier,
  header = '',
): Promise<Caller> {
  const key = /^Bearer +(\S+) *$/i.exec(header)?.[1];
  if (!key) throw unauthorized('Send a key in the header "Authorization: Bearer KEY".');

  const id = KEY_PATTERN.exec(key)?.[1];
  if (id) {
    const stored = game && (await ApiKeyStore.of(services.table).get(game.uid, id));
    if (stored && timingSafeEqual(hashKey(key), Buffer.from(stored.hash, 'hex')))
      return { role: stored.role, key: id, name: stored.name };
  } else if (timingSafeEqual(hashKey(key), hashKey(await services.adminKey()))) {
    return { role: 'admin', key: 'admin' };
  } else if (TOKEN_PATTERN.test(key)) {
    const claims = game && (await verifyToken(services, game, key));
    if (claims) return { role: 'guest', ...claims };
    throw unauthorized(
      'This token has expired, or is not for this game. Renew it at POST /guests/tokens.',
      'token-expired',
    );
  }
  throw unauthorized('This key is not valid here. A key belongs to one game, and only the admin key to all.');
}
