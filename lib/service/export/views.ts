import { logId, logKey, OUTCOME_PREFIX, playerHashOf } from '../play/store/log-ids.ts';
import { type Column, type ColumnType, FROM_GRADE, TABLES, type TableName } from './tables.ts';

/** The attributes that the views read, with their DynamoDB types. None holds a credential or its hash. */
export const ATTRIBUTES = {
  type: 'S',
  version: 'N',
  number: 'N',
  uid: 'S',
  settings: 'S',
  state: 'S',
  last: 'S',
  record: 'S',
  void: 'BOOL',
  kind: 'S',
  entry: 'S',
} as const;

/** What the views need of a record besides the tables' columns. Each is read as text. */
export const RECORD_EXTRAS = {
  grades: 'outcome.grades',
  result: 'outcome.result',
  verdict: 'verdict',
  moves: 'moves',
  counts: 'counts',
} as const;

/** What differs between the engines. Each function takes and gives SQL. */
export interface Dialect {
  /** `pk`, `sk` and the attributes of each item of the full export. */
  full: string;
  /** The same for each line of the incremental exports, with `deleted`, and a `period` that grows. */
  changes: string;
  /** A value in JSON text. */
  field(json: string, path: string, type: ColumnType): string;
  /** A value in a `record`, which an engine may have parsed already. */
  recordField(record: string, path: string, type: ColumnType): string;
  /** Gives `owner`, `log_id` and `record` for each entry in the `last` of each row of `players`. */
  lastRecords(players: string): string;
  /** The names of the pools that have `consensus`, as a list. */
  consensusPools(settings: string): string;
}

export const quote = (name: string): string => `"${name}"`;

const SAMPLE_ID = logId('', { player: '', id: '' });
/** A log id ends in what its sort key does. */
const SORT_KEY_FROM = playerHashOf(SAMPLE_ID).length + 1;
if (logKey('', SAMPLE_ID).sk !== OUTCOME_PREFIX + SAMPLE_ID.slice(SORT_KEY_FROM - 1))
  throw new Error('The export views no longer match the keys of the log');

const ITEM = ['pk', 'sk', ...Object.keys(ATTRIBUTES)].map(quote).join(', ');

/**
 * The steps between the exported lines and the tables, in order. They hold keys, so they are not for analysts.
 * Each join has its smaller side on the right, which is the one that is held in memory.
 */
export function innerViews({
  full,
  changes,
  field,
  recordField,
  lastRecords,
  consensusPools,
}: Dialect): Record<string, string> {
  return {
    raw_items: `
SELECT ${ITEM} FROM (${full}) f
LEFT JOIN (SELECT pk AS changed_pk, sk AS changed_sk FROM (${changes}) c) k ON changed_pk = pk AND changed_sk = sk
WHERE changed_pk IS NULL
UNION ALL
SELECT ${ITEM} FROM (
  SELECT c.*, row_number() OVER (PARTITION BY pk, sk ORDER BY "period" DESC) AS age FROM (${changes}) c
) n WHERE age = 1 AND NOT deleted`,
    // A deleted game's newest settings have no uid, and one that was made again has a new one.
    raw_games: `
SELECT split_part(pk, '#', 2) AS game, uid, ${consensusPools('settings')} AS consensus_pools FROM (
  SELECT pk, uid, settings, row_number() OVER (PARTITION BY pk ORDER BY sk DESC) AS age FROM raw_items WHERE "type" = 'settings'
) s WHERE age = 1 AND uid IS NOT NULL`,
    // A tombstone has no state, so joining on this drops all that is left in its partition.
    raw_players: `
SELECT g.game, i.pk AS owner, ${field('i.state', 'id', 'text')} AS player, i.state, i."last"
FROM raw_items i JOIN raw_games g ON g.uid = split_part(i.pk, '#', 2)
WHERE i."type" = 'player' AND i.state IS NOT NULL`,
    raw_last: `
SELECT owner, '${OUTCOME_PREFIX}' || substr(log_id, ${SORT_KEY_FROM}) AS sk, "record" FROM (${lastRecords('raw_players')}) l`,
    // Those of `last` for which the log speaks: it has the record too, or has made it void.
    raw_settled: `
SELECT l.owner, l.sk FROM raw_items i JOIN raw_last l ON l.owner = i.pk AND l.sk = i.sk
WHERE ${recordField('i."record"', 'sequence', 'integer')} IS NOT NULL OR coalesce(i."void", false)`,
    raw_log: `
SELECT pk AS owner, "record" FROM raw_items
WHERE "type" = 'outcome' AND ${recordField('"record"', 'sequence', 'integer')} IS NOT NULL AND NOT coalesce("void", false)
UNION ALL
SELECT l.owner, l."record" FROM raw_last l LEFT JOIN raw_settled s ON s.owner = l.owner AND s.sk = l.sk
WHERE s.sk IS NULL`,
    raw_grades: `
SELECT * FROM raw_log WHERE ${recordField('"record"', RECORD_EXTRAS.grades, 'text')} IS NOT NULL`,
    raw_entries: `
SELECT p.game, p.player, i.kind, i.entry
FROM raw_items i JOIN raw_players p ON p.owner = i.pk WHERE i."type" = 'journalEntry'`,
  };
}

function select(table: TableName, value: (column: Column) => string): string {
  return `SELECT\n${TABLES[table].map((column) => `  ${value(column)} AS ${quote(column.name)}`).join(',\n')}`;
}

/** What a record in a player's `last` may leave out, and where that player's state has it. */
const IN_STATE: Record<string, string> = {
  'after.rating': 'estimate.rating',
  'after.deviation': 'estimate.deviation',
};

