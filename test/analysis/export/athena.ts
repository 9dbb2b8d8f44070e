import { expect } from 'vitest';
import { athenaViews, RAW_COLUMNS } from '../../../lib/service/export/athena.ts';

/** Runs Athena's views in DuckDB. This finds a wrong name or path. It cannot show that Athena takes the SQL. */
export async function expectAthenaAlike(database, bucket) {
  const columns = RAW_COLUMNS.map(({ name, type }) => {
    const struct = type
      .replace(/(\w+):/g, '"$1" ')
      .replaceAll('<', '(')
      .replaceAll('>', ')');
    return `CAST(${name === 'item' ? 'Item' : 'NULL'} AS ${struct}) AS "${name}"`;
  });
  await database.run(`
      CREATE TABLE raw_export AS SELECT ${columns}, 'full' AS "period"
        FROM read_json('${bucket}/**/*.gz', sample_size = -1, field_appearance_threshold = 0);
      CREATE MACRO json_extract_scalar(j, path) AS json_extract_string(j, path);
      CREATE MACRO json_format(j) AS CAST(j AS varchar);
      CREATE MACRO json_parse(j) AS CAST(j AS json);
      CREATE MACRO array_join(list, separator) AS array_to_string(list, separator);
      CREATE MACRO from_iso8601_timestamp(t) AS CAST(t AS timestamptz);
      CREATE MACRO to_unixtime(t) AS epoch(t);
      CREATE MACRO add_time(unit, n, t) AS t + to_milliseconds(n)`);
  for (const [table, trino] of Object.entries(athenaViews())) {
    const query = trino
      .replace(/array\((\w+)\)/g, '$1[]')
      .replaceAll('date_add', 'add_time')
      .replaceAll('pool ->', 'lambda pool:');
    const rowsOf = (source) => database.all(`FROM (${source}) ORDER BY ALL`);
    expect(await rowsOf(query)).toEqual(await rowsOf(`FROM ${table}`));
  }
}
