import { type ColumnType, TABLES } from '../../service/export/tables.ts';
import { ATTRIBUTES, type Dialect, quote, RECORD_EXTRAS, tableViews } from '../../service/export/views.ts';
import { ITEMS } from '../../service/items.ts';
import { type Database, literal, pathLiteral, type Queries, SQL_TYPES } from './database.ts';
import type { Chain, CheckedExport } from './manifests.ts';
import { duckDbSteps, SMALL_STEPS } from './steps.ts';

/** How each type is taken out of JSON, before `finish`. A time may be a number or text. */
const PARSED_AS: Record<ColumnType, string> = {
  ...SQL_TYPES,
  time: 'VARCHAR',
  json: 'JSON',
  list: 'VARCHAR[]',
};

function finish(value: string, type: ColumnType): string {
  if (type === 'flag') return `coalesce(${value}, false)`;
  if (type === 'json') return `CAST(${value} AS VARCHAR)`;
  if (type === 'list') return `nullif(array_to_string(${value}, ';'), '')`;
  if (type !== 'time') return value;
  // The service drops what is under a millisecond, which DuckDB would round.
  const text = String.raw`regexp_replace(${value}, '(\.\d{3})\d+', '\1')`;
  return `epoch_ms(coalesce(TRY_CAST(${value} AS BIGINT), epoch_ms(CAST(${text} AS TIMESTAMPTZ))))`;
}

type Shape = { [key: string]: Shape | string };
type Fields = ReadonlyMap<string, ColumnType>;

/** The argument that tells `json_transform` what to keep. */
const structure = (shape: Shape | Shape[][]): string => literal(JSON.stringify(shape));

function shapeOf(fields: Fields): Shape {
  const shape: Shape = {};
  for (const [path, type] of fields) {
    const steps = path.split('.');
    const leaf = steps.pop() as string;
    let parent = shape;
    for (const step of steps) {
      parent[step] ??= {};
      parent = parent[step] as Shape;
    }
    // Our own times are always numbers, which take less room.
    parent[leaf] = path === 'receivedAt' ? 'BIGINT' : PARSED_AS[type];
  }
  return shape;
}

/** JavaScript writes half of a surrogate pair as an escape, for which DuckDB would refuse the whole export. */
function wellFormed(json: string): string {
  const unambiguous = String.raw`replace(${json}, '\\', '\u005c')`;
  const mended = String.raw`regexp_replace(${unambiguous}, '\\ud[89a-f][0-9a-f]{2}', '\\ufffd', 'g')`;
  return String.raw`CASE WHEN contains(${json}, '\ud') THEN ${mended} ELSE ${json} END`;
}

const access = (struct: string, path: string): string => [struct, ...path.split('.').map(quote)].join('.');

function createDialect(fields: Fields): Dialect {
  return {
    field: (json, path, type) =>
      finish(access(`json_transform(${json}, ${structure(shapeOf(new Map([[path, type]])))})`, path), type),
    recordField(record, path, type) {
      if (!fields.has(path)) return `CAST(NULL AS ${SQL_TYPES[type]})`;
      return path === 'receivedAt' ? `epoch_ms(${access(record, path)})` : finish(access(record, path), type);
    },
    consensusPools: (settings) =>
      `list_filter(json_keys(${settings}, '$.pools'), lambda pool: json_exists(${settings}, '/pools/' || pool || '/consensus'))`,
  };
}

/** Each record is parsed once, as it is read, and only its wanted fields are kept. */
function selectImage(image: string, fields: Fields): string {
  const shape = shapeOf(fields);
  return Object.entries(ATTRIBUTES)
    .map(([name, type]) => {
      const value = `${image}.${quote(name)}.${quote(type)}`;
      if (name === 'record') return `json_transform(${wellFormed(value)}, ${structure(shape)}) AS "record"`;
      if (name === 'last') {
        // Each entry is a pair of a log id and a record.
        const entries = `CASE WHEN ${image}."type"."S" = 'player' THEN ${wellFormed(value)} END`;
        const pairs = `json_transform(${entries}, ${structure([[shape]])})`;
        const zipped = `list_zip(${entries} ->> '$[*][0]', ${pairs})`;
        return `list_transform(${zipped}, lambda e: {log_id: e[1], record: e[2][2]}) AS "last"`;
      }
      return `${name === 'entry' || name === 'state' ? wellFormed(value) : value} AS ${quote(name)}`;
    })
    .join(', ');
}

