import { InputError } from '../../core/input.ts';
import { AmbiguityError, readEmbeddedJson } from './cells.ts';
import { ColumnFinder } from './columns.ts';
import { csvRows } from './csv-rows.ts';
import { jsonRows } from './json-rows.ts';
import { NumberReader } from './numbers.ts';
import { peek, readChunks } from './text.ts';
import { TimeReader } from './times.ts';
import type { BadRow, Cells, RawRow, ReadOptions, TableSpec } from './types.ts';

/** Reads the cells whose meaning depends on how the file at hand writes them. */
export interface Notation {
  isCsv: boolean;
  numbers: NumberReader;
  times: TimeReader;
  json(column: string, cell: unknown): unknown;
}

/** Where a row is, for a fault that is found after it was read. */
export type Place = Pick<BadRow, 'line' | 'unit'>;

/** Turns cells into an item. It throws an `InputError` for a bad row, and returns undefined to drop one quietly. */
export type RowParser<Column extends string, Item> = (
  cells: Cells<Column>,
  notation: Notation,
  place: Place,
) => Item | undefined;

function learnNotation<Column extends string>(
  { numbers, times }: Notation,
  spec: TableSpec<Column>,
  rows: readonly RawRow<Column>[],
): void {
  for (const { cells } of rows) {
    for (const column of spec.numbers ?? []) numbers.learn(cells[column]);
    for (const column of spec.times ?? []) times.learn(cells[column]);
  }
}

/**
 * Streams a CSV, JSON Lines or JSON file, told apart by content. Items come in batches, in the file's order,
 * since a promise for each row would cost more than parsing it. A fault of the whole file throws.
 */
export async function* readTable<Column extends string, Item>(
  file: string,
  spec: TableSpec<Column>,
  options: ReadOptions,
  parseRow: RowParser<Column, Item>,
): AsyncGenerator<Item[]> {
  const text = readChunks(file, options.onProgress);
  try {
    const finder = new ColumnFinder(spec, options);
    const { head, chunks } = await peek(text);
    if (!head.trim()) throw new Error('the file is empty');
    const { unit, separator, batches } =
      jsonRows(head, chunks, finder, spec.list) ?? csvRows(head, chunks, finder);
    const notation: Notation = {
      isCsv: separator !== undefined,
      numbers: new NumberReader(options.decimal, separator),
      times: new TimeReader(options.dates),
      json: separator === undefined ? (_column, cell) => cell : readEmbeddedJson,
    };

    let isFirst = true;
    for await (const rows of batches) {
      if (isFirst) learnNotation(notation, spec, rows);
      isFirst = false;
      const items: Item[] = [];
      for (const { line, cells, fault } of rows) {
        try {
          if (fault) throw new InputError(fault);
          const item = parseRow(cells, notation, { line, unit });
          if (item !== undefined) items.push(item);
        } catch (error) {
          if (error instanceof AmbiguityError) throw new Error(`${unit} ${line}: ${error.message}`);
          if (!(error instanceof InputError)) throw error;
          options.onBadRow({ file, line, unit, reason: error.message });
        }
      }
      if (items.length > 0) yield items;
    }
  } catch (error) {
    throw new Error(`${file}: ${(error as Error).message}`, { cause: error });
  } finally {
    await text.return(undefined);
  }
}
