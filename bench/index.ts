// npm run bench [-- NAME… [--scale N]] runs the suites and prints Markdown for docs/internals/performance.md.
// npm run bench -- SCRIPT [ARGUMENT…] runs another script of this folder.
import { spawnSync } from 'node:child_process';
import { existsSync, readdirSync } from 'node:fs';
import { cpus, loadavg } from 'node:os';
import { basename, join } from 'node:path';
import { parseArgs } from 'node:util';
import { DIST } from './support/process.ts';
import { figure, printTable, type Suite, type Target } from './support/results.ts';

const SUITES: Record<string, () => Promise<{ run: Suite }>> = {
  cost: () => import('./service/cost.ts'),
  speed: () => import('./service/speed.ts'),
  start: () => import('./cold/start.ts'),
  library: () => import('./features/updates.ts'),
  replay: () => import('./features/replay.ts'),
  features: () => import('./features/index.ts'),
};
const SCRIPTS = readdirSync(import.meta.dirname)
  .filter((file) => file.endsWith('.ts') && file !== 'index.ts')
  .map((file) => basename(file, '.ts'));

function refuse(message: string): never {
  console.error(message);
  process.exit(1);
}

async function runSuites(args: string[]): Promise<void> {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: { scale: { type: 'string', default: '1' } },
  });
  const scale = Number(values.scale);
  if (!(scale > 0)) refuse('--scale must be a number above 0.');
  const suites = (positionals.length > 0 ? positionals : Object.keys(SUITES)).map(
    (name) =>
      SUITES[name] ??
      refuse(
        `No suite is named ${name}. Suites: ${Object.keys(SUITES)}. Scripts, one at a time: ${SCRIPTS}.`,
      ),
  );

  const machine = `${cpus().length} cores of ${cpus()[0]?.model}, Node ${process.versions.node}`;
  console.log(`${machine}, load ${figure(loadavg()[0] ?? 0)} at the start, scale ${scale}.`);
  const targets: Target[] = [];
  for (const load of suites) targets.push(...(await (await load()).run(scale)));
  if (targets.length > 0) printTargets(targets);
  console.log(`\nThe run took ${figure(process.uptime())} s.`);
}

function printTargets(targets: Target[]): void {
  printTable(
    'Targets',
    ['Measure', 'Target', 'Measured', 'With a server key', 'Met'],
    targets.map(({ measure, bound, limit, unit, values }) => [
      measure,
      `${bound} ${limit}${unit}`,
      ...[values[0], values[1]].map((value) => (value === undefined ? '' : figure(value) + unit)),
      (bound === 'at least' ? values[0] >= limit : values[0] <= limit) ? 'yes' : '**no**',
    ]),
  );
}

process.env.AWS_EC2_METADATA_DISABLED = 'true';
process.env.AWS_SDK_JS_NODE_VERSION_SUPPORT_WARNING_DISABLED = 'true';
if (!existsSync(join(DIST, 'template.json'))) refuse('Run `npm run build` first.');
const [first = '', ...rest] = process.argv.slice(2);
if (SCRIPTS.includes(first)) {
  const args = [...process.execArgv, join(import.meta.dirname, `${first}.ts`), ...rest];
  process.exitCode = spawnSync(process.execPath, args, { stdio: 'inherit' }).status ?? 1;
} else {
  await runSuites(process.argv.slice(2));
}