/** An item has at most 400 KB. A change has two, and JSON may take six bytes for one. */
const MAX_LINE_BYTES = 5_000_000;
const KEYS = { pk: { S: 'VARCHAR' }, sk: { S: 'VARCHAR' } };
const IMAGE = Object.fromEntries(
  Object.entries(ATTRIBUTES).map(([name, type]) => [
    name,
    { [type]: { S: 'VARCHAR', N: 'INT', BOOL: 'BOOL' }[type] },
  ]),
);

/**
 * Gives each line of the files as `line`. They are read as CSV of one column, split at a character that JSON never holds:
 * `read_json` takes twice as long, and keeps memory for each file.
 */
function lines(files: readonly string[], shape: Shape): string {
  const source =
    files.length === 0
      ? '(SELECT NULL::VARCHAR AS json LIMIT 0)'
      : `read_csv([${files.map(pathLiteral)}], columns = {json: 'VARCHAR'}, delim = '\x01', quote = '', escape = '',
          header = false, auto_detect = false, compression = 'gzip', hive_partitioning = false,
          max_line_size = ${MAX_LINE_BYTES}, buffer_size = ${MAX_LINE_BYTES})`;
  return `(SELECT json_transform(json, ${structure(shape)}) AS line FROM ${source})`;
}

async function refuseNewerItems(database: Database): Promise<void> {
  const newer = ITEMS.filter(({ exported }) => exported)
    .map(({ type, version }) => `("type" = '${type}' AND version > ${version})`)
    .join(' OR ');
  const [found] = await database.all(`SELECT "type" FROM raw_items WHERE ${newer} LIMIT 1`);
  if (found) throw new Error(`the export has ${found[0]} items from a newer levelmatch; upgrade to read it`);
}

/** Reads the files once. Columns of `outcomes` and `answers` outside `wanted` are empty. */
export async function loadChain(
  database: Database,
  { full, increments }: Chain,
  wanted?: readonly string[],
): Promise<Queries> {
  const fields = new Map<string, ColumnType>(Object.values(RECORD_EXTRAS).map((path) => [path, 'text']));
  if (wanted && !wanted.includes('rated')) fields.delete(RECORD_EXTRAS.moves);
  for (const { name, stored, type } of [...TABLES.outcomes, ...TABLES.answers]) {
    if (stored && name !== 'player' && (!wanted || [...wanted, 'id', 'sequence'].includes(name)))
      fields.set(stored, type);
  }
  const items = (files: string[]): string =>
    `SELECT line.Item.pk.S AS pk, line.Item.sk.S AS sk, ${selectImage('line.Item', fields)}
      FROM ${lines(files, { Item: { ...KEYS, ...IMAGE } })}`;
  const changes = (files: string[], period: number): string =>
    `SELECT line.Keys.pk.S AS pk, line.Keys.sk.S AS sk, ${selectImage('line.NewImage', fields)},
      line.NewImage IS NULL AS deleted, ${period} AS "period" FROM ${lines(files, { Keys: KEYS, NewImage: IMAGE })}`;
  const insert = async (
    table: string,
    query: string,
    { folder, itemCount }: CheckedExport,
  ): Promise<void> => {
    const read = await database.fill(`INSERT INTO ${table} ${query}`);
    if (read !== itemCount)
      throw new Error(`${folder} holds ${read} items, but its manifest says ${itemCount}`);
  };

  await database.run(`CREATE TABLE raw_full AS ${items([])}; CREATE TABLE raw_changes AS ${changes([], 0)}`);
  await insert('raw_full', items(full.files), full);
  for (const [period, increment] of increments.entries())
    await insert('raw_changes', changes(increment.files, period), increment);

  // The planner misjudges filters on parsed records, and would then hold the whole log in memory for a join.
  await database.run("SET disabled_optimizers = 'join_order,build_side_probe_side,common_subplan'");
  const dialect = createDialect(fields);
  for (const [name, query] of Object.entries(duckDbSteps(dialect))) {
    const kind = SMALL_STEPS.includes(name) ? 'TABLE' : 'VIEW';
    await database.fill(`CREATE ${kind} ${name} AS ${query}`);
  }
  await refuseNewerItems(database);
  const level = dialect.recordField('"record"', 'outcome.level', 'text');
  return {
    ...tableViews(dialect),
    ids: `SELECT player FROM raw_players UNION SELECT DISTINCT ${level} FROM raw_log`,
  };
}
