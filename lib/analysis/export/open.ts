import { existsSync, statSync } from 'node:fs';
import { basename } from 'node:path';
import { TABLE_NAMES } from '../../service/export/tables.ts';
import { Database, literal, type Queries } from './database.ts';
import { loadChain } from './dynamodb.ts';
import { folderFormat, loadFolder } from './folder.ts';
import { type Chain, readChain, SUMMARY, verifyChecksums } from './manifests.ts';

export interface OpenOptions {
  /** Keeps only this game's rows. */
  game?: string | undefined;
  /** Without `game`, an export of several games is refused unless this is set. */
  allowSeveral?: boolean;
  /** The columns of `outcomes` and `answers` that will be read, if not all. The others may be empty. */
  outcomeColumns?: readonly string[];
  warn?: (message: string) => void;
}

export interface OpenExport {
  /** It has a view for each table. The caller closes it. */
  database: Database;
  games: string[];
  /** Whether it is a folder that `export` wrote, and not DynamoDB's own files. */
  isTables: boolean;
}

/** Whether `path` is to be read as an export, and not as a log. A log is a file. */
export function isExport(path: string): boolean {
  return basename(path) === SUMMARY || (statSync(path, { throwIfNoEntry: false })?.isDirectory() ?? false);
}

function chooseGames(path: string, games: string[], { game, allowSeveral }: OpenOptions): string[] {
  const held = games.length > 0 ? `it holds ${games.join(', ')}` : 'it holds no game';
  if (game !== undefined && !games.includes(game)) throw new Error(`${path} has no game "${game}": ${held}`);
  if (game !== undefined) return [game];
  if (allowSeveral || games.length === 1) return games;
  throw new Error(`${path}: ${held}${games.length > 0 ? '; choose one with --game' : ''}`);
}

/** Checks the files while they load. A bad checksum stops the load, and is the better reason if both fail. */
async function loadVerified(
  database: Database,
  chain: Chain,
  outcomeColumns?: readonly string[],
): Promise<Queries> {
  const loading = loadChain(database, chain, outcomeColumns);
  const verifying = verifyChecksums(chain);
  await Promise.allSettled([loading, verifying.catch(() => database.connection.interrupt())]);
  await verifying;
  return loading;
}

/** Opens a download of DynamoDB's exports, or a folder that `levelmatch export` wrote. */
export async function openExport(path: string, options: OpenOptions = {}): Promise<OpenExport> {
  const { game, outcomeColumns, warn = (): void => {} } = options;
  if (!existsSync(path)) throw new Error(`${path} does not exist`);
  if (!isExport(path)) throw new Error(`${path} is a file; give the folder of an export`);
  const database = await Database.open();
  try {
    const format = folderFormat(path);
    const queries = format
      ? await loadFolder(database, path, format, outcomeColumns)
      : await loadVerified(database, await readChain(path, warn), outcomeColumns);
    const held = await database.all<[string]>(`SELECT DISTINCT game FROM (${queries.settings}) ORDER BY 1`);
    const games = chooseGames(path, held.flat(), options);
    const filter = game === undefined ? '' : `WHERE game = ${literal(game)}`;
    for (const table of TABLE_NAMES)
      await database.run(`CREATE VIEW ${table} AS FROM (${queries[table]}) ${filter}`);
    await database.run(`CREATE VIEW raw_ids (id) AS ${queries.ids}`);
    return { database, games, isTables: format !== undefined };
  } catch (error) {
    database.close();
    throw error;
  }
}

export async function* journalEntries(database: Database, kind: string): AsyncGenerator<unknown> {
  const query = `SELECT entry FROM journal WHERE kind = ${literal(kind)} ORDER BY player, entry`;
  for await (const rows of database.stream<[string]>(query))
    for (const [entry] of rows) yield JSON.parse(entry);
}

/** The entries of one kind, such as `survey`, by player. Enrolments have a table of their own. */
export async function* readJournal(
  path: string,
  { kind, ...options }: Pick<OpenOptions, 'game' | 'warn'> & { kind: string },
): AsyncGenerator<unknown> {
  const { database } = await openExport(path, { ...options, outcomeColumns: [] });
  try {
    yield* journalEntries(database, kind);
  } finally {
    database.close();
  }
}
