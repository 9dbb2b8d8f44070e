import { readdirSync, readFileSync } from 'node:fs';
import { expect, onTestFinished } from 'vitest';
import { pathLiteral } from '../../../lib/analysis/export/database.ts';
import { openExport } from '../../../lib/analysis/export/index.ts';
import { readChain } from '../../../lib/analysis/export/manifests.ts';
import { ATHENA_TYPES, athenaViews, FULL_PERIOD, RAW_COLUMNS } from '../../../lib/service/export/athena.ts';
import { TABLES } from '../../../lib/service/export/tables.ts';
import { asStruct, startTrino, TRINO } from './trino.ts';

/** For a test that may have to start Trino. */
export const ATHENA_TIMEOUT = { timeout: TRINO ? 600_000 : 60_000 };

/** Expects Athena's views to give the rows that DuckDB's do. */
export async function expectAthenaAlike(bucket) {
  const { database } = await openExport(bucket, { allowSeveral: true });
  onTestFinished(() => database.close());
  const { full, increments } = await readChain(bucket, () => {});
  const filesByPeriod = [
    [FULL_PERIOD, full.files],
    ...increments.map(({ files }, n) => [String(2000 + n), files]),
  ];
  await expectImitationAlike(database, filesByPeriod);
  if (TRINO) await expectTrinoAlike(database, filesByPeriod);
}

/** Runs the views in DuckDB. This finds a wrong name, path or window. It cannot show that Athena takes the SQL. */
async function expectImitationAlike(database, filesByPeriod) {
  // The SerDe puts keys in lower case, where DuckDB must be told how they are spelt.
  const columns = RAW_COLUMNS.map(({ name, type }) => {
    const struct = asStruct(type).replace(/"(s|n|bool)" /g, (key) => key.toUpperCase());
    return `${{ item: 'Item', keys: 'Keys', newimage: 'NewImage' }[name]}: '${struct}'`;
  });
  const partitions = filesByPeriod
    .filter(([, files]) => files.length > 0)
    .map(
      ([period, files]) =>
        `SELECT *, '${period}' AS "period" FROM read_json([${files.map(pathLiteral)}], columns = {${columns}})`,
    );
  await database.run(`
      CREATE TABLE raw_export AS ${partitions.join(' UNION ALL ')};
      CREATE MACRO json_extract_scalar(j, path) AS json_extract_string(j, path);
      CREATE MACRO json_format(j) AS CAST(j AS varchar);
      CREATE MACRO json_parse(j) AS CAST(j AS json);
      CREATE MACRO array_join(list, separator) AS array_to_string(list, separator);
      CREATE MACRO from_iso8601_timestamp(t) AS CAST(t AS timestamptz);
      CREATE MACRO to_unixtime(t) AS epoch(t);
      CREATE MACRO from_unixtime(seconds, zone) AS epoch_ms(CAST(round(seconds * 1000) AS bigint))`);
  for (const [table, trino] of Object.entries(athenaViews())) {
    const query = trino.replace(/array\((\w+)\)/g, '$1[]').replaceAll('pool ->', 'lambda pool:');
    const rowsOf = (source) => database.all(`FROM (${source}) ORDER BY ALL`);
    expect(await rowsOf(query)).toEqual(await rowsOf(`FROM ${table}`));
  }
}

/** Both engines' rows as sorted text. They write times differently, and add numbers up in different orders. */
function comparable(rows, types) {
  const cell = (value, type) => {
    if (value === null || type === 'boolean') return value;
    if (type === 'double' || type === 'bigint') return Number(value).toPrecision(12);
    return type.startsWith('timestamp')
      ? String(value)
          .replace(/(\.\d*?)0+$/, '$1')
          .replace(/\.$/, '')
      : String(value);
  };
  return rows.map((row) => JSON.stringify(row.map((value, index) => cell(value, types[index])))).sort();
}

async function expectTrinoAlike(database, filesByPeriod) {
  const trino = await startTrino(filesByPeriod);
  const expectSame = async (sql) => {
    const { rows, types } = await trino(sql);
    expect(comparable(rows, types), sql).toEqual(comparable(await database.all(sql), types));
    return types;
  };
  for (const [table, columns] of Object.entries(TABLES)) {
    // Athena calls a view stale if its columns are not of the types that Glue has for them.
    const types = await expectSame(`SELECT * FROM ${table}`);
    expect(types.map((type) => type.replace('(3)', ''))).toEqual(
      columns.map(({ type }) => ATHENA_TYPES[type].view),
    );
    const [[plan]] = (await trino(`EXPLAIN SELECT * FROM ${table}`)).rows;
    expect(plan.match(/table = hive:levelmatch:raw_export/g), table).toHaveLength(2);
  }
  await expectSame(
    'SELECT a.player, count(*) FROM outcomes a JOIN outcomes b ON b.player = a.player AND b.sequence = a.sequence + 1 GROUP BY 1',
  );
  const examples = new URL('../../../examples/queries/', import.meta.url);
  for (const file of readdirSync(examples)) await expectSame(readFileSync(new URL(file, examples), 'utf8'));
}
