import { AmbiguityError, badCell, isMissing, quote } from './cells.ts';
import type { TableOptions } from './types.ts';

type Mark = NonNullable<TableOptions['decimal']>;

const WITH_POINT = /^[+-]?(?=\.?\d)(\d*|[1-9]\d{0,2}([, '’]\d{3})+)(\.\d*)?(e[+-]?\d+)?$/i;
const WITH_COMMA = /^[+-]?(?=,?\d)(\d*|[1-9]\d{0,2}([. '’]\d{3})+)(,\d*)?(e[+-]?\d+)?$/i;
const WHOLE = /^-?\d{1,15}$/;

function readings(cell: string): Record<Mark, number | undefined> {
  const text = cell.normalize('NFKC').trim().replace('−', '-');
  return {
    point: WITH_POINT.test(text) ? Number(text.replace(/[, '’]/g, '')) : undefined,
    comma: WITH_COMMA.test(text) ? Number(text.replace(/[. '’]/g, '').replace(',', '.')) : undefined,
  };
}

/** Reads one file's numbers. Those that can be read only one way, such as 12,5, settle those like 1,234. */
export class NumberReader {
  /** Until it has learned from the whole file, it assumes nothing. */
  hasSeenAll = true;
  readonly #given: Mark | undefined;
  readonly #large: readonly string[];
  readonly #expectsComma: boolean;
  readonly #inFile = new Set<Mark>();
  readonly #inColumn = new Map<string, Set<Mark>>();

  /** Spreadsheets separate cells with semicolons where the comma is the decimal mark. */
  constructor(given: Mark | undefined, separator: string | undefined, large: readonly string[] = []) {
    this.#given = given;
    this.#large = large;
    this.#expectsComma = separator === ';';
  }

  learn(column: string, cell: unknown): void {
    if (typeof cell === 'string' && !WHOLE.test(cell)) this.#note(column, readings(cell));
  }

  read(column: string, cell: unknown): number | undefined {
    if (isMissing(cell)) return undefined;
    const value = typeof cell === 'string' ? this.#parse(column, cell) : cell;
    if (typeof value !== 'number' || !Number.isFinite(value)) throw badCell(column, cell, 'a number');
    return value;
  }

  #note(column: string, { point, comma }: Record<Mark, number | undefined>): void {
    if ((point === undefined) === (comma === undefined)) return;
    const mark = point === undefined ? 'comma' : 'point';
    this.#inFile.add(mark);
    this.#inColumn.set(column, (this.#inColumn.get(column) ?? new Set<Mark>()).add(mark));
  }

  #parse(column: string, cell: string): number | undefined {
    if (WHOLE.test(cell)) return Number(cell);
    const values = readings(cell);
    if (this.#given) return values[this.#given];
    this.#note(column, values);
    const { point, comma } = values;
    if (point === undefined || comma === undefined || point === comma) return point ?? comma;
    const seen = this.#inColumn.get(column) ?? this.#inFile;
    if (seen.size === 1) return seen.has('point') ? point : comma;
    const mayAssume = this.hasSeenAll && !this.#expectsComma && !this.#large.includes(column);
    if (seen.size === 0 && mayAssume && cell.includes('.')) return point;
    throw new AmbiguityError(
      `${column}: ${quote(cell)} may be ${point} or ${comma}; say which with --decimal point or --decimal comma`,
    );
  }
}
