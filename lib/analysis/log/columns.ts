import type { QueuedOutcome } from '../../core/outcome.ts';
import { SKILL_COLUMNS } from '../skills.ts';
import { isTrue } from '../table/cells.ts';
import type { Cells, TableSpec } from '../table/types.ts';

export const NUMBERS = ['credit', 'seconds', 'moves', 'score'] as const;

const COLUMNS = {
  player: ['player id', 'Anon Student Id'],
  level: ['level id', 'Problem Name'],
  result: ['outcome', 'First Attempt'],
  answer: [],
  attempts: [],
  wins: [],
  id: [],
  time: ['timestamp'],
  credit: [],
  seconds: [],
  moves: [],
  score: [],
  components: [],
  data: [],
  ...SKILL_COLUMNS,
  arm: [],
  segment: [],
  // What the service recorded.
  excluded: [],
  void: [],
  receivedAt: [],
  sequence: [],
  rated: [],
  graded: [],
  verdict: [],
  counts: [],
  counted: [],
} as const satisfies Partial<Record<keyof QueuedOutcome, unknown>> & Record<string, readonly string[]>;

export type Column = keyof typeof COLUMNS;

export const LOG: TableSpec<Column> = {
  columns: COLUMNS,
  required: ['player', 'level'],
  oneOf: [['result'], ['answer'], ['attempts', 'wins']],
  ids: ['player', 'level', 'id'],
  lists: ['skills'],
  numbers: [...NUMBERS, 'attempts', 'wins'],
  large: ['attempts', 'wins'],
  times: ['time', 'receivedAt'],
  list: 'outcomes',
};

/** For work that rates. Without this, a quiz's log of `answer` and `correct` would be read as all `done`. */
export const RATED_LOG: TableSpec<Column> = {
  ...LOG,
  resembles: (name) => (/^(is)?(correct|success|won|solved|passed)$/.test(name) ? 'result' : undefined),
};

/** Whether it is a row of an export's `answers` that the service did not count. */
export function isUncounted(cells: Cells<Column>): boolean {
  const { counted, receivedAt } = cells;
  return counted !== undefined && receivedAt !== undefined && 'verdict' in cells && !isTrue(counted);
}

/** Other tools have columns of these names too, but not all three. */
export function isExported(cells: Cells<Column>): boolean {
  return cells.receivedAt !== undefined && 'sequence' in cells && 'rated' in cells;
}
