import { AsyncLocalStorage } from 'node:async_hooks';
import type { APIGatewayProxyEventV2, SQSEvent } from 'aws-lambda';
import { sum } from 'd3-array';
import type { Game } from '../games/store/games.ts';
import { settleAll } from '../platform/batching.ts';
import type { Delivery } from '../platform/consumer.ts';
import { invocationPrice, type Meter, type Tab, tabs } from '../platform/meter.ts';
import { MICRODOLLARS } from '../platform/prices.ts';
import type { Telemetry } from '../platform/telemetry.ts';
import { Ledger, NO_GAME, type Payer } from './ledger.ts';
import { type Part, partsOf } from './payers.ts';
import type { BudgetStore } from './store.ts';

export interface BudgetParts {
  dollars: number;
  /** The function's memory. */
  gigabytes: number;
  meter: Meter;
  store: Pick<BudgetStore, 'add' | 'read' | 'giveShare'>;
  /** Counts the messages that are yet to be rated. Only a function that admits requests needs it. */
  backlog?: () => Promise<number>;
  logger: Telemetry['logger'];
}

/** `committed`: the budget or the share is not spent yet, but the queued work may spend it. */
export type BudgetState = 'open' | 'committed' | 'share-spent' | 'spent';

/** One payer, as one instance sees them. */
interface Account {
  payer: Payer;
  /** What is left of the lease. Negative when an invocation cost more than that. */
  balance: number;
  spent: number;
  /** The cost of all the work that they have queued here. */
  queued: number;
}

/** Who pays for the running invocation. */
interface Bill {
  tab: Tab;
  parts: Part[];
  unlessItFails?: boolean;
}

/**
 * In millionths of a dollar. A lease is a share of what the payer has spent at this instance, between these bounds,
 * so that a busy instance writes seldom and a short-lived one takes little with it when it ends.
 */
const LEASE = { least: 100, share: 1 / 4, most: 2000 };
/** How often an instance that refuses requests looks again. */
export const RECHECK_SECONDS = 10;

const UNCLAIMED: Part = { payer: { game: NO_GAME, callers: 'trusted' }, weight: 1 };

const bills = new AsyncLocalStorage<Bill>();
const currentMonth = (): string => new Date().toISOString().slice(0, 7);
const keyOf = ({ game, callers }: Payer): string => `${callers} ${game}`;

/** The month's spending, as one Lambda instance sees it. It pays into the shared counters ahead of its use. */
export class Budget {
  readonly dollars: number;
  readonly #parts: BudgetParts;
  readonly #accounts = new Map<string, Account>();
  #month = '';
  #ledger = new Ledger();
  /** Worked out once for each ledger, and not for each request. */
  #figures = { total: 0, guestShare: Number.POSITIVE_INFINITY, queued: 0 };
  #renewedAt = 0;
  #renewal: Promise<void> | undefined;

  constructor(parts: BudgetParts) {
    this.dollars = parts.dollars;
    this.#parts = parts;
  }

  /** Wraps a handler, to charge each invocation. A request is charged only if it is admitted. */
  track<Event extends APIGatewayProxyEventV2 | SQSEvent, Rest extends unknown[], Reply>(
    handler: (event: Event, ...rest: Rest) => Promise<Reply>,
  ): (event: Event, ...rest: Rest) => Promise<Reply> {
    const { gigabytes } = this.#parts;
    return async (event, ...rest) => {
      const tab: Tab = { cost: 0, queued: 0, admitted: 'Records' in event };
      const bill: Bill = { tab, parts: [] };
      const start = Date.now();
      let reply: Reply | undefined;
      try {
        reply = await bills.run(bill, () => tabs.run(tab, handler, event, ...rest));
        return reply;
      } finally {
        const seconds = (Date.now() - start) / 1000;
        const status = (reply as { statusCode?: number } | undefined)?.statusCode ?? 0;
        const isFree = bill.unlessItFails && status >= 400;
        if (tab.admitted && !isFree)
          await this.#charge(bill, tab.cost + invocationPrice(event, reply, seconds * gigabytes));
      }
    };
  }

  /** Charges the running request to `payer`. */
  admit(payer: Payer, { unlessItFails = false } = {}): void {
    const bill = bills.getStore();
    if (!bill) return;
    bill.tab.admitted = true;
    bill.parts = [{ payer, weight: 1 }];
    bill.unlessItFails = unlessItFails;
  }

  /** Meters the work on one type of message apart, so that a purge, say, is not charged to the rest of its batch. */
  async itemise<Result>(deliveries: Delivery<unknown>[], work: () => Promise<Result>): Promise<Result> {
    const bill = bills.getStore();
    if (!bill) return work();
    const own: Tab = { ...bill.tab, cost: 0, queued: 0 };
    try {
      return await tabs.run(own, work);
    } finally {
      const parts = deliveries.flatMap(partsOf);
      // Even a message that needed no call was received and deleted.
      const scale = (own.cost + deliveries.length) / sum(parts, ({ weight }) => weight);
      for (const { payer, weight } of parts) bill.parts.push({ payer, weight: weight * scale });
      bill.tab.cost += own.cost;
    }
  }

