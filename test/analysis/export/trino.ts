// Athena's engine is Trino. With LEVELMATCH_TRINO set, the tests also run the views on it: see docs/internals/checks.md.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { copyFileSync, mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import pRetry from 'p-retry';
import { onTestFinished } from 'vitest';
import { athenaViews, PERIOD, RAW_COLUMNS, RAW_TABLE } from '../../../lib/service/export/athena.ts';

/** Where conda-forge's `trino-server` is installed. */
export const TRINO = process.env.LEVELMATCH_TRINO;

async function freePort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

const properties = (values) =>
  Object.entries(values)
    .map(([name, value]) => `${name}=${value}\n`)
    .join('');

/** Listens on loopback alone, until the test ends. */
async function launch(home) {
  const [installed, port] = [join(TRINO, 'opt/trino-server'), await freePort()];
  for (const folder of ['etc/catalog', 'plugin']) mkdirSync(join(home, folder), { recursive: true });
  symlinkSync(join(installed, 'plugin/hive'), join(home, 'plugin/hive'));
  const url = `http://127.0.0.1:${port}`;
  writeFileSync(
    join(home, 'etc/config.properties'),
    properties({
      'node.environment': 'test',
      'node.bind-ip': '127.0.0.1',
      'node.internal-address': '127.0.0.1',
      'http-server.http.port': port,
      'discovery.uri': url,
    }),
  );
  writeFileSync(
    join(home, 'etc/catalog/hive.properties'),
    properties({
      'connector.name': 'hive',
      'hive.metastore': 'file',
      'hive.metastore.catalog.dir': `file://${home}/metastore`,
    }),
  );
  const flags = ['-Xmx1G', '-XX:TieredStopAtLevel=1', '-XX:+UseG1GC', '-Djdk.attach.allowAttachSelf=true'];
  const java = spawn(
    join(TRINO, 'bin/java'),
    [...flags, '-Dconfig=etc/config.properties', '-cp', `${installed}/lib/*`, 'io.trino.server.TrinoServer'],
    { cwd: home, stdio: 'ignore', env: { ...process.env, AWS_EC2_METADATA_DISABLED: 'true' } },
  );
  const exited = once(java, 'exit');
  onTestFinished(async () => {
    java.kill('SIGKILL');
    await exited;
    rmSync(home, { recursive: true });
  });
  return url;
}

/** Starts Trino with these files as the partitions of the raw table, and gives a function that runs SQL. */
export async function startTrino(filesByPeriod) {
  const home = mkdtempSync(join(tmpdir(), 'levelmatch-trino-'));
  const url = await launch(home);
  const headers = {
    'x-trino-user': 'test',
    'x-trino-catalog': 'hive',
    'x-trino-schema': 'levelmatch',
    // Not UTC, so that a view which depends on the zone shows it.
    'x-trino-time-zone': 'Asia/Kolkata',
  };
  const query = async (body) => {
    let response = await fetch(`${url}/v1/statement`, { method: 'POST', headers, body });
    for (const rows = []; ; ) {
      const { data = [], columns, error, nextUri } = await response.json();
      if (error) throw new Error(error.message);
      rows.push(...data);
      if (!nextUri) return { rows, types: columns?.map(({ type }) => type) };
      response = await fetch(nextUri, { headers });
    }
  };

  for (const [period, files] of filesByPeriod) {
    const folder = join(home, 'raw', `${PERIOD}=${period}`);
    mkdirSync(folder, { recursive: true });
    for (const file of files) copyFileSync(file, join(folder, basename(file)));
  }
  await pRetry(() => query('CREATE SCHEMA levelmatch'), { retries: 180, factor: 1 });
  const columns = RAW_COLUMNS.map(
    ({ name, type }) =>
      `"${name}" ${asStruct(type).replaceAll('struct', 'row').replaceAll('string', 'varchar')}`,
  );
  await query(`CREATE TABLE ${RAW_TABLE} (${columns}, "${PERIOD}" varchar) WITH (
    format = 'OPENX_JSON', partitioned_by = ARRAY['${PERIOD}'], external_location = 'file://${home}/raw')`);
  await query(`CALL system.sync_partition_metadata('levelmatch', '${RAW_TABLE}', 'ADD')`);
  for (const [name, sql] of Object.entries(athenaViews())) await query(`CREATE VIEW ${name} AS ${sql}`);
  return query;
}

/** A Glue type in SQL's brackets. */
export function asStruct(type) {
  return type
    .replace(/(\w+):/g, '"$1" ')
    .replaceAll('<', '(')
    .replaceAll('>', ')');
}
