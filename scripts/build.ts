import { existsSync, mkdirSync, mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { bundleLambdas } from './build/bundle.ts';
import { bundleClient } from './build/client.ts';
import { bundleCommand } from './build/command.ts';
import { compile } from './build/compile.ts';
import { gatherNotices } from './build/notices.ts';
import { bundlePage } from './build/page.ts';
import { publish } from './build/publish.ts';
import { synthesise } from './build/synthesise.ts';

const root = dirname(import.meta.dirname);
const dist = join(root, 'dist');

async function buildLibrary(staging: string): Promise<void> {
  const [command] = await Promise.all([bundleCommand(root, join(staging, 'bin')), compile(root, staging)]);
  writeFileSync(join(dist, 'THIRD-PARTY-NOTICES.txt'), gatherNotices(root, [command]));
  for (const folder of ['lib', 'bin']) publish(join(staging, folder), join(dist, folder));
  await bundleClient(root, join(dist, 'levelmatch-client.js'));
}

async function buildService(staging: string): Promise<void> {
  await bundleLambdas(root, join(staging, 'lambdas'));
  const consolePage = await bundlePage(join(root, 'lib', 'client', 'console'));
  writeFileSync(join(staging, 'lambdas', 'api', 'console.html'), consolePage);
  publish(join(staging, 'lambdas'), join(dist, 'lambdas'));
  // The construct hashes the published bundles, so the template comes last.
  renameSync(synthesise(root, join(staging, 'cdk.out')), join(dist, 'template.json'));
}

// In a checkout, the first `npx levelmatch` runs `prepare` again, which would only make the user wait.
const { npm_command: command, npm_lifecycle_event: event } = process.env;
if (command === 'exec' && event === 'prepare' && existsSync(join(dist, 'template.json'))) process.exit();

mkdirSync(dist, { recursive: true });
// Inside dist, because a rename cannot cross file systems.
const staging = mkdtempSync(join(dist, '.staging-'));
const results = await Promise.allSettled([buildLibrary(staging), buildService(staging)]);
rmSync(staging, { recursive: true, force: true });
for (const result of results) {
  if (result.status === 'fulfilled') continue;
  console.error(result.reason);
  process.exitCode = 1;
}
