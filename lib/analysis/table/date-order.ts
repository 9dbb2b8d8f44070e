import { DAY_MS, type DateReadings } from './dates.ts';
import { DATE_ORDERS, type DateOrder } from './types.ts';

/** Taking days for years spreads a log over at least a year, and far wider than it is. */
const SPREAD = { leastMs: 300 * DAY_MS, factor: 4 };

/** Works out the order of day, month and year in one column. Each date rules out the orders that it does not fit. */
export class DateOrders {
  #possible: readonly DateOrder[] = DATE_ORDERS;
  readonly #ranges = new Map<DateOrder, { first: number; last: number }>();
  /** A mistyped 31/02/24 is no sign of a log from 2031. */
  readonly #latest = Date.now() + 366 * DAY_MS;

  /** False if the date fits only orders that others have ruled out. */
  learn(date: DateReadings): boolean {
    const fitting = this.#fitting(date);
    const left = this.#possible.filter((order) => fitting.includes(order));
    if (left.length === 0) return fitting.length === 0;
    this.#possible = left;
    for (const order of left) {
      const time = date[order] ?? 0;
      const { first = time, last = time } = this.#ranges.get(order) ?? {};
      this.#ranges.set(order, { first: Math.min(first, time), last: Math.max(last, time) });
    }
    return true;
  }

  /** The orders that give `date` different meanings, or just one. With `hasSeenAll`, weaker signs count too. */
  choose(date: DateReadings, hasSeenAll: boolean): readonly DateOrder[] {
    if (this.#possible.length > 1 && hasSeenAll) this.#weigh(date);
    const orders = this.#fitting(date).filter((order) => this.#possible.includes(order));
    return orders.every((order) => date[order] === date[orders[0] ?? order]) ? orders.slice(0, 1) : orders;
  }

  #fitting(date: DateReadings): DateOrder[] {
    return DATE_ORDERS.filter(
      (order) => date[order] !== undefined && (order !== 'ymd' || date[order] < this.#latest),
    );
  }

  #weigh({ hasDots }: DateReadings): void {
    const spanOf = (order: DateOrder): number => {
      const { first = 0, last = 0 } = this.#ranges.get(order) ?? {};
      return last - first;
    };
    const yearLast = this.#possible.filter((order) => order !== 'ymd');
    if (yearLast.length < this.#possible.length) {
      const [ifFirst, ifLast] = [spanOf('ymd'), Math.min(...yearLast.map(spanOf))];
      if (Math.max(ifFirst, ifLast) < Math.max(SPREAD.leastMs, SPREAD.factor * Math.min(ifFirst, ifLast)))
        return;
      this.#possible = ifFirst < ifLast ? ['ymd'] : yearLast;
    }
    // The countries that write dots put the day before the month.
    if (hasDots && this.#possible.includes('dmy')) this.#possible = ['dmy'];
  }
}
