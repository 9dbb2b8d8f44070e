import { settleAll } from '../platform/batching.ts';
import { followsWrite } from '../platform/items.ts';
import { hashId, listedItem, mainKey } from '../platform/keys.ts';
import { retry } from '../platform/retry.ts';
import { Store } from '../platform/store.ts';
import { GUEST_ITEMS } from './items.ts';
import type { Usage } from './usage.ts';

export interface Guest {
  /** Counts the item's writes. */
  writes: number;
  /** Format 1 did not say. */
  createdAt?: number | undefined;
  /** Hashes of the recovery codes: the first, then one for each sign-in with an account. */
  codes: string[];
  /** Hashes of the accounts that are linked, or were about to be. */
  links: string[];
  usage?: Usage | undefined;
  /** What their requests have cost on the day `spentOn`, in millionths of a dollar. */
  spent?: number | undefined;
  spentOn?: number | undefined;
}

/** Someone's account at an OpenID Connect issuer. Only its hash is stored. */
export interface Account {
  issuer: string;
  subject: string;
}

export type LinkResult = 'linked' | 'taken' | 'full' | 'gone';

const MAX_LINKS = 10;

function hashAccount(uid: string, { issuer, subject }: Account): string {
  return hashId(uid, JSON.stringify([issuer, subject]));
}

export class GuestStore extends Store {
  get(uid: string, player: string): Promise<Guest | undefined> {
    return this.#byHash(uid, hashId(uid, player));
  }

  async #byHash(uid: string, hash: string): Promise<Guest | undefined> {
    const item = await this.table.get(mainKey(GUEST_ITEMS.guest, uid, hash), 'strong');
    if (!item) return undefined;
    const { writes, createdAt, codes, links, usage, spent, spentOn } = GUEST_ITEMS.guest.open<Guest>(item);
    return { writes, createdAt, codes, links, usage, spent, spentOn };
  }

  /** Stores the write after `guest.writes`. False if someone else wrote first, or the guest was erased. */
  write(uid: string, player: string, guest: Guest): Promise<boolean> {
    const writes = guest.writes + 1;
    const item = { ...listedItem(GUEST_ITEMS.guest, uid, hashId(uid, player)), ...guest, writes };
    return this.table.put(item, followsWrite(writes));
  }

  /**
   * Adds to the day's spending, which no race can lose, and with it stores `usage` if that is given.
   * False if the guest was erased, or if someone else stored a usage first.
   */
  charge(
    uid: string,
    player: string,
    guest: Guest,
    day: number,
    cost: number,
    usage?: Usage,
  ): Promise<boolean> {
    const writes = guest.writes + 1;
    const sets = `SET #spentOn = :day${usage ? ', #usage = :usage, #writes = :writes' : ''}`;
    const update = {
      text: guest.spentOn === day ? `${sets} ADD #spent :cost` : `${sets}, #spent = :cost`,
      values: { ':day': day, ':cost': Math.ceil(cost), ...(usage && { ':usage': usage, ':writes': writes }) },
    };
    return this.table.updateIf(
      mainKey(GUEST_ITEMS.guest, uid, hashId(uid, player)),
      update,
      usage ? followsWrite(writes) : { text: 'attribute_exists(#writes)' },
    );
  }

  /** The player that an account is linked to. */
  async linkedTo(uid: string, account: Account): Promise<string | undefined> {
    return this.#owner(uid, hashAccount(uid, account));
  }

  /** An account belongs to the first guest that links it. */
  async link(uid: string, player: string, account: Account): Promise<LinkResult> {
    const hash = hashAccount(uid, account);
    const key = mainKey(GUEST_ITEMS.identity, uid, hash);
    if (((await this.#owner(uid, hash)) ?? player) !== player) return 'taken';

    // The guest notes the link first, so that erasure finds it whenever this stops.
    const noted = await retry<LinkResult>('linking an account', async () => {
      const guest = await this.get(uid, player);
      if (!guest) return 'gone';
      if (guest.links.includes(hash)) return 'linked';
      if (guest.links.length >= MAX_LINKS) return 'full';
      const written = await this.write(uid, player, { ...guest, links: [...guest.links, hash] });
      return written ? 'linked' : undefined;
    });
    if (noted !== 'linked') return noted;

    const claimed = await this.table.put(
      { ...listedItem(GUEST_ITEMS.identity, uid, hash), player },
      { text: 'attribute_not_exists(#pk) OR #player = :player', values: { ':player': player } },
    );
    if (!claimed) return 'taken';
    if (await this.get(uid, player)) return 'linked';
    await this.table.deleteAll([key]);
    return 'gone';
  }

  /** Removes a guest and its links. It does nothing for any other player, and is safe to repeat. */
  async erase(uid: string, playerHash: string): Promise<void> {
    const guest = await this.#byHash(uid, playerHash);
    if (!guest) return;
    await this.#unlink(uid, playerHash, guest);
    await this.table.deleteAll([mainKey(GUEST_ITEMS.guest, uid, playerHash)]);
    // Again, for a link that was being made meanwhile.
    await this.#unlink(uid, playerHash, guest);
  }

  async #unlink(uid: string, playerHash: string, { links }: Guest): Promise<void> {
    const owners = await settleAll(links.map((hash) => this.#owner(uid, hash)));
    const own = links.filter((_, index) => hashId(uid, owners[index] ?? '') === playerHash);
    await this.table.deleteAll(own.map((hash) => mainKey(GUEST_ITEMS.identity, uid, hash)));
  }

  async #owner(uid: string, hash: string): Promise<string | undefined> {
    const item = await this.table.get(mainKey(GUEST_ITEMS.identity, uid, hash), 'strong');
    return item && GUEST_ITEMS.identity.open<{ player: string }>(item).player;
  }
}
