import { parseTable, type RowParser } from './parse-table.ts';
import { fileSource } from './text.ts';
import type { ReadOptions, TableSpec } from './types.ts';

/** `parseTable` for a file. They are apart so that the console can parse a table in a browser. */
export function readTable<Column extends string, Item>(
  file: string,
  spec: TableSpec<Column>,
  options: ReadOptions,
  parseRow: RowParser<Column, Item>,
): AsyncGenerator<Item[]> {
  return parseTable(fileSource(file), spec, options, parseRow);
}
