// The one list of columns. Athena's views, DuckDB's views, and the CSV and Parquet files are all made from it.
import type { Outcome } from '../../core/outcome.ts';

/** `json` is JSON text, `list` is text joined with semicolons, and a `flag` is never empty. */
export type ColumnType = 'text' | 'number' | 'integer' | 'flag' | 'time' | 'json' | 'list';

export interface Column {
  name: string;
  type: ColumnType;
  /** Where it is in the stored JSON. A column without one is worked out by its view. */
  stored?: string;
  /** Where it is in what the HTTP API gives. */
  served: string;
}

type Field = readonly [name: string, type: ColumnType, path?: string];

/** The API gives at the top what is stored under `prefix`. */
function under(prefix: string, fields: readonly Field[]): Column[] {
  return fields.map(([name, type, path = name]) => ({ name, type, stored: prefix + path, served: path }));
}

function derived(name: string, type: ColumnType): Column {
  return { name, type, served: name };
}

function ratingColumns(prefix: string): Column[] {
  return [
    ...under(prefix, [['id', 'text']]),
    ...under(`${prefix}estimate.`, [
      ['rating', 'number'],
      ['deviation', 'number'],
    ]),
    ...under(`${prefix}tally.`, [
      ['wins', 'integer'],
      ['losses', 'integer'],
      ['skips', 'integer'],
      ['done', 'integer'],
    ]),
  ];
}

const GAME = derived('game', 'text');

/** A new field of an outcome does not compile until it has a column.  */
const OUTCOME_COLUMNS: Record<keyof Outcome, ColumnType> = {
  player: 'text',
  level: 'text',
  result: 'text',
  id: 'text',
  time: 'time',
  credit: 'number',
  seconds: 'number',
  moves: 'number',
  score: 'number',
  components: 'json',
  data: 'json',
  answer: 'text',
  reason: 'text',
};

const outcomeColumns = under('outcome.', Object.entries(OUTCOME_COLUMNS));
/** Later ones go further right, so that a script that reads columns by position still works. */
const FIRST_OUTCOME_COLUMNS = 11;

export const TABLES = {
  outcomes: [
    GAME,
    ...outcomeColumns.slice(0, FIRST_OUTCOME_COLUMNS),
    ...under('', [
      ['experiment', 'text'],
      ['arm', 'text'],
      ['received_at', 'time', 'receivedAt'],
      ['sequence', 'integer'],
      ['settings_version', 'integer', 'settings'],
      ['forecast', 'number'],
      ['rating_before', 'number', 'before.rating'],
      ['deviation_before', 'number', 'before.deviation'],
      ['rating_after', 'number', 'after.rating'],
      ['deviation_after', 'number', 'after.deviation'],
      ['level_rating', 'number', 'against.rating'],
      ['level_deviation', 'number', 'against.deviation'],
      ['excluded', 'flag'],
    ]),
    derived('rated', 'flag'),
    derived('graded', 'flag'),
    ...outcomeColumns.slice(FIRST_OUTCOME_COLUMNS),
    ...under('', [['verdict', 'text']]),
    derived('counts', 'flag'),
  ],
  players: [GAME, ...ratingColumns(''), ...under('', [['excluded', 'flag']])],
  levels: [
    GAME,
    ...ratingColumns('level.'),
    ...under('level.', [
      ['skills', 'list'],
      ['pool', 'text'],
      ['active', 'flag'],
      ['retire_after', 'integer', 'retireAfter'],
      ['revision', 'text'],
      ['gold', 'text'],
    ]),
  ],
  tasks: [
    GAME,
    ...under('level.', [
      ['level', 'text', 'id'],
      ['pool', 'text'],
      ['state', 'text', 'consensus.state'],
      ['answer', 'text', 'consensus.answer'],
      ['confidence', 'number', 'consensus.confidence'],
      ['answers', 'integer', 'consensus.answers'],
      ['gold', 'text'],
      ['active', 'flag'],
    ]),
  ],
  answers: [
    GAME,
    ...under('outcome.', [
      ['player', 'text'],
      ['level', 'text'],
      ['answer', 'text'],
      ['id', 'text'],
      ['time', 'time'],
    ]),
    ...under('', [
      ['received_at', 'time', 'receivedAt'],
      ['sequence', 'integer'],
      ['experiment', 'text'],
      ['arm', 'text'],
    ]),
    ...under('vote.', [['weight', 'number']]),
    derived('counted', 'flag'),
    ...under('', [['verdict', 'text']]),
    derived('grade', 'text'),
  ],
  enrolments: [
    GAME,
    ...under('', [
      ['player', 'text'],
      ['experiment', 'text'],
      ['arm', 'text'],
      ['enrolled_at', 'time', 'enrolledAt'],
      ['segment', 'text'],
    ]),
  ],
  journal: [GAME, derived('player', 'text'), derived('kind', 'text'), derived('entry', 'json')],
  settings: [GAME, derived('version', 'integer'), derived('settings', 'json')],
} satisfies Record<string, Column[]>;

export type TableName = keyof typeof TABLES;
export const TABLE_NAMES = Object.keys(TABLES) as TableName[];

/** The order of each table's rows in a file. */
export const ORDER: Record<TableName, readonly string[]> = {
  outcomes: ['received_at', 'player', 'sequence'],
  players: ['id'],
  levels: ['id'],
  tasks: ['level'],
  answers: ['received_at', 'player', 'sequence'],
  enrolments: ['enrolled_at', 'player', 'experiment'],
  journal: ['player', 'kind', 'entry'],
  settings: ['version'],
};

/** What a grade replaces in its `done` outcome: the verdict, and what that did to the ratings. */
export const FROM_GRADE: ReadonlySet<string> = new Set([
  'result',
  'credit',
  'forecast',
  'rating_before',
  'deviation_before',
  'rating_after',
  'deviation_after',
  'level_rating',
  'level_deviation',
  'rated',
]);
