// The folder of tidy tables that `levelmatch export` writes, one file for each.
import { existsSync } from 'node:fs';
import { mkdir, rename, rm } from 'node:fs/promises';
import { join, resolve } from 'node:path';
import { type Column, TABLE_NAMES, TABLES, type TableName } from '../../service/export/tables.ts';
import type { Batches } from '../report/source.ts';
import { readBoolean, readText } from '../table/cells.ts';
import type { Notation } from '../table/parse-table.ts';
import { readTable } from '../table/read-table.ts';
import type { BadRow } from '../table/types.ts';
import { type CsvRow, writeCsv } from '../table/write-csv.ts';
import {
  type Cell,
  type Database,
  emptyTable,
  inOrder,
  literal,
  pathLiteral,
  type Queries,
  type Row,
} from './database.ts';

export const FORMATS = ['csv', 'parquet'] as const;
export type Format = (typeof FORMATS)[number];

export const tablePath = (folder: string, table: TableName, format: Format): string =>
  join(folder, `${table}.${format}`);

export function folderFormat(folder: string): Format | undefined {
  const [format, other] = FORMATS.filter((candidate) => existsSync(tablePath(folder, 'outcomes', candidate)));
  if (other) throw new Error(`${folder} holds both CSV and Parquet tables, which may differ; remove one set`);
  return format;
}

/** Gives the number of rows. */
export async function writeCsvTable(
  folder: string,
  table: TableName,
  batches: Batches<Row>,
): Promise<number> {
  const columns: readonly Column[] = TABLES[table];
  const format = (row: Row): CsvRow =>
    row.map((cell, index) =>
      cell !== null && columns[index]?.type === 'time'
        ? new Date(cell as number).toISOString()
        : (cell ?? undefined),
    );
  let count = 0;
  async function* formatted(): AsyncGenerator<CsvRow[]> {
    for await (const rows of batches) {
      const lines = Array.from(rows, format);
      count += lines.length;
      yield lines;
    }
  }
  await mkdir(folder, { recursive: true });
  const header = columns.map(({ name }) => name);
  await writeCsv(tablePath(folder, table, 'csv'), header, formatted());
  return count;
}

/** Gives the number of rows. */
export async function writeParquetTable(
  folder: string,
  table: TableName,
  database: Database,
): Promise<number> {
  const path = resolve(tablePath(folder, table, 'parquet'));
  const draft = `${path}.${process.pid}.tmp`;
  await mkdir(folder, { recursive: true });
  try {
    const count = await database.run(
      `COPY (${inOrder(table)}) TO ${literal(draft)} (FORMAT parquet, COMPRESSION zstd)`,
    );
    await rename(draft, path);
    return count;
  } finally {
    await rm(draft, { force: true });
  }
}

function readCell({ name, type }: Column, cell: unknown, { numbers, times }: Notation): Cell | undefined {
  if (cell === undefined) return undefined;
  if (type === 'number' || type === 'integer') return numbers.read(name, cell);
  if (type === 'time') return times.read(name, cell);
  return type === 'flag' ? readBoolean(name, cell) : readText(name, cell);
}

/** Through the reader of logs, which undoes the escapes and copes with a file that a spreadsheet has saved. */
function readCsvTable(file: string, table: TableName, wanted?: readonly string[]): AsyncGenerator<Row[]> {
  const all: readonly Column[] = TABLES[table];
  const columns = all.filter(({ name }) => !wanted || name === 'game' || wanted.includes(name));
  const namesOf = (...types: string[]): string[] =>
    columns.filter(({ type }) => types.includes(type)).map(({ name }) => name);
  const spec = {
    columns: Object.fromEntries(columns.map(({ name }) => [name, []])),
    required: ['game'],
    numbers: namesOf('number', 'integer'),
    times: namesOf('time'),
  };
  const onBadRow = ({ line, reason }: BadRow): never => {
    throw new Error(`line ${line}: ${reason}`);
  };
  return readTable(file, spec, { onBadRow }, (cells, notation) =>
    all.map((column) => readCell(column, cells[column.name], notation) ?? null),
  );
}

/** Version 0.1.0 wrote neither, since it took no answers. */
const SCIENCE_TABLES: readonly TableName[] = ['tasks', 'answers'];

export async function loadFolder(
  database: Database,
  folder: string,
  format: Format,
  outcomeColumns?: readonly string[],
): Promise<Queries> {
  const queries = { ids: 'SELECT player FROM outcomes UNION SELECT "level" FROM outcomes' } as Queries;
  const hasScience = SCIENCE_TABLES.some((table) => existsSync(tablePath(folder, table, format)));
  for (const table of TABLE_NAMES) {
    if (!hasScience && SCIENCE_TABLES.includes(table)) {
      queries[table] = emptyTable(table);
      continue;
    }
    const file = resolve(tablePath(folder, table, format));
    if (!existsSync(file)) throw new Error(`${file} is missing; give the whole folder that export wrote`);
    if (format === 'parquet') {
      // The union adds the columns that an older file lacks.
      queries[table] =
        `(${emptyTable(table)}) UNION ALL BY NAME FROM read_parquet(${pathLiteral(file)}, hive_partitioning = false)`;
    } else {
      const wanted = table === 'outcomes' || table === 'answers' ? outcomeColumns : undefined;
      await database.load(`raw_${table}`, table, readCsvTable(file, table, wanted));
      queries[table] = `FROM raw_${table}`;
    }
  }
  return queries;
}
