import { execFile } from 'node:child_process';
import { cpSync, mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { isBuiltin } from 'node:module';
import { tmpdir } from 'node:os';
import { basename, join } from 'node:path';
import { promisify } from 'node:util';
import { Template } from 'aws-cdk-lib/assertions';
import { build } from 'esbuild';
import { afterAll, describe, expect, it, vi } from 'vitest';
import { createDefaultStack } from '../../lib/infra/stack.ts';
import { publish } from '../../scripts/build/publish.ts';
import { createApp } from './app.ts';

vi.setConfig({ testTimeout: 120_000 });

const root = join(import.meta.dirname, '..', '..');
const readJson = (path) => JSON.parse(readFileSync(join(root, path), 'utf8'));
const bundles = readdirSync(join(root, 'lambdas')).map((file) => basename(file, '.ts'));
// With exports on, so that it has every function.
const template = Template.fromStack(createDefaultStack(createApp({ exportEveryHours: 24 })));
const functions = Object.values(template.toJSON().Resources).filter(
  (resource) => resource.Type === 'AWS::Lambda::Function',
);

const scratch = mkdtempSync(join(tmpdir(), 'levelmatch-build-'));
afterAll(() => rmSync(scratch, { recursive: true }));

const OFFLINE = {
  AWS_EC2_METADATA_DISABLED: 'true',
  AWS_REGION: 'us-east-1',
  AWS_ACCESS_KEY_ID: 'test',
  AWS_SECRET_ACCESS_KEY: 'test',
  AWS_ENDPOINT_URL: 'http://127.0.0.1:0',
};

async function evaluate(script, options) {
  const { stdout } = await promisify(execFile)(
    process.execPath,
    ['--input-type=module', '-e', script],
    options,
  );
  return stdout.trim().split('\n').at(-1);
}

/** The files and packages that importing `entry` loads at once. */
async function staticImports(entry) {
  const { metafile } = await build({
    absWorkingDir: root,
    entryPoints: [entry],
    bundle: true,
    write: false,
    metafile: true,
    format: 'esm',
    platform: 'node',
    packages: 'external',
    logLevel: 'silent',
  });
  const loaded = new Set([entry]);
  for (const file of loaded) {
    for (const { path, kind } of metafile.inputs[file]?.imports ?? []) {
      if (kind === 'import-statement') loaded.add(path);
    }
  }
  const files = [...loaded].filter((path) => path in metafile.inputs);
  return { files, packages: [...loaded].filter((path) => !files.includes(path) && !isBuiltin(path)) };
}

describe('the bundles', () => {
  it('are each deployed by one function of the template', () => {
    expect(functions.map(({ Metadata }) => Metadata['levelmatch:bundle']).sort()).toEqual(bundles.toSorted());
  });

  it.each(bundles)('%s imports, lazy chunks too, with no node_modules in reach', async (bundle) => {
    const cwd = join(scratch, bundle);
    cpSync(join(root, 'dist', 'lambdas', bundle), cwd, { recursive: true });
    const { Properties } = functions.find(({ Metadata }) => Metadata['levelmatch:bundle'] === bundle);
    const variables = Object.keys(Properties.Environment.Variables).map((name) => [name, 'placeholder']);
    const [file, exported] = Properties.Handler.split('.');
    const script = `
      const entry = await import('./${file}.mjs');
      for (const chunk of ${JSON.stringify(readdirSync(cwd).filter((name) => name.endsWith('.mjs')))}) await import('./' + chunk);
      console.log(typeof entry.${exported});`;
    expect(await evaluate(script, { cwd, env: { ...Object.fromEntries(variables), ...OFFLINE } })).toBe(
      'function',
    );
  });

  it.each([
    ['the Secrets Manager client', 'com.amazonaws.secretsmanager'],
    ['the JWT library', 'ERR_JWT_EXPIRED'],
    ['the routes that are not for play', '/repair/void'],
    ["the settings' schemas", 'outcomes change the ratings of players'],
    ['the console', '<title>levelmatch console'],
  ])("keep %s out of api's cold start", async (_, mark) => {
    const holdsMark = (file) => readFileSync(join(root, file), 'utf8').includes(mark);
    const all = readdirSync(join(root, 'dist/lambdas/api')).map((file) => `dist/lambdas/api/${file}`);
    const { files } = await staticImports('dist/lambdas/api/index.mjs');
    expect(all.filter(holdsMark)).not.toEqual([]);
    expect(files.filter(holdsMark)).toEqual([]);
  });
});

describe('levelmatch/cdk', () => {
  it('finds its bundles when plain Node runs the compiled construct', async () => {
    const script = `
      import { App, Stack } from 'aws-cdk-lib';
      import { Levelmatch } from 'levelmatch/cdk';
      const app = new App({ outdir: ${JSON.stringify(join(scratch, 'cdk.out'))} });
      new Levelmatch(new Stack(app, 'Game'), 'Levelmatch', { exportEveryHours: 24 });
      app.synth();`;
    await evaluate(script, { cwd: root, env: OFFLINE });
    const staged = readdirSync(join(scratch, 'cdk.out'), { recursive: true });
    expect(staged.filter((file) => basename(file) === 'index.mjs')).toHaveLength(bundles.length);
  });

  it('imports only CDK and what an install of the package brings', async () => {
    const installed = ['aws-cdk-lib', 'constructs', ...Object.keys(readJson('package.json').dependencies)];
    const { packages } = await staticImports('dist/lib/infra/index.js');
    expect(packages).toContain('constructs');
    expect(packages.filter((path) => !installed.some((name) => `${path}/`.startsWith(`${name}/`)))).toEqual(
      [],
    );
  });
});

it('publishing replaces files, adds new ones and removes stale ones', () => {
  const [staged, target] = ['staged', 'target'].map((name) => join(scratch, name));
  mkdirSync(join(staged, 'deep'), { recursive: true });
  mkdirSync(target);
  writeFileSync(join(staged, 'kept.js'), 'new');
  writeFileSync(join(staged, 'deep', 'added.js'), '');
  writeFileSync(join(target, 'kept.js'), 'old');
  writeFileSync(join(target, 'stale.js'), '');
  publish(staged, target);
  expect(readdirSync(target, { recursive: true }).sort()).toEqual([
    'deep',
    join('deep', 'added.js'),
    'kept.js',
  ]);
  expect(readFileSync(join(target, 'kept.js'), 'utf8')).toBe('new');
});
