import { randomBytes } from 'node:crypto';
import { createCache, recall } from '../platform/cache.ts';
import { followsWrite } from '../platform/items.ts';
import { singletonKey } from '../platform/keys.ts';
import { retry } from '../platform/retry.ts';
import { CACHE_MS, Store } from '../platform/store.ts';
import { GUEST_ITEMS } from './items.ts';

/** One half of a signing key. The other is the admin key, so an export of the table can sign nothing. */
export interface Salt {
  id: string;
  salt: string;
  /** When a newer one took over. */
  retiredAt?: number | undefined;
}

interface Ring {
  writes: number;
  /** Newest first. */
  salts: Salt[];
}

function newSalt(): Salt {
  return { id: randomBytes(6).toString('base64url'), salt: randomBytes(32).toString('base64url') };
}

export class SigningKeyStore extends Store {
  readonly #cache = createCache<string, Ring>({ max: 1000, ttl: CACHE_MS });

  /** The salt to sign with. A game's first guest creates it. */
  async current(uid: string): Promise<Salt> {
    return (
      this.#cache.get(uid)?.salts[0] ??
      retry('creating a signing key', async () => {
        const ring = await this.#load(uid);
        return ring.salts[0] ?? this.#push(uid, ring);
      })
    );
  }

  /** An id that the cache lacks may come from a rotation on another instance. */
  async find(uid: string, id: string | undefined): Promise<Salt | undefined> {
    const within = (ring?: Ring): Salt | undefined => ring?.salts.find((salt) => salt.id === id);
    const isKnown = within(this.#cache.peek(uid, { allowStale: true })) !== undefined;
    return within(await (isKnown ? this.#recall(uid) : this.#load(uid)));
  }

  /** Starts a new salt, and forgets those that have been retired for `keepMs` or more. */
  rotate(uid: string, keepMs: number): Promise<Salt> {
    return retry('rotating the signing key', async () => {
      const { writes, salts } = await this.#load(uid);
      const now = Date.now();
      const kept = salts
        .map((salt) => ({ ...salt, retiredAt: Math.min(salt.retiredAt ?? now, now) }))
        .filter(({ retiredAt }) => now - retiredAt < keepMs);
      return this.#push(uid, { writes, salts: kept });
    });
  }

  async #push(uid: string, { writes, salts }: Ring): Promise<Salt | undefined> {
    const salt = newSalt();
    const ring = { writes: writes + 1, salts: [salt, ...salts] };
    const item = { ...singletonKey(GUEST_ITEMS.signingKeys, uid), ...GUEST_ITEMS.signingKeys.stamp, ...ring };
    if (!(await this.table.put(item, followsWrite(ring.writes)))) return undefined;
    this.#cache.set(uid, ring);
    return salt;
  }

  #recall(uid: string): Promise<Ring | undefined> {
    return recall(
      this.#cache,
      uid,
      () => this.#load(uid),
      (a, b) => a.writes === b.writes,
    );
  }

  async #load(uid: string): Promise<Ring> {
    const item = await this.table.get(singletonKey(GUEST_ITEMS.signingKeys, uid), 'strong');
    const ring = item ? GUEST_ITEMS.signingKeys.open<Ring>(item) : { writes: 0, salts: [] };
    // A slow read must not put back what a rotation replaced.
    if ((this.#cache.peek(uid)?.writes ?? 0) <= ring.writes) this.#cache.set(uid, ring);
    return ring;
  }
}
