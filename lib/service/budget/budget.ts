import type { APIGatewayProxyEventV2, SQSEvent } from 'aws-lambda';
import { invocationPrice, type Meter, type Tab, tabs } from '../platform/meter.ts';
import { MICRODOLLARS } from '../platform/prices.ts';
import type { Telemetry } from '../platform/telemetry.ts';
import type { BudgetStore } from './store.ts';

export interface BudgetParts {
  dollars: number;
  /** The function's memory. */
  gigabytes: number;
  meter: Meter;
  store: Pick<BudgetStore, 'add'>;
  /** Counts the messages that are yet to be rated. Only a function that admits requests needs it. */
  backlog?: () => Promise<number>;
  logger: Telemetry['logger'];
}

/** `committed`: the budget is not spent yet, but the queued work may spend it. */
export type BudgetState = 'open' | 'committed' | 'spent';

/**
 * In millionths of a dollar. A lease is a share of what the instance has spent, between these bounds, so that a
 * busy instance writes seldom and a short-lived one takes little with it when it ends.
 */
const LEASE = { least: 100, share: 1 / 4, most: 2000 };
/** How often an instance that refuses requests looks again. */
export const RECHECK_SECONDS = 10;

const currentMonth = (): string => new Date().toISOString().slice(0, 7);

/** The month's spending, as one Lambda instance sees it. It pays into the shared counter ahead of its use. */
export class Budget {
  readonly dollars: number;
  readonly #parts: BudgetParts;
  #month = '';
  /** What is left of the lease. Negative when an invocation cost more than that. */
  #balance = 0;
  #ownSpending = 0;
  #total = 0;
  #state: BudgetState = 'open';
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
      const start = performance.now();
      let reply: Reply | undefined;
      try {
        reply = await tabs.run(tab, handler, event, ...rest);
        return reply;
      } finally {
        const seconds = (performance.now() - start) / 1000;
        if (tab.admitted) await this.#charge(tab.cost + invocationPrice(event, reply, seconds * gigabytes));
      }
    };
  }

  /** Makes the running request count against the budget. */
  admit(): void {
    const tab = tabs.getStore();
    if (tab) tab.admitted = true;
  }

  async state(): Promise<BudgetState> {
    const mayHaveOpened = this.#state !== 'open' && Date.now() - this.#renewedAt >= RECHECK_SECONDS * 1000;
    if (mayHaveOpened || this.#month !== currentMonth()) await this.#renew();
    return this.#state;
  }

  /** In dollars, with the leases that instances hold. It is as of this instance's latest lease, or fresher. */
  async spent(): Promise<number> {
    if (Date.now() - this.#renewedAt >= RECHECK_SECONDS * 1000) await this.#renew();
    return this.#total / MICRODOLLARS;
  }

  async #charge(cost: number): Promise<void> {
    this.#ownSpending += cost;
    this.#balance -= cost;
    if (this.#balance <= 0) await this.#renew();
  }

  /** A failure keeps the last state and the debt: it must not fail work that has been done. */
  #renew(): Promise<void> {
    this.#renewal ??= this.#lease()
      .catch((error) => this.#parts.logger.warn('Could not update the budget', { error }))
      .finally(() => {
        this.#renewal = undefined;
      });
    return this.#renewal;
  }

  async #lease(): Promise<void> {
    const { store, backlog, meter, logger } = this.#parts;
    const month = currentMonth();
    if (month !== this.#month) this.#balance = Math.min(0, this.#balance);
    const lease = Math.min(LEASE.most, Math.max(LEASE.least, this.#ownSpending * LEASE.share));
    const amount = Math.max(0, Math.ceil(lease - this.#balance));
    const [total, queued] = await Promise.all([store.add(month, amount), backlog?.().catch(() => 0) ?? 0]);
    this.#balance += amount;
    this.#month = month;
    this.#total = total;
    this.#renewedAt = Date.now();

    const limit = this.dollars * MICRODOLLARS;
    if (total >= limit) this.#state = 'spent';
    else this.#state = total + queued * meter.pricePerQueuedMessage >= limit ? 'committed' : 'open';
    // The budget alarm reads this field.
    logger.info('Budget', { budgetPercent: (100 * total) / limit });
  }
}

declare module '../platform/services.ts' {
  interface Services {
    /** Absent where nothing is billed. */
    budget?: Budget | undefined;
  }
}
