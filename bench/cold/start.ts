// How long things take to start: each handler's import and first reply, `--help` and `serve`.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { startRuntime } from '../../lib/local/runtime.ts';
import { bundleLambdas } from '../../scripts/build/bundle.ts';
import { CLI, DIST, inFolder, runNode, takeTurns, withServer } from '../support/process.ts';
import { percentile, printTable, type Suite } from '../support/results.ts';
import { firstEvents, lambdaEnvironment } from './first-events.ts';

const ROUNDS = 11;
const HANDLERS = ['api', 'rate-players', 'rate-levels'];

const TIME_IMPORT = `
  const [start, before] = [performance.now(), process.cpuUsage()];
  await import(process.argv[1]);
  const { user, system } = process.cpuUsage(before);
  console.log(JSON.stringify([performance.now() - start, (user + system) / 1000]));`;

/** Both figures run from the start of the process. One counts only if the work was done. */
const TIME_FIRST_REPLY = `
  const { handler } = await import(process.argv[1]);
  const reply = await handler(JSON.parse(process.argv[2]), { getRemainingTimeInMillis: () => 30_000 });
  const [elapsed, { user, system }] = [performance.now(), process.cpuUsage()];
  const { statusCode = 200, batchItemFailures = [], body = '{}' } = reply;
  if (statusCode !== 200 || batchItemFailures.length > 0 || JSON.parse(body).rejected?.length > 0)
    throw new Error(JSON.stringify(reply));
  console.log(JSON.stringify([elapsed, (user + system) / 1000]));`;

type Times = [wall: number, cpu: number];

async function timeScript(
  script: string,
  folder: string,
  env: Record<string, string>,
  event = {},
): Promise<Times> {
  const url = pathToFileURL(join(folder, 'index.mjs')).href;
  const { stdout } = await runNode(['--input-type=module', '-e', script, url, JSON.stringify(event)], env);
  // The handler's own log comes first.
  return JSON.parse(String(stdout.trim().split('\n').at(-1)));
}

async function medians(rounds: number, tasks: (() => Promise<number[]>)[]): Promise<number[][]> {
  const samples = await takeTurns(rounds, tasks);
  return samples.map((runs) =>
    (runs[0] ?? []).map((_, column) =>
      percentile(
        runs.map((run) => Number(run[column])),
        50,
      ),
    ),
  );
}

const built = (name: string): string => join(DIST, 'lambdas', name);

/** `folder` holds the bundles to compare with. */
async function timeHandlers(
  folder: string,
  rounds: number,
): Promise<{ imports: number[][]; replies: (string | number)[][] }> {
  const runtime = await startRuntime();
  try {
    const [env, events] = [await lambdaEnvironment(runtime), await firstEvents(runtime)];
    const imports = await medians(
      rounds,
      [join(folder, 'sdk'), ...HANDLERS.map(built)].map(
        (bundle) => () => timeScript(TIME_IMPORT, bundle, env),
      ),
    );
    const firsts: [name: string, bundle: string, event: () => object][] = [
      ['the two SDK clients, one call each', join(folder, 'sdk-calls'), () => ({})],
      ['`api`, `POST /next` with an outcome', built('api'), events.next],
      ['`api`, the same for a guest', built('api'), events.guestNext],
      ['`rate-players`, ten outcomes', built('rate-players'), events.outcomes],
      ['`rate-levels`, ten records', built('rate-levels'), events.evidence],
    ];
    const replies = await medians(
      rounds,
      firsts.map(([, bundle, event]) => async () => {
        await runtime.drained();
        return timeScript(TIME_FIRST_REPLY, bundle, env, event());
      }),
    );
    return {
      imports,
      replies: firsts.map(([name], index) => [`First reply: ${name}`, ...(replies[index] ?? [])]),
    };
  } finally {
    await runtime.stop();
  }
}

export const run: Suite = (scale) =>
  inFolder(async (folder) => {
    await bundleLambdas(import.meta.dirname, folder);
    const rounds = Math.ceil(ROUNDS * scale);
    const { imports, replies } = await timeHandlers(folder, rounds);
    const [help = []] = await medians(rounds, [
      () => runNode([CLI, '--help']).then(({ seconds, cpuSeconds }) => [seconds * 1000, cpuSeconds * 1000]),
    ]);
    const [serve = []] = await medians(Math.ceil(rounds / 4), [
      () => withServer(async ({ readySeconds }) => [readySeconds * 1000]),
    ]);

    const names = ['the two SDK clients', ...HANDLERS.map((name) => `\`${name}\``)];
    printTable(
      'Starting',
      ['What', 'Time, ms', 'CPU time, ms'],
      [
        ...imports.map((times, index) => [`Importing ${names[index]}`, ...times]),
        ...replies,
        ['`levelmatch --help`', ...help],
        ['`levelmatch serve`, until ready', ...serve],
      ],
    );
    const bound = 'at most';
    return [
      { measure: '`--help`', bound, limit: 0.2, unit: ' s', values: [Number(help[0]) / 1000] },
      { measure: '`serve` ready', bound, limit: 2, unit: ' s', values: [Number(serve[0]) / 1000] },
    ];
  });
