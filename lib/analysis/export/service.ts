import pMap from 'p-map';
import { type Column, FROM_GRADE, ORDER, TABLES, type TableName } from '../../service/export/tables.ts';
import { JOURNAL_KINDS } from '../../service/play/store/journals.ts';
import { readPages } from '../pages.ts';
import type { Cell, Row } from './database.ts';

type Served = Record<string, unknown>;
/** Reads a route of one game, such as `/players?limit=10`. */
export type Get = <Reply>(route: string) => Promise<Reply>;

const PLAYERS_AT_ONCE = 8;
const PAGE = '1000';

async function list(get: Get, route: string, query: Record<string, string> = {}): Promise<Served[]> {
  const all: Served[] = [];
  for await (const page of readPages<Served>(get, route, { ...query, limit: PAGE })) all.push(...page);
  return all;
}

function cellOf(item: Served, { served, type }: Column): Cell {
  const value = served
    .split('.')
    .reduce<unknown>((parent, step) => (parent as Served | undefined)?.[step], item);
  if (type === 'flag') return value === true;
  if (value === undefined || value === null) return null;
  if (type === 'json') return JSON.stringify(value);
  if (type === 'list') return (value as string[]).join(';') || null;
  if (type === 'time' && typeof value === 'string') return Date.parse(value);
  return type === 'text' ? String(value) : (value as number);
}

/** Leaves out what is void, and folds each grade into its outcome, as the view of `outcomes` does. */
function outcomeRows(game: string, log: readonly Served[]): Row[] {
  const kept = log.filter((record) => !record.void);
  const grades = new Map(
    kept.filter((record) => record.grades !== undefined).map((grade) => [grade.grades, grade]),
  );
  return kept
    .filter((record) => record.grades === undefined)
    .map((record) => {
      const grade = grades.get(record.id);
      const outcome = { ...record, game, graded: grade !== undefined };
      return TABLES.outcomes.map((column) =>
        cellOf(grade && FROM_GRADE.has(column.name) ? grade : outcome, column),
      );
    });
}

function sortRows(table: TableName, rows: Row[]): void {
  const indexes = ORDER[table].map((key) => TABLES[table].findIndex(({ name }) => name === key));
  rows.sort((a, b) => {
    const index = indexes.find((at) => a[at] !== b[at]);
    if (index === undefined) return 0;
    const [left, right] = [a[index], b[index]];
    // By bytes, as SQL orders text.
    return typeof left === 'string'
      ? Buffer.compare(Buffer.from(left), Buffer.from(String(right)))
      : Number(left) - Number(right);
  });
}

/** Reads a game's tables through the HTTP API. They are held in memory, to be put in order. */
export async function readService(
  get: Get,
  game: string,
  onProgress: (share: number) => void,
): Promise<Record<TableName, Row[]>> {
  const rowOf = (table: TableName, item: Served): Row =>
    TABLES[table].map((column) => (column.name === 'game' ? game : cellOf(item, column)));
  const { version, ...settings } = await get<Served>('');
  const players = await list(get, '/players');
  const tables: Record<TableName, Row[]> = {
    outcomes: [],
    players: players.map((player) => rowOf('players', player)),
    levels: (await list(get, '/levels')).map((level) => rowOf('levels', level)),
    enrolments: [],
    journal: [],
    settings: [rowOf('settings', { version, settings })],
  };
  let done = 0;
  const readPlayer = async ({ id }: Served): Promise<void> => {
    const player = String(id);
    for (const row of outcomeRows(game, await list(get, '/outcomes', { player }))) tables.outcomes.push(row);
    for (const kind of JOURNAL_KINDS) {
      for (const entry of await list(get, '/journal', { player, kind })) {
        if (kind === 'enrolment') tables.enrolments.push(rowOf('enrolments', entry));
        else tables.journal.push(rowOf('journal', { player, kind, entry }));
      }
    }
    onProgress(++done / players.length);
  };
  await pMap(players, readPlayer, { concurrency: PLAYERS_AT_ONCE });
  for (const [table, rows] of Object.entries(tables)) sortRows(table as TableName, rows);
  return tables;
}
