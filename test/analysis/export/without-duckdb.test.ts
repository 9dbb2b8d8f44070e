import { execFile } from 'node:child_process';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';

const asModule = (source) => `data:text/javascript,${encodeURIComponent(source)}`;
const HIDE_DUCKDB = asModule(`import { register } from 'node:module';
  register(${JSON.stringify(
    asModule(
      "export const resolve = (name, context, next) => next(name.replace('@duckdb/', '@absent/'), context);",
    ),
  )});`);

it('says how to install DuckDB when a command needs it', { timeout: 30_000 }, async () => {
  const command = join(import.meta.dirname, '../../../dist/bin/levelmatch.js');
  await expect(
    promisify(execFile)(process.execPath, ['--import', HIDE_DUCKDB, command, 'query', tmpdir(), 'SELECT 1']),
  ).rejects.toMatchObject({ code: 1, stderr: expect.stringContaining('npm install @duckdb/node-api') });
});
