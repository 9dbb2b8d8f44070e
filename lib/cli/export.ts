import { existsSync } from 'node:fs';
import { Database } from '../analysis/export/database.ts';
import {
  FORMATS,
  type Format,
  tablePath,
  writeCsvTable,
  writeParquetTable,
} from '../analysis/export/folder.ts';
import { openExport } from '../analysis/export/index.ts';
import { readService } from '../analysis/export/service.ts';
import { createServiceCaller, type ServiceOptions } from '../operator/service-caller.ts';
import { TABLE_NAMES, type TableName } from '../service/export/tables.ts';
import { pack } from '../service/platform/batching.ts';
import { findGameInEnvironment } from './find-service.ts';
import { count, Reporter } from './reporter.ts';

export interface ExportOptions extends Partial<ServiceOptions> {
  out: string;
  format: Format;
  json?: boolean;
}

type Counts = Partial<Record<TableName, number>>;

async function writeEach(write: (table: TableName) => Promise<number>): Promise<Counts> {
  const counts: Counts = {};
  for (const table of TABLE_NAMES) counts[table] = await write(table);
  return counts;
}

async function fromDownload(
  path: string,
  { out, format, game }: ExportOptions,
  reporter: Reporter,
): Promise<Counts> {
  const { database } = await openExport(path, { game, warn: reporter.warn });
  try {
    return await writeEach((table) =>
      format === 'csv'
        ? writeCsvTable(out, table, database.rows(table))
        : writeParquetTable(out, table, database),
    );
  } finally {
    database.close();
  }
}

const ROWS_PER_BATCH = 2000;

async function fromService(options: ExportOptions, reporter: Reporter): Promise<Counts> {
  const { out, format } = options;
  const service = await findGameInEnvironment(options).catch((error) => {
    throw new Error(`give the folder of an export, or a service: ${error.message}`);
  });
  const { game } = service;
  const call = createServiceCaller(service);
  // Opened first, so that a missing DuckDB shows before the download and not after it.
  const database = format === 'parquet' ? await Database.open() : undefined;
  try {
    const { pending } = await call<{ pending: number }>('GET', '/status');
    if (pending > 0)
      reporter.warn('the service has queued work; outcomes that are still queued are not exported');
    const tables = await reporter.withProgress('Reading', (onProgress) =>
      readService((route) => call('GET', route), game, onProgress),
    );
    return await writeEach(async (table) => {
      if (!database) return writeCsvTable(out, table, pack(tables[table], ROWS_PER_BATCH));
      await database.load(table, table, [tables[table]]);
      return writeParquetTable(out, table, database);
    });
  } finally {
    database?.close();
  }
}

export async function exportTables(path: string | undefined, options: ExportOptions): Promise<void> {
  const { out, format, url } = options;
  if (path !== undefined && url !== undefined)
    throw new Error('give the folder of an export or --url, not both');
  const other = FORMATS.find((name) => name !== format && existsSync(tablePath(out, 'outcomes', name)));
  if (other) throw new Error(`${out} already holds an export as ${other}; choose another --out`);
  const reporter = new Reporter(options);
  const rows = await (path === undefined
    ? fromService(options, reporter)
    : fromDownload(path, options, reporter));
  const { outcomes = 0, players = 0, levels = 0, enrolments = 0, tasks = 0, answers = 0 } = rows;
  const science =
    tasks + answers > 0 ? `, with ${count(tasks, 'task')} and ${count(answers, 'answer')},` : '';
  reporter.finish(
    { rows, files: TABLE_NAMES.map((table) => tablePath(out, table, format)) },
    `Wrote ${count(outcomes, 'outcome')}, ${count(players, 'player')}, ${count(levels, 'level')} and ` +
      `${count(enrolments, 'enrolment')}${science} to ${out}.`,
  );
}
