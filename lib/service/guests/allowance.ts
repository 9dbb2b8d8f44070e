// What one guest may do in a day: so many outcomes, and about what that many plays cost, on all routes together.
// Outcomes are counted before they are queued. The player's own sequence number would cost no write, but it trails
// the queue, so a burst of requests would all pass the same check.

import type { Outcome } from '../../core/outcome.ts';
import type { Game } from '../games/store/games.ts';
import type { Caller } from '../http/credentials.ts';
import { Problem } from '../http/problem.ts';
import type { Access, Call, Route } from '../http/route.ts';
import { assume, confirmAssumptions } from '../platform/assumptions.ts';
import { createCache } from '../platform/cache.ts';
import { digest } from '../platform/digest.ts';
import { type Tab, tabs } from '../platform/meter.ts';
import { REQUEST_PRICES } from '../platform/prices.ts';
import { retry } from '../platform/retry.ts';
import { Store } from '../platform/store.ts';
import type { Table } from '../platform/table.ts';
import { ERASED_REASON } from '../play/store/players.ts';
import { type Guest, GuestStore } from './store.ts';
import { addOffers, type Counted, countEntries, type Offered, type Usage } from './usage.ts';

const DAY_MS = 86_400_000;
/** Short enough to keep the guest within one write unit. A collision only lets one outcome go uncounted. */
const HASH_LENGTH = 6;

// In millionths of a dollar.
/** A play at its dearest: in a quiet game, with the outcome and `next` sent apart. */
const PLAY_PRICE = 20;
/** A low cap on outcomes must still leave room to sign in and look around. */
const LEAST_PLAYS = 100;
/** The gateway, Lambda, the logs, and the write that charges it. */
const REQUEST_PRICE = 3;
/** Charged ahead for a play's message and reply, so that most plays need no second write. */
const PREPAID = 10;

const allowances = new WeakMap<Caller, () => Promise<Allowance | undefined>>();

/** One guest's day, as one request sees it. */
export class Allowance {
  readonly #store: GuestStore;
  readonly #game: Game;
  readonly #player: string;
  readonly #tab: Tab;
  #guest: Guest;
  #charged = 0;

  private constructor(store: GuestStore, game: Game, player: string, guest: Guest, tab: Tab) {
    this.#store = store;
    this.#game = game;
    this.#player = player;
    this.#guest = guest;
    this.#tab = tab;
  }

  /** Nothing for a guest who has been erased. */
  static async open(table: Table, game: Game, player: string): Promise<Allowance | undefined> {
    const store = GuestStore.of(table);
    const guest = await store.get(game.uid, player);
    return (
      guest &&
      new Allowance(store, game, player, guest, tabs.getStore() ?? { cost: 0, queued: 0, admitted: false })
    );
  }

  /** Nothing unless the caller is a guest. */
  static async of({ caller }: Call): Promise<Allowance | undefined> {
    return allowances.get(caller)?.();
  }

  get isSpent(): boolean {
    const { spent = 0, spentOn } = this.#guest;
    return spentOn === this.#day && spent >= PLAY_PRICE * Math.max(LEAST_PLAYS, this.#limit);
  }

  /** For each of these outcomes that fits the day, from the first on: why its level had been offered, if it had. */
  preview(outcomes: readonly Outcome[]): Counted['offered'] {
    return this.#count(outcomes).offered;
  }