function extra({ recordField }: Dialect, alias: string, name: keyof typeof RECORD_EXTRAS): string {
  return recordField(`${alias}."record"`, RECORD_EXTRAS[name], 'text');
}

/** Each reported outcome `o`, with its player `p` and any grade `g`. */
function fromLog(dialect: Dialect): string {
  return `FROM raw_log o
JOIN raw_players p ON p.owner = o.owner
LEFT JOIN raw_grades g
  ON g.owner = o.owner AND ${extra(dialect, 'g', 'grades')} = ${dialect.recordField('o."record"', 'outcome.id', 'text')}
WHERE ${extra(dialect, 'o', 'grades')} IS NULL`;
}

/** A record in a player's `last` says so only when it does not, and one of format 1 never says. */
function mayCount(dialect: Dialect): string {
  return `(coalesce(${extra(dialect, 'o', 'counts')}, 'true') = 'true' AND ${extra(dialect, 'o', 'result')} <> 'skip')`;
}

function outcomesView(dialect: Dialect): string {
  const { field, recordField } = dialect;
  const verdict = extra(dialect, 'o', 'verdict');
  const valueIn = (alias: string, { name, stored, type }: Column): string => {
    if (!stored) return `${extra(dialect, alias, 'moves')} <> 'neither'`;
    const own = recordField(`${alias}."record"`, stored, type);
    // `asRated`, in SQL. An outcome with a verdict never has a grade.
    if (alias === 'o' && name === 'result') return `coalesce(${verdict}, ${own})`;
    if (alias === 'o' && name === 'credit') return `CASE WHEN ${verdict} IS NULL THEN ${own} END`;
    const inState = IN_STATE[stored];
    return inState ? `coalesce(${own}, ${field('p.state', inState, type)})` : own;
  };
  const columns = select('outcomes', (column) => {
    if (column.name === 'game' || column.name === 'player') return `p.${column.name}`;
    if (column.name === 'graded') return 'g.owner IS NOT NULL';
    if (column.name === 'counts') return mayCount(dialect);
    return FROM_GRADE.has(column.name)
      ? `CASE WHEN g.owner IS NULL THEN ${valueIn('o', column)} ELSE ${valueIn('g', column)} END`
      : valueIn('o', column);
  });
  return `${columns}\n${fromLog(dialect)}`;
}

function answersView(dialect: Dialect): string {
  const own = (path: string, type: ColumnType): string => dialect.recordField('o."record"', path, type);
  const counts = mayCount(dialect);
  const turn = `row_number() OVER (
    PARTITION BY p.game, p.player, ${own('outcome.level', 'text')}, ${counts} ORDER BY ${own('sequence', 'integer')})`;
  const workedOut: Record<string, string> = {
    game: 'p.game',
    player: 'p.player',
    counted: `${counts} AND ${turn} = 1`,
    grade: extra(dialect, 'g', 'result'),
  };
  return `${select('answers', ({ name, stored = '', type }) => workedOut[name] ?? own(stored, type))}
${fromLog(dialect)} AND ${own('outcome.answer', 'text')} IS NOT NULL AND (${extra(dialect, 'o', 'result')} = 'done' OR ${extra(dialect, 'o', 'verdict')} IS NOT NULL)`;
}

const FROM_LEVELS = `FROM raw_items i JOIN raw_games g ON g.uid = split_part(i.pk, '#', 2) WHERE "type" = 'level'`;

/** A level has no consensus before its first answer, and one that is made gold still stores what it had. */
function tasksView({ field }: Dialect): string {
  const own = (path: string, type: ColumnType = 'text'): string => field('i.state', path, type);
  const gold = own('level.gold');
  const columns = select('tasks', ({ name, stored, type }) => {
    if (!stored) return quote(name);
    const value = own(stored, type);
    if (name === 'answers')
      return `coalesce(CASE WHEN ${gold} IS NULL THEN ${value} ELSE ${own('level.results', type)} END, 0)`;
    if (!stored.startsWith('level.consensus.')) return value;
    return `CASE WHEN ${gold} IS NULL THEN ${name === 'state' ? `coalesce(${value}, 'open')` : value} END`;
  });
  return `${columns}
${FROM_LEVELS}
  AND (contains(g.consensus_pools, ${own('level.pool')}) OR coalesce(${gold}, ${own('level.consensus.state')}) IS NOT NULL)`;
}

export function tableViews(dialect: Dialect): Record<TableName, string> {
  const from = (table: TableName, json: string): string =>
    select(table, ({ name, stored, type }) => {
      if (!stored) return quote(name);
      const value = dialect.field(json, stored, type);
      // A player's state leaves out a count of 0.
      return stored.startsWith('tally.') ? `coalesce(${value}, 0)` : value;
    });
  return {
    outcomes: outcomesView(dialect),
    players: `${from('players', 'state')}\nFROM raw_players`,
    levels: `${from('levels', 'state')}\n${FROM_LEVELS}`,
    tasks: tasksView(dialect),
    answers: answersView(dialect),
    enrolments: `${from('enrolments', 'entry')}\nFROM raw_entries WHERE kind = 'enrolment'`,
    journal: `${from('journal', 'entry')}\nFROM raw_entries WHERE kind <> 'enrolment'`,
    settings: `${select('settings', ({ name }) => (name === 'version' ? 'CAST("number" AS bigint)' : quote(name)))}
FROM raw_items i JOIN raw_games g ON g.uid = i.uid WHERE "type" = 'settings'`,
  };
}
