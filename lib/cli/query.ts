import { readFile } from 'node:fs/promises';
import type { DuckDBResult } from '@duckdb/node-api';
import { openExport } from '../analysis/export/index.ts';
import { type CsvValue, formatCsv } from '../analysis/table/write-csv.ts';
import { Reporter } from './reporter.ts';

export interface QueryOptions {
  game?: string;
  file?: string;
  json?: boolean;
}

/** Counts come as big integers, which JSON lacks. Only those that a number cannot hold become text. */
function plain(_key: string, value: unknown): unknown {
  if (typeof value !== 'bigint') return value;
  return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
}

function toCsv(value: unknown): CsvValue {
  if (value instanceof Date) return value.toISOString();
  if (value === null) return undefined;
  return typeof value === 'object' ? JSON.stringify(value, plain) : (plain('', value) as CsvValue);
}

async function printCsv(result: DuckDBResult): Promise<void> {
  // A reader such as `head` may leave early, which is no fault.
  let isRead = true;
  process.stdout.on('error', (error: NodeJS.ErrnoException) => {
    if (error.code !== 'EPIPE') throw error;
    isRead = false;
  });
  console.log(formatCsv([result.columnNames()]).slice(0, -1));
  for await (const rows of result.yieldRowsJs()) {
    console.log(formatCsv(rows.map((row) => row.map(toCsv))).slice(0, -1));
    // Lets a slow reader of the pipe catch up.
    if (process.stdout.writableNeedDrain) await new Promise((resolve) => process.stdout.write('', resolve));
    if (!isRead) return;
  }
}

export async function query(path: string, text: string | undefined, options: QueryOptions): Promise<void> {
  const { game, file, json } = options;
  if ((text === undefined) === (file === undefined)) throw new Error('give the SQL, or --file, but not both');
  const sql = text ?? new TextDecoder().decode(await readFile(file as string));
  const { database } = await openExport(path, { game, allowSeveral: true, warn: new Reporter(options).warn });
  try {
    const result = await database.connection.stream(sql);
    if (!json) return await printCsv(result);
    const rows = await result.getRowObjectsJS();
    console.log(JSON.stringify({ columns: result.deduplicatedColumnNames(), rows }, plain));
  } finally {
    database.close();
  }
}