  /** Counts the entries that fit, notes the offers and charges the request, in one write. It answers as `preview` does. */
  commit(
    entries: readonly object[],
    offers: readonly Offered[] = [],
    confirmed: readonly Outcome[] = [],
  ): Promise<Counted['offered']> {
    const hashes = confirmed.map((outcome) => this.#hash(outcome));
    return retry("counting a guest's outcomes", async () => {
      const { usage, offered } = this.#count(entries);
      if (await this.#charge(this.#owed + PREPAID, addOffers(usage, offers, hashes))) return offered;
      const guest = await this.#store.get(this.#game.uid, this.#player);
      if (!guest) throw new Problem('erased', ERASED_REASON);
      this.#guest = guest;
      return undefined;
    });
  }

  /** Charges whatever the request has cost beyond what was paid ahead. */
  async close(replyBytes: number): Promise<void> {
    const owed = this.#owed + replyBytes * REQUEST_PRICES.byteToInternet;
    if (owed > (this.#charged > 0 ? PREPAID : 0)) await this.#charge(owed);
  }

  refusal(what: string): Problem {
    const seconds = Math.ceil((DAY_MS - (Date.now() % DAY_MS)) / 1000);
    return new Problem(
      'guest-limit',
      `${what} ${this.#limit} outcomes a day (guestOutcomesPerDay). Send this again after midnight UTC.`,
      { 'retry-after': String(seconds) },
    );
  }

  get #limit(): number {
    return this.#game.rules.settings.guestOutcomesPerDay;
  }

  /** Never backwards, since clocks differ between instances. */
  get #day(): number {
    return Math.max(Math.floor(Date.now() / DAY_MS), this.#guest.usage?.day ?? 0, this.#guest.spentOn ?? 0);
  }

  get #owed(): number {
    return REQUEST_PRICE + this.#tab.cost + this.#tab.queued - this.#charged;
  }

  #hash(entry: object): string {
    return digest(HASH_LENGTH, this.#game.uid, JSON.stringify(entry));
  }

  #count(entries: readonly Partial<Outcome>[]): Counted {
    const sent = entries.map((entry) => ({
      hash: this.#hash(entry),
      level: entry.level,
      usesOffer: entry.level !== undefined && entry.result !== 'skip',
    }));
    return countEntries(this.#guest.usage, this.#day, this.#limit, sent);
  }

  async #charge(cost: number, usage?: Usage): Promise<boolean> {
    const day = this.#day;
    if (!(await this.#store.charge(this.#game.uid, this.#player, this.#guest, day, cost, usage)))
      return false;
    this.#charged += cost;
    this.#guest = { ...this.#guest, spentOn: day };
    return true;
  }
}

export const OVER_OUTCOMES = 'outcomes: a guest may send';

/** The guests whom this instance last turned away. It assumes nothing of them, so that refusing them stays cheap. */
class Refusals extends Store {
  readonly guests = createCache<string, true>({ max: 10_000 });
}

/** Throws unless the guest may call this route. */
async function openFor(
  table: Table,
  game: Game,
  player: string,
  route: Route,
): Promise<Allowance | undefined> {
  const allowance = await Allowance.open(table, game, player);
  // Their token may last another hour, and there is nothing left to charge it to.
  if (route.whenBudgetSpent === 'open') return allowance;
  const { guests } = Refusals.of(table);
  if (allowance && !allowance.isSpent) {
    guests.delete(player);
    return allowance;
  }
  guests.set(player, true);
  throw allowance?.refusal("A guest's requests may cost as much as") ?? new Problem('erased', ERASED_REASON);
}

/** Runs a request within its guest's allowance, if a guest sent it. */
export async function withAllowance<Reply extends { body?: string | undefined }>(
  { services: { table, telemetry }, game, caller }: Access,
  route: Route,
  run: () => Promise<Reply>,
): Promise<Reply> {
  const { player } = caller;
  if (!game || player === undefined) return run();
  let opening: Promise<Allowance | undefined> | undefined;
  const open = (): Promise<Allowance | undefined> => {
    opening ??= openFor(table, game, player, route);
    return opening;
  };
  if (Refusals.of(table).guests.has(player) || !assume(caller, () => open().then(() => true))) await open();
  allowances.set(caller, open);
  let reply: Reply | undefined;
  try {
    reply = await run();
    return reply;
  } finally {
    await confirmAssumptions();
    // Work that has been done must not fail for want of its bill.
    await (await open())
      ?.close(reply?.body?.length ?? 0)
      .catch((error) => telemetry.logger.warn('Could not charge a guest', { error }));
  }
}

/** Counts what a guest writes to a journal as one outcome of their day, and answers 429 if it does not fit. */
export async function spendOne(call: Call, written: object): Promise<void> {
  const allowance = await Allowance.of(call);
  if (allowance && (await allowance.commit([written])).length === 0) throw allowance.refusal(OVER_OUTCOMES);
}

/** Charges a token's renewal to its guest.  It is never refused, since they need a token to be erased. */
export async function chargeRenewal({ services, game }: Call, player: string): Promise<void> {
  const allowance = await Allowance.open(services.table, game, player);
  await allowance?.close(0);
}
