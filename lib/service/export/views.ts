import { MAIN } from '../platform/keys.ts';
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

/** What differs between the engines' SQL. Each function takes and gives SQL. */
export interface Dialect {
  /** A value in JSON text. */
  field(json: string, path: string, type: ColumnType): string;
  /** A value in a `record`, which an engine may have parsed already. */
  recordField(record: string, path: string, type: ColumnType): string;
  /** The names of the pools that have `consensus`, as a list. */
  consensusPools(settings: string): string;
}

/**
 * The steps between the exported lines and the tables. They hold keys, so they are not for analysts. Each engine finds
 * them in its own way: DuckDB is short of memory and reads its copy for free, while Athena bills every scan.
 */
export interface Steps {
  /** `ITEM_COLUMNS` of each item, as its newest export has it. */
  raw_items: string;
  /** `game`, `uid` and `consensus_pools`. */
  raw_games: string;
  /** `game`, `owner` (the partition), `player`, `state` and `last`. */
  raw_players: string;
  /**
   * `game`, `player`, `record`, `graded` and the record of any `grade`, for each reported outcome that is not void,
   * whether it is in the log, in its player's `last` or in both. Where either record is from `last`, also the player's `state`.
   */
  raw_outcomes: string;
  /** `game`, `player`, `kind` and `entry`. */
  raw_entries: string;
}

const IS_SETTINGS = `pk LIKE 'game#%' AND "type" = 'settings'`;

export const quote = (name: string): string => `"${name}"`;

const SAMPLE_ID = logId('', { player: '', id: '' });
/** A log id ends in what its sort key does. */
const SORT_KEY_FROM = playerHashOf(SAMPLE_ID).length + 1;
if (logKey('', SAMPLE_ID).sk !== OUTCOME_PREFIX + SAMPLE_ID.slice(SORT_KEY_FROM - 1))
  throw new Error('The export views no longer match the keys of the log');

/** The sort key of the log item with this id. */
export const logSortKey = (id: string): string => `'${OUTCOME_PREFIX}' || substr(${id}, ${SORT_KEY_FROM})`;

export const ITEM_COLUMNS = ['pk', 'sk', ...Object.keys(ATTRIBUTES)].map(quote).join(', ');

/** The two steps that are the same for both engines. A filter on a key spares Athena sorting the other items. */
export function sharedSteps({ field, consensusPools }: Dialect): Pick<Steps, 'raw_games' | 'raw_players'> {
  return {
    // A deleted game's newest settings have no uid, and one that was made again has a new one.
    raw_games: `
SELECT split_part(pk, '#', 2) AS game, uid, ${consensusPools('settings')} AS consensus_pools FROM (
  SELECT pk, uid, settings, row_number() OVER (PARTITION BY pk ORDER BY sk DESC) AS age FROM raw_items
  WHERE ${IS_SETTINGS}
) s WHERE age = 1 AND uid IS NOT NULL`,
    // A tombstone has no state.
    raw_players: `
SELECT g.game, i.pk AS owner, ${field('i.state', 'id', 'text')} AS player, i.state, i."last"
FROM raw_items i JOIN raw_games g ON g.uid = split_part(i.pk, '#', 2)
WHERE i.sk = '${MAIN}' AND i."type" = 'player' AND i.state IS NOT NULL`,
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

/** The two records in a row `o` of `raw_outcomes`. */
const [OWN, GRADE] = ['o."record"', 'o.grade'];

export function extra({ recordField }: Dialect, record: string, name: keyof typeof RECORD_EXTRAS): string {
  return recordField(record, RECORD_EXTRAS[name], 'text');
}

/** A record in a player's `last` says so only when it does not, and one of format 1 never says. */
function mayCount(dialect: Dialect): string {
  return `(coalesce(${extra(dialect, OWN, 'counts')}, 'true') = 'true' AND ${extra(dialect, OWN, 'result')} <> 'skip')`;
}

function outcomesView(dialect: Dialect): string {
  const { field, recordField } = dialect;
  const verdict = extra(dialect, OWN, 'verdict');
  const valueIn = (record: string, { name, stored, type }: Column): string => {
    if (!stored) return `${extra(dialect, record, 'moves')} <> 'neither'`;
    const own = recordField(record, stored, type);
    // `asRated`, in SQL. An outcome with a verdict never has a grade.
    if (record === OWN && name === 'result') return `coalesce(${verdict}, ${own})`;
    if (record === OWN && name === 'credit') return `CASE WHEN ${verdict} IS NULL THEN ${own} END`;
    const inState = IN_STATE[stored];
    return inState ? `coalesce(${own}, ${field('o.state', inState, type)})` : own;
  };
  const columns = select('outcomes', (column) => {
    if (['game', 'player', 'graded'].includes(column.name)) return `o.${column.name}`;
    if (column.name === 'counts') return mayCount(dialect);
    return FROM_GRADE.has(column.name)
      ? `CASE WHEN o.graded THEN ${valueIn(GRADE, column)} ELSE ${valueIn(OWN, column)} END`
      : valueIn(OWN, column);
  });
  return `${columns}\nFROM raw_outcomes o`;
}

function answersView(dialect: Dialect): string {
  const own = (path: string, type: ColumnType): string => dialect.recordField(OWN, path, type);
  const counts = mayCount(dialect);
  const turn = `row_number() OVER (
    PARTITION BY o.game, o.player, ${own('outcome.level', 'text')}, ${counts} ORDER BY ${own('sequence', 'integer')})`;
  const workedOut: Record<string, string> = {
    game: 'o.game',
    player: 'o.player',
    counted: `${counts} AND ${turn} = 1`,
    grade: extra(dialect, GRADE, 'result'),
  };
  return `${select('answers', ({ name, stored = '', type }) => workedOut[name] ?? own(stored, type))}
FROM raw_outcomes o WHERE ${own('outcome.answer', 'text')} IS NOT NULL AND (${extra(dialect, OWN, 'result')} = 'done' OR ${extra(dialect, OWN, 'verdict')} IS NOT NULL)`;
}

const FROM_LEVELS = `FROM raw_items i JOIN raw_games g ON g.uid = split_part(i.pk, '#', 2) WHERE sk = '${MAIN}' AND "type" = 'level'`;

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
FROM raw_items i JOIN raw_games g ON g.uid = i.uid WHERE ${IS_SETTINGS}`,
  };
}