  /** Gives a game's guests a share, if they have none. */
  async ensureShare(game: Pick<Game, 'name' | 'uid'>): Promise<void> {
    if (this.#month !== currentMonth()) await this.#renew();
    if (this.#ledger.shares.has(game.uid)) return;
    await this.#parts.store.giveShare(game);
    // One that is under way may have read the shares already.
    await this.#renewal;
    await this.#renew();
  }

  async state(payer: Payer): Promise<BudgetState> {
    const mayHaveOpened = this.#isOld() && this.#stateOf(payer) !== 'open';
    if (mayHaveOpened || this.#month !== currentMonth()) await this.#renew();
    return this.#stateOf(payer);
  }

  /** With the leases that instances hold. It is as of this instance's latest lease, or fresher. */
  async ledger(): Promise<Ledger> {
    if (this.#isOld()) await this.#renew();
    return this.#ledger;
  }

  #isOld(): boolean {
    return Date.now() - this.#renewedAt >= RECHECK_SECONDS * 1000;
  }

  #stateOf(payer: Payer): BudgetState {
    const { total, guestShare, queued } = this.#figures;
    const limit = this.dollars * MICRODOLLARS;
    if (total >= limit) return 'spent';
    if (payer.callers === 'guests') {
      const left = guestShare - this.#ledger.of(payer.game).guests;
      if (left <= 0) return 'share-spent';
      if (queued > 0 && queued * this.#partOfQueues(payer) >= left) return 'committed';
    }
    return total + queued >= limit ? 'committed' : 'open';
  }

  /** SQS does not say whose messages wait, so they are taken to be like those that this instance has sent. */
  #partOfQueues(payer: Payer): number {
    const own = this.#accounts.get(keyOf(payer))?.queued ?? 0;
    return own && own / sum(this.#accounts.values(), ({ queued }) => queued);
  }

  async #charge(bill: Bill, cost: number): Promise<void> {
    const parts = bill.parts.length > 0 ? bill.parts : [UNCLAIMED];
    const whole = sum(parts, ({ weight }) => weight);
    const charged = new Set<Account>();
    for (const { payer, weight } of parts) {
      if (!payer) continue;
      const account = this.#accounts.get(keyOf(payer)) ?? { payer, balance: 0, spent: 0, queued: 0 };
      this.#accounts.set(keyOf(payer), account);
      account.spent += (cost * weight) / whole;
      account.balance -= (cost * weight) / whole;
      account.queued += (bill.tab.queued * weight) / whole;
      charged.add(account);
    }
    const owes = (): boolean => [...charged].some(({ balance }) => balance < 0);
    // One that is under way may not cover this debt.
    if (owes()) await this.#renewal;
    if (owes()) await this.#renew();
  }

  /** A failure keeps the last state and the debt: it must not fail work that has been done. */
  #renew(): Promise<void> {
    this.#renewal ??= this.#settle()
      .catch((error) => this.#warn(error))
      .finally(() => {
        this.#renewal = undefined;
      });
    return this.#renewal;
  }

  #warn(error: unknown): undefined {
    this.#parts.logger.warn('Could not update the budget', { error });
  }

  /** Takes a lease for each payer who is in debt, and reads what everyone has spent. */
  async #settle(): Promise<void> {
    const { store, backlog, meter, logger } = this.#parts;
    const month = currentMonth();
    const accounts = [...this.#accounts.values()];
    if (month !== this.#month) for (const account of accounts) account.balance = Math.min(0, account.balance);
    const debtors = accounts.filter(({ balance }) => balance < 0);
    // Each settles by itself, so that no lease is still under way when the next renewal starts.
    const [ledger, messages, totals] = await settleAll([
      store.read(month).catch((error) => this.#warn(error)),
      backlog?.().catch(() => 0) ?? 0,
      settleAll(debtors.map((account) => this.#lease(month, account).catch((error) => this.#warn(error)))),
    ]);
    if (!ledger) return;
    for (const [index, { payer }] of debtors.entries()) ledger.raise(payer, totals[index] ?? 0);

    const limit = this.dollars * MICRODOLLARS;
    const { total } = ledger;
    const queued = messages * meter.pricePerQueuedMessage;
    this.#figures = { total, guestShare: ledger.guestShare(limit), queued };
    this.#ledger = ledger;
    this.#month = month;
    this.#renewedAt = Date.now();

    // The alarms read these fields.
    logger.info('Budget', { budgetPercent: (100 * total) / limit });
    for (const { game, percent, of } of ledger.alarming(limit))
      logger.info('Spending', { game, spentPercent: percent, of });
  }

  async #lease(month: string, account: Account): Promise<number> {
    const lease = Math.min(LEASE.most, Math.max(LEASE.least, account.spent * LEASE.share));
    const amount = Math.ceil(lease - account.balance);
    const total = await this.#parts.store.add(month, account.payer, amount);
    account.balance += amount;
    return total;
  }
}

declare module '../platform/services.ts' {
  interface Services {
    /** Absent where nothing is billed. */
    budget?: Budget | undefined;
  }
}
