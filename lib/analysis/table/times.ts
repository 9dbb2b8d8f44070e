import { AmbiguityError, badCell, isMissing, quote } from './cells.ts';
import { DateOrders } from './date-order.ts';
import { readDate } from './dates.ts';
import {
  type CountUnit,
  countsFromStart,
  digitsOf,
  fromCount,
  isBelievable,
  readLength,
  TELLING_UNITS,
} from './time-units.ts';
import type { DateOrder, TableOptions } from './types.ts';

const YEAR_10000 = Date.UTC(10_000, 0);
/** As our exports write a time. They hold whatever a client's clock said, so any year is taken. */
const EXPORTED = /^(\d{4}|[+-]\d{6})-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}Z$/;
/** The commonest form, on a day that every month has. `Date.parse` is safe for it, and several times faster. */
const PLAIN = /^2\d{3}-(0[1-9]|1[0-2])-(0[1-9]|1\d|2[0-8])T([01]\d|2[0-3]):[0-5]\d:[0-5]\d(\.\d{3})?Z$/;
/** What MySQL, .NET, Windows, SQL Server and spreadsheets store for a date that was never set. */
const UNSET =
  /^(0000-00-00|0001-01-01|0?1[/.]0?1[/.]0001|1601-01-01|1753-01-01|1899-12-3[01]|1900-01-01)(?!\d)/;
/** A spreadsheet's default for a number of 12 digits or more, which leaves a time good to a few hours. */
const ROUNDED = /^\d(\.\d{1,5})?E\+1\d$/;

const UNIT_NAMES: Partial<Record<CountUnit, string>> = {
  compact: 'dates such as 20240301',
  spreadsheet: "a spreadsheet's days",
  julian: 'Julian days',
};

const DOUBTS = {
  otherOrder:
    'has its day and month in another order than other dates; say which is right with --dates dmy, mdy or ymd',
  halfConverted:
    "is a spreadsheet's day among dates, and may have its day and month swapped; if it has not, give --times spreadsheet",
  noOrder: (options: string): string => `can be read in several ways; say which with ${options}`,
  otherUnit: (usual: string): string =>
    `does not fit other times, which look like ${usual}; give their one unit, as in --times s or --times ms, or --times mixed to judge each by its size`,
  noUnit: (column: string): string =>
    `does not show its unit; for times counted from a start, give it, as in --times s or --times ms, or leave the column unread with --column ${column}=`,
  noDate: (column: string): string =>
    `has no date; give --times elapsed if it counts from a start, or name another column with --column ${column}=NAME`,
  rounded: (column: string): string =>
    `is a time that a spreadsheet has rounded; go back to the original file, or leave the times unread with --column ${column}=`,
};

function doubt(column: string, text: string, why: string): AmbiguityError {
  return new AmbiguityError(`${column}: ${quote(text)} ${why}`);
}

/** What the values of one column have shown. */
interface ColumnState {
  orders: DateOrders;
  /** The units that fit every number so far, best first. Reading a number settles on the first. */
  units: readonly CountUnit[];
  /** Beside dates, a number that shows no unit is a bad row, and no doubt about the column. */
  hasDates: boolean;
  lastCell?: unknown;
  lastTime?: number | undefined;
}

/** A time as text. MongoDB, Firestore and older .NET wrap theirs. */
function unwrap(cell: unknown): string {
  if (typeof cell === 'string')
    return cell[0] === '/' ? (/^\/Date\((\d+)([+-]\d{4})?\)\/$/.exec(cell)?.[1] ?? cell) : cell;
  if (typeof cell !== 'object' || cell === null) return String(cell);
  const { $date, $numberLong, _seconds, _nanoseconds, ...plain } = cell as Record<string, unknown>;
  if ($date ?? $numberLong) return unwrap($date ?? $numberLong);
  const nanoseconds = Number(_nanoseconds ?? plain.nanoseconds ?? plain.nanos ?? 0);
  return new Date(Number(_seconds ?? plain.seconds) * 1000 + Math.floor(nanoseconds / 1e6)).toJSON() ?? '';
}

/** Reads one file's times. Each column has one order of day and month, and one unit. */
export class TimeReader {
  /** Until it has learned from the whole file, it assumes nothing. */
  hasSeenAll = true;
  readonly #order: DateOrder | undefined;
  readonly #unit: TableOptions['times'];
  readonly #start: number;
  readonly #columns = new Map<string, ColumnState>();

  constructor(order: DateOrder | undefined, { times, start }: Pick<TableOptions, 'times' | 'start'> = {}) {
    if (start !== undefined && !(times && countsFromStart(times)))
      throw new Error('--start needs the unit that the times count, such as --times s');
    this.#order = order;
    this.#unit = times;
    this.#start = start === undefined ? 0 : (new TimeReader(order).read('--start', start) ?? 0);
  }

