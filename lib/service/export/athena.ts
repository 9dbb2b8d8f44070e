// Athena's side of the views. Engine version 3 speaks Trino's SQL.
import type { ColumnType, TableName } from './tables.ts';
import { ATTRIBUTES, type Dialect, innerViews, quote, tableViews } from './views.ts';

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

function selectLines(keys: string, image: string): string {
  const attributes = ATTRIBUTE_TYPES.map(
    ([name, type]) => `x.${image}.${quote(name)}.${quote(type)} AS ${quote(name)}`,
  );
  return `SELECT x.${keys}.pk.s AS pk, x.${keys}.sk.s AS sk, ${attributes.join(', ')}, 
  x.${image} IS NULL AS deleted, x."${PERIOD}" FROM ${RAW_TABLE} x`;
}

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
      return `date_add('millisecond', ${milliseconds}, TIMESTAMP '1970-01-01 00:00:00.000')`;
    }
    default:
      return `CAST(${scalar} AS ${ATHENA_TYPES[type].view})`;
  }
}

const ATHENA: Dialect = {
  full: `${selectLines('item', 'item')} WHERE x."${PERIOD}" = '${FULL_PERIOD}'`,
  changes: `${selectLines('"keys"', 'newimage')} WHERE x."${PERIOD}" <> '${FULL_PERIOD}'`,
  field,
  recordField: field,
  lastRecords: (players) => `
SELECT p.owner, json_extract_scalar(e.entry, '$[0]') AS log_id, json_format(json_extract(e.entry, '$[1]')) AS "record"
FROM ${players} p CROSS JOIN UNNEST(CAST(json_parse(p."last") AS array(json))) AS e (entry)`,
  consensusPools(settings) {
    const pools = `CAST(json_extract(${settings}, '$.pools') AS map(varchar, json))`;
    return `filter(map_keys(${pools}), pool -> json_extract((${pools})[pool], '$.consensus') IS NOT NULL)`;
  },
};

/** Each view carries the inner steps with it, so that those are no views of their own. */
export function athenaViews(): Record<TableName, string> {
  const steps = Object.entries(innerViews(ATHENA)).map(([name, query]) => `${name} AS (${query}\n)`);
  const views = Object.entries(tableViews(ATHENA)).map(([name, query]) => [
    name,
    `WITH ${steps.join(',\n')}\n${query}`,
  ]);
  return Object.fromEntries(views);
}
