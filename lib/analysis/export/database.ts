import { rmSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { type Column, type ColumnType, ORDER, TABLES, type TableName } from '../../service/export/tables.ts';
import { quote } from '../../service/export/views.ts';
import type { Batches } from '../report/source.ts';

/** A time is in milliseconds since 1970. */
export type Cell = string | number | boolean | null;
export type Row = Cell[];

/** The query for each table, and `ids`, which holds at least every player and level of `outcomes` and is quicker to run. */
export type Queries = Record<TableName | 'ids', string>;

export const SQL_TYPES: Record<ColumnType, string> = {
  text: 'VARCHAR',
  json: 'VARCHAR',
  list: 'VARCHAR',
  number: 'DOUBLE',
  integer: 'BIGINT',
  flag: 'BOOLEAN',
  time: 'TIMESTAMP',
};

/** Past this, DuckDB works on disk. Each thread needs a share of it. */
const MEMORY = '900MB';
const MAX_THREADS = 4;
const STOP_SIGNALS = ['SIGINT', 'SIGTERM'] as const;

export const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`;
/** DuckDB takes a path as a pattern. */
export const pathLiteral = (path: string): string => literal(path.replace(/[*?[]/g, '[$&]'));

async function loadDuckDb(): Promise<typeof import('@duckdb/node-api')> {
  try {
    return await import('@duckdb/node-api');
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'ERR_MODULE_NOT_FOUND') throw error;
    // Its releases are all tagged as pre-releases, so the newest may lie outside our peer range.
    throw new Error('this needs DuckDB, which is optional; run: npm install @duckdb/node-api@2.0.0-r.1');
  }
}

function asCell({ name, type }: Column): string {
  if (type === 'time') return `epoch_ms(${quote(name)})::DOUBLE`;
  // DuckDB's client drops a byte-order mark at the start of a text, which would merge two ids. So text travels behind a dot.
  if (SQL_TYPES[type] === 'VARCHAR') return `'.' || ${quote(name)}`;
  return type === 'integer' ? `${quote(name)}::DOUBLE` : quote(name);
}

/** A query for no rows, with the columns of `table`. */
export function emptyTable(table: TableName): string {
  const columns: readonly Column[] = TABLES[table];
  return `SELECT ${columns.map(({ name, type }) => `NULL::${SQL_TYPES[type]} AS ${quote(name)}`).join(', ')} LIMIT 0`;
}

export function inOrder(table: TableName): string {
  return `FROM ${table} t ORDER BY ${ORDER[table].map((name) => `t.${quote(name)}`).join(', ')}`;
}

/** A DuckDB that lasts for one command. */
export class Database {
  readonly connection: DuckDBConnection;
  readonly #instance: DuckDBInstance;
  readonly #scratch: string;
  #isClosed = false;

  private constructor(instance: DuckDBInstance, connection: DuckDBConnection, scratch: string) {
    this.#instance = instance;
    this.connection = connection;
    this.#scratch = scratch;
    for (const signal of STOP_SIGNALS) process.once(signal, this.#onSignal);
    process.once('exit', this.#removeNow);
  }

  /** The scratch folder can hold gigabytes of players' records, which Ctrl+C or a crash must not leave behind. */
  readonly #removeNow = (): void => rmSync(this.#scratch, { recursive: true, force: true, maxRetries: 3 });

  readonly #onSignal = (signal: NodeJS.Signals): void => {
    this.#removeNow();
    process.kill(process.pid, signal);
  };

  static async open(): Promise<Database> {
    const { DuckDBInstance } = await loadDuckDb();
    const scratch = await mkdtemp(join(tmpdir(), 'levelmatch-'));
    // In a file: with `:memory:`, ten million outcomes ran out of memory.
    const instance = await DuckDBInstance.create(join(scratch, 'export.duckdb'), {
      autoinstall_known_extensions: 'false',
      autoload_known_extensions: 'false',
      memory_limit: MEMORY,
      temp_directory: join(scratch, 'spill'),
    });
    const database = new Database(instance, await instance.connect(), scratch);
    await database.run(
      `PRAGMA disable_checkpoint_on_shutdown; SET TimeZone = 'UTC'; SET threads = least(current_setting('threads'), ${MAX_THREADS})`,
    );
    return database;
  }

  /** Gives the number of rows that it changed. */
  async run(sql: string): Promise<number> {
    return (await this.connection.run(sql)).rowsChanged;
  }

  /**
   * Runs a statement that fills a table in no particular order, which takes far less memory. It must not be the
   * rule: without `preserve_insertion_order`, DuckDB streams even the result of an ORDER BY out of order.
   */
  async fill(sql: string): Promise<number> {
    await this.run('SET preserve_insertion_order = false');
    const count = await this.run(sql);
    await this.run('RESET preserve_insertion_order');
    return count;
  }

  /** For small results. */
  async all<Result extends unknown[]>(sql: string): Promise<Result[]> {
    return (await this.connection.runAndReadAll(sql)).getRows() as Result[];
  }

  /** Streams a result whose columns are text, doubles and booleans. One stream must end before the next begins. */
  async *stream<Result extends unknown[] = Row>(sql: string): AsyncGenerator<Result[]> {
    const result = await this.connection.stream(sql);
    for await (const chunk of result) yield chunk.getRows() as Result[];
  }

  async *rows(table: TableName): AsyncGenerator<Row[]> {
    for await (const rows of this.stream(`SELECT ${TABLES[table].map(asCell).join(', ')} ${inOrder(table)}`))
      yield rows.map((row) => row.map((cell) => (typeof cell === 'string' ? cell.slice(1) : cell)));
  }

  /** Creates the table `name` with the columns of `table`. */
  async load(name: string, table: TableName, batches: Batches<Row>): Promise<void> {
    const columns: readonly Column[] = TABLES[table];
    const { DuckDBTimestampValue } = await loadDuckDb();
    const definitions = columns.map((column) => `${quote(column.name)} ${SQL_TYPES[column.type]}`);
    await this.run(`CREATE TABLE ${name} (${definitions.join(', ')})`);
    const appender = await this.connection.createAppender(name);
    for await (const rows of batches) {
      for (const row of rows) {
        for (const [index, cell] of row.entries()) {
          if (cell === null) appender.appendNull();
          else if (typeof cell === 'string') appender.appendVarchar(cell);
          else if (typeof cell === 'boolean') appender.appendBoolean(cell);
          else if (columns[index]?.type !== 'time') appender.appendDouble(cell);
          else appender.appendTimestamp(new DuckDBTimestampValue(BigInt(cell) * 1000n));
        }
        appender.endRow();
      }
    }
    appender.closeSync();
  }

  /** Safe to call twice. */
  close(): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.connection.closeSync();
    this.#instance.closeSync();
    // Deleting gigabytes takes a second or two, which the caller has better use for. The process waits for it.
    void rm(this.#scratch, { recursive: true, force: true }).finally(() => {
      for (const signal of STOP_SIGNALS) process.off(signal, this.#onSignal);
      process.off('exit', this.#removeNow);
    });
  }
}