  learn(column: string, cell: unknown): void {
    if (isMissing(cell)) return;
    const [text, state] = [unwrap(cell), this.#stateOf(column)];
    const digits = digitsOf(text);
    if (digits === undefined) {
      const isPlain = PLAIN.test(text);
      const date = isPlain || readLength(text) !== undefined ? undefined : readDate(text);
      state.hasDates ||= isPlain || date !== undefined;
      if (date?.needsOrder) state.orders.learn(date);
    } else {
      const left = state.units.filter((unit) => isBelievable(digits, unit));
      if (left.length > 0) state.units = left;
    }
  }

  /** Milliseconds since 1970. */
  read(column: string, cell: unknown): number | undefined {
    if (cell === undefined) return undefined;
    const state = this.#stateOf(column);
    if (cell !== state.lastCell) {
      state.lastTime = this.#parse(column, cell, state);
      state.lastCell = cell;
    }
    return state.lastTime;
  }

  #stateOf(column: string): ColumnState {
    let state = this.#columns.get(column);
    if (!state) {
      state = { orders: new DateOrders(), units: TELLING_UNITS, hasDates: false };
      this.#columns.set(column, state);
    }
    return state;
  }

  #parse(column: string, cell: unknown, state: ColumnState): number | undefined {
    const text = unwrap(cell);
    if (PLAIN.test(text) || (EXPORTED.test(text) && new Date(text).toJSON() === text))
      return Date.parse(text);
    const digits = digitsOf(text);
    // Among real dates, 0 is one that was never set.
    const isUnset = digits === undefined ? UNSET.test(text) : Number(digits) === 0 && !this.#hasStart();
    if (isUnset || isMissing(cell)) return undefined;
    const time =
      digits === undefined
        ? (this.#fromLength(column, text, state) ?? this.#fromDate(column, text, state))
        : this.#fromNumber(column, digits, state);
    if (time !== undefined && time >= 0 && time < YEAR_10000) return time;
    throw badCell(column, cell, 'a time from 1970 on, such as 2024-03-01T10:00:00Z');
  }

  #hasStart(): boolean {
    return this.#unit !== undefined && countsFromStart(this.#unit);
  }

  #fromDate(column: string, text: string, { orders }: ColumnState): number | undefined {
    const date = readDate(text);
    if (!date) return undefined;
    if (this.#order || !date.needsOrder) return date[this.#order ?? 'dmy'];
    if (!orders.learn(date)) throw doubt(column, text, DOUBTS.otherOrder);
    const [order, ...others] = orders.choose(date, this.hasSeenAll);
    if (others.length === 0) return order && date[order];
    const options = [order, ...others].map((name) => `--dates ${name}`).join(' or ');
    throw doubt(column, text, DOUBTS.noOrder(options));
  }

  #fromNumber(column: string, digits: string, state: ColumnState): number | undefined {
    if (ROUNDED.test(digits)) throw doubt(column, digits, DOUBTS.rounded(column));
    const given = this.#unit;
    if (given === 'elapsed') return undefined;
    if (given && given !== 'mixed') {
      const time = fromCount(digits, given);
      return time === undefined ? undefined : this.#start + time;
    }
    if (given) {
      const unit = TELLING_UNITS.find((one) => isBelievable(digits, one));
      return unit && fromCount(digits, unit);
    }
    if (state.units === TELLING_UNITS) this.learn(column, digits);
    const [unit = 's'] = state.units;
    const isKnown = state.units !== TELLING_UNITS;
    if (isKnown && isBelievable(digits, unit)) {
      // A spreadsheet converts the dates that it can read with its own order of day and month, and leaves the rest.
      if (unit === 'spreadsheet' && state.hasDates) throw doubt(column, digits, DOUBTS.halfConverted);
      if (state.units.length > 1) state.units = [unit];
      return fromCount(digits, unit);
    }
    if (isKnown) throw doubt(column, digits, DOUBTS.otherUnit(UNIT_NAMES[unit] ?? `a count in ${unit}`));
    if (state.hasDates) return undefined;
    throw doubt(column, digits, DOUBTS.noUnit(column));
  }

  #fromLength(column: string, text: string, { hasDates }: ColumnState): number | undefined {
    const seconds = readLength(text);
    if (seconds === undefined || hasDates) return undefined;
    if (this.#unit === 'elapsed') return this.#start + Math.round(seconds * 1000);
    throw doubt(column, text, DOUBTS.noDate(column));
  }
}
