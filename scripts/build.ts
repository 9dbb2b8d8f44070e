import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bundleCommand, bundleLambdas } from './build/bundle.ts';
import { bundleClient } from './build/client.ts';
import { compile } from './build/compile.ts';
import { gatherNotices } from './build/notices.ts';
import { bundlePage } from './build/page.ts';
import { publish } from './build/publish.ts';
import { synthesise } from './build/synthesise.ts';

const root = dirname(import.meta.dirname);
const dist = join(root, 'dist');

/** This and `buildService` give the files that they bundled. */
async function buildLibrary(staging: string): Promise<string[]> {
  const [inputs] = await Promise.all([bundleCommand(root, join(staging, 'bin')), compile(root, staging)]);
  for (const folder of ['lib', 'bin']) publish(join(staging, folder), join(dist, folder));
  // The example page has its own copy, so that its folder can be served alone.
  for (const folder of [dist, join(root, 'examples')])
    await bundleClient(root, join(folder, 'levelmatch-client.js'));
  await bundleClient(root, join(dist, 'levelmatch-multiplayer.js'), 'multiplayer.ts');
  return inputs;
}

async function buildService(staging: string): Promise<string[]> {
  const inputs = await bundleLambdas(root, join(staging, 'lambdas'));
  const consolePage = await bundlePage(join(root, 'lib', 'client', 'console'));
  writeFileSync(join(staging, 'lambdas', 'api', 'console.html'), consolePage);
  publish(join(staging, 'lambdas'), join(dist, 'lambdas'));
  // The construct hashes the published bundles, so the template comes last.
  renameSync(synthesise(root, join(staging, 'cdk.out')), join(dist, 'template.json'));
  return inputs;
}

// In a checkout, the first `npx levelmatch` runs `prepare` again, which would only make the user wait.
const { npm_command: command, npm_lifecycle_event: event } = process.env;
if (command === 'exec' && event === 'prepare' && existsSync(join(dist, 'template.json'))) process.exit();

mkdirSync(dist, { recursive: true });
// Inside dist, because a rename cannot cross file systems.
const staging = mkdtempSync(join(dist, '.staging-'));
const results = await Promise.allSettled([buildLibrary(staging), buildService(staging)]);
rmSync(staging, { recursive: true, force: true });
const bundled = results.flatMap((result) => {
  if (result.status === 'rejected') throw result.reason;
  return result.value;
});
writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), gatherNotices(bundled));
