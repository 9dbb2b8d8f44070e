import { InputError } from '../../core/input.ts';
import { AmbiguityError, foldWord, readEmbeddedJson } from './cells.ts';
import { peek, type TextSource } from './chunks.ts';
import { ColumnFinder, conditionColumn } from './columns.ts';
import { csvRows } from './csv-rows.ts';
import { jsonRows } from './json-rows.ts';
import { NumberReader } from './numbers.ts';
import { TimeReader } from './times.ts';
import type { BadRow, Cells, Condition, RawRow, ReadOptions, RowSource, TableSpec } from './types.ts';

/** Reads the cells whose meaning depends on how the file at hand writes them. */
export interface Notation {
  isCsv: boolean;
  numbers: NumberReader;
  times: TimeReader;
  json(column: string, cell: unknown): unknown;
}

/** Where a row is, for a fault that is found after it was read. */
export type Place = Pick<BadRow, 'line' | 'unit'>;

/**
 * Turns cells into an item. It throws an `InputError` for a bad row, and returns undefined to drop one quietly.
 * It is called again for a row whose number or time was in doubt, once the rest of the file has been consulted.
 */
export type RowParser<Column extends string, Item> = (
  cells: Cells<Column>,
  notation: Notation,
  place: Place,
) => Item | undefined;

function createFilter(conditions: readonly Condition[]): (cells: Cells<string>) => boolean {
  const tests = conditions.map(({ values, negated }, index) => {
    const [column, words] = [conditionColumn(index), new Set(values.map(foldWord))];
    return (cells: Cells<string>) => words.has(foldWord(String(cells[column] ?? ''))) !== negated;
  });
  return (cells) => tests.every((test) => test(cells));
}

/** The rows that meet `--where`, still as cells. */
async function* readRows<Column extends string>(
  source: TextSource,
  spec: TableSpec<Column>,
  options: ReadOptions,
): AsyncGenerator<Omit<RowSource<Column>, 'batches'> & { rows: RawRow<Column>[] }> {
  const text = source.open(options);
  try {
    const finder = new ColumnFinder(spec, options);
    const { head, chunks } = await peek(text);
    if (!head.trim()) throw new Error('the file is empty');
    const { batches, ...format } = jsonRows(head, chunks, finder, spec.list) ?? csvRows(head, chunks, finder);
    const { where = [] } = options;
    const meets = createFilter(where);
    const isKept = ({ cells }: RawRow<Column>): boolean => {
      // A row that could not be split has no cells to test.
      if (meets(cells) || Object.keys(cells).length === 0) return true;
      options.onPassedOver?.('not chosen by --where');
      return false;
    };
    // A header shows that a name is mistyped, but only all the rows can show that of a path.
    const isNested = (column: Column): boolean =>
      finder.isPath(column) && (!format.separator || finder.nested.has(column));
    let unreached = (Object.keys(spec.columns) as Column[]).filter(isNested);
    let hasRows = false;
    for await (const all of batches) {
      unreached = unreached.filter((column) => all.every(({ cells }) => cells[column] === undefined));
      const rows = where.length > 0 ? all.filter(isKept) : all;
      hasRows ||= rows.length > 0;
      if (rows.length > 0) yield { ...format, rows };
    }
    const [mistyped] = unreached;
    if (mistyped && hasRows)
      throw new Error(`no row has a value at ${options.column?.[mistyped]}; check --column`);
    if (where.length > 0 && !hasRows) throw new Error('no row meets --where');
  } finally {
    await text.return(undefined);
  }
}

function createNotation(
  spec: TableSpec<string>,
  options: ReadOptions,
  separator: string | undefined,
): Notation {
  const numbers = new NumberReader(options.decimal, separator, spec.large);
  const times = new TimeReader(options.dates, options);
  numbers.hasSeenAll = times.hasSeenAll = false;
  const isCsv = separator !== undefined;
  return { isCsv, numbers, times, json: isCsv ? readEmbeddedJson : (_column, cell) => cell };
}

function learnNotation<Column extends string>(
  { numbers, times }: Notation,
  spec: TableSpec<Column>,
  rows: readonly RawRow<Column>[],
): void {
  for (const { cells, fault } of rows) {
    if (fault) continue;
    for (const column of spec.numbers ?? []) numbers.learn(column, cells[column]);
    for (const column of spec.times ?? []) times.learn(column, cells[column]);
  }
}

/** The same options, for a second reading that tells nobody of anything. */
export function quietly<Options extends ReadOptions>(options: Options): Options {
  return {
    ...options,
    onBadRow() {},
    onPassedOver: undefined,
    onRepeat: undefined,
    onProgress: undefined,
    warn: undefined,
  };
}

/**
 * Streams a CSV, JSON Lines or JSON file, told apart by content. Items come in batches, in the file's order,
 * since a promise for each row would cost more than parsing it. A fault of the whole file throws.
 */
export async function* parseTable<Column extends string, Item>(
  source: TextSource,
  spec: TableSpec<Column>,
  options: ReadOptions,
  parseRow: RowParser<Column, Item>,
): AsyncGenerator<Item[]> {
  const file = source.name;
  let notation: Notation | undefined;
  try {
    for await (const { rows, unit, separator } of readRows(source, spec, options)) {
      if (!notation) {
        notation = createNotation(spec, options, separator);
        learnNotation(notation, spec, rows);
      }
      const items: Item[] = [];
      for (let index = 0; index < rows.length; index++) {
        const { line, cells, fault } = rows[index] as RawRow<Column>;
        try {
          if (fault) throw new InputError(fault);
          const item = parseRow(cells, notation, { line, unit });
          if (item !== undefined) items.push(item);
        } catch (error) {
          if (error instanceof InputError) options.onBadRow({ file, line, unit, reason: error.message });
          else if (!(error instanceof AmbiguityError)) throw error;
          else if (notation.times.hasSeenAll) throw new Error(`${unit} ${line}: ${error.message}`);
          else {
            // The top of a file nearly always settles its notation. Only a doubt is worth a pass over the rest.
            for await (const all of readRows(source, spec, quietly(options)))
              learnNotation(notation, spec, all.rows);
            notation.numbers.hasSeenAll = notation.times.hasSeenAll = true;
            index--;
          }
        }
      }
      if (items.length > 0) yield items;
    }
  } catch (error) {
    throw new Error(`${file}: ${(error as Error).message}`, { cause: error });
  }
}
