// `replay` against a plain script, from a file to files, each as a process of its own.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { Population } from '../support/population.ts';
import { CLI, type Finished, inFolder, runNode, takeTurns } from '../support/process.ts';
import { PRESETS, printTable, type Suite } from '../support/results.ts';

const ROWS = 100_000;
const ROUNDS = 3;

export const run: Suite = (scale) =>
  inFolder(async (folder) => {
    const [script, log, out] = ['plain.mjs', 'log.csv', 'out'].map((name) => join(folder, name)) as [
      string,
      string,
      string,
    ];
    const entryPoints = [join(import.meta.dirname, '..', 'baseline', 'plain-replay.ts')];
    await build({ entryPoints, outfile: script, bundle: true, format: 'esm', platform: 'node' });
    const commands = [
      { name: 'Plain script', args: [script, log, out] },
      ...PRESETS.map((preset) => ({
        name: `\`replay\`, \`${preset}\``,
        args: [CLI, 'replay', log, '--preset', preset, '--out', out],
      })),
    ];

    const population = new Population();
    const runs: (Finished & { name: string; rows: number })[] = [];
    for (const rows of [ROWS, 10 * ROWS].map((count) => Math.ceil(count * scale))) {
      await writeFile(log, population.log(rows));
      const timed = await takeTurns(
        ROUNDS,
        commands.map(
          ({ args }) =>
            () =>
              runNode(args),
        ),
      );
      for (const [index, { name }] of commands.entries()) {
        const median = timed[index]?.sort((a, b) => a.seconds - b.seconds)[ROUNDS >> 1] as Finished;
        runs.push({ name, rows, ...median });
      }
    }
    printTable(
      'Replay',
      ['Program', 'Rows', 'Time, s', 'CPU time, s', 'Peak memory, MB'],
      runs.map(({ name, rows, seconds, cpuSeconds, megabytes }) => [
        name,
        rows,
        seconds,
        cpuSeconds,
        megabytes,
      ]),
    );
    return [];
  });
