// Athena's side of the views. Engine version 3 speaks Trino's SQL.
import type { ColumnType, TableName } from './tables.ts';
import {
  ATTRIBUTES,
  type Dialect,
  extra,
  ITEM_COLUMNS,
  logSortKey,
  quote,
  type Steps,
  sharedSteps,
  tableViews,
} from './views.ts';

/** The Glue table over the exported files. Each published export is one partition of it. */
export const RAW_TABLE = 'raw_export';
export const PERIOD = 'period';
/** The full export's partition. An incremental one's is the end of its window, in ISO 8601. */
export const FULL_PERIOD = 'full';

/** A type as Glue names it, and as a view does. */
export const ATHENA_TYPES: Record<ColumnType, { glue: string; view: string }> = {
  text: { glue: 'string', view: 'varchar' },
  json: { glue: 'string', view: 'varchar' },
  list: { glue: 'string', view: 'varchar' },
  number: { glue: 'double', view: 'double' },
  integer: { glue: 'bigint', view: 'bigint' },
  flag: { glue: 'boolean', view: 'boolean' },
  time: { glue: 'timestamp', view: 'timestamp' },
};

// The SerDe puts keys in lower case.
const ATTRIBUTE_TYPES = Object.entries(ATTRIBUTES).map(([name, type]) => [name, type.toLowerCase()] as const);
const KEYS = 'pk:struct<s:string>,sk:struct<s:string>';
const IMAGE = ATTRIBUTE_TYPES.map(
  ([name, type]) => `${name}:struct<${type}:${type === 'bool' ? 'boolean' : 'string'}>`,
);

export const RAW_COLUMNS = [
  { name: 'item', type: `struct<${KEYS},${IMAGE}>` },
  { name: 'keys', type: `struct<${KEYS}>` },
  { name: 'newimage', type: `struct<${IMAGE}>` },
];

function field(json: string, path: string, type: ColumnType): string {
  const scalar = `json_extract_scalar(${json}, '$.${path}')`;
  const whole = `json_extract(${json}, '$.${path}')`;
  switch (type) {
    case 'json':
      return `json_format(${whole})`;
    case 'list':
      return `nullif(array_join(CAST(${whole} AS array(varchar)), ';'), '')`;
    case 'flag':
      return `coalesce(CAST(${scalar} AS boolean), false)`;
    case 'time': {
      const fromText = `CAST(round(to_unixtime(try(from_iso8601_timestamp(${scalar}))) * 1000) AS bigint)`;
      const milliseconds = `coalesce(TRY_CAST(${scalar} AS bigint), ${fromText})`;
      // `date_add` takes only 32 bits.
      return `CAST(from_unixtime(${milliseconds} / 1000e0, 'UTC') AS timestamp)`;
    }
    default:
      return `CAST(${scalar} AS ${ATHENA_TYPES[type].view})`;
  }
}

const ATHENA: Dialect = {
  field,
  recordField: field,
  consensusPools(settings) {
    const pools = `CAST(json_extract(${settings}, '$.pools') AS map(varchar, json))`;
    return `filter(map_keys(${pools}), pool -> json_extract((${pools})[pool], '$.consensus') IS NOT NULL)`;
  },
};

const inLine = (other: string, name: string, type: string): string =>
  `coalesce(x.item.${quote(name)}.${quote(type)}, x.${other}.${quote(name)}.${quote(type)}) AS ${quote(name)}`;
const GRADES = extra(ATHENA, '"record"', 'grades');
const WITH_ITS_GRADE = `OVER (PARTITION BY pk, coalesce(${GRADES}, ${field('"record"', 'outcome.id', 'text')}))`;

/**
 * Athena works a step out again wherever it is named, so what would be a join of the export with itself is a window
 * over a player's partition. Each view then scans twice: once for its own items, and once for the games.
 */
const STEPS: Steps & Record<string, string> = {
  raw_lines: `
SELECT ${['pk', 'sk'].map((name) => inLine('"keys"', name, 's'))}, ${ATTRIBUTE_TYPES.map(([name, type]) => inLine('newimage', name, type))},
  nullif(x."${PERIOD}", '${FULL_PERIOD}') AS changed_at FROM ${RAW_TABLE} x`,
  // A deletion has no image, and so no type.
  raw_items: `
SELECT ${ITEM_COLUMNS} FROM (
  SELECT l.*, row_number() OVER (PARTITION BY pk, sk ORDER BY changed_at DESC NULLS LAST) AS age FROM raw_lines l
) n WHERE age = 1 AND "type" IS NOT NULL`,
  ...sharedSteps(ATHENA),
  // A tombstone names no player, which drops all that is left in its partition.
  raw_owned: `
SELECT g.game, i.* FROM (
  SELECT r.*, max(CASE WHEN "type" = 'player' THEN ${field('state', 'id', 'text')} END) OVER (PARTITION BY pk) AS player
  FROM raw_items r WHERE pk LIKE 'player#%' AND "type" IN ('player', 'outcome', 'journalEntry')
) i JOIN raw_games g ON g.uid = split_part(i.pk, '#', 2) WHERE player IS NOT NULL`,
  // A row for each log item, and for each entry of a player's `last`.
  raw_copies: `
SELECT game, player, pk, coalesce(${logSortKey("json_extract_scalar(e.pair, '$[0]')")}, sk) AS sk, state, "void",
  "record" AS logged, json_format(json_extract(e.pair, '$[1]')) AS in_last
FROM raw_owned CROSS JOIN UNNEST(CAST(json_parse(coalesce("last", '[null]')) AS array(json))) AS e (pair)
WHERE "type" <> 'journalEntry'`,
  raw_log: `
SELECT game, player, pk, max(state) AS state, coalesce(max(logged), max(in_last)) AS "record"
FROM raw_copies GROUP BY game, player, pk, sk
HAVING coalesce(max(logged), max(in_last)) IS NOT NULL AND NOT coalesce(bool_or("void"), false)`,
  raw_outcomes: `
SELECT game, player, state, "record", grade, grade IS NOT NULL AS graded FROM (
  SELECT game, player, "record", max(state) ${WITH_ITS_GRADE} AS state,
    max(CASE WHEN ${GRADES} IS NOT NULL THEN "record" END) ${WITH_ITS_GRADE} AS grade FROM raw_log
) l WHERE ${GRADES} IS NULL`,
  raw_entries: `SELECT game, player, kind, entry FROM raw_owned WHERE "type" = 'journalEntry'`,
};

/** Each view carries the steps with it, so that those are no views of their own. */
export function athenaViews(): Record<TableName, string> {
  const steps = Object.entries(STEPS).map(([name, query]) => `${name} AS (${query}\n)`);
  const views = Object.entries(tableViews(ATHENA)).map(([name, query]) => [
    name,
    `WITH ${steps.join(',\n')}\n${query}`,
  ]);
  return Object.fromEntries(views);
}
