// Every feature through every interface, on a small input and on one ten times as large.
import { startRuntime } from '../../lib/local/runtime.ts';
import { inFolder } from '../support/process.ts';
import { figure, printTable, type Suite } from '../support/results.ts';
import { CLIENT_FEATURES } from './client.ts';
import { COMMAND_FEATURES } from './commands.ts';
import { EXPORT_FEATURES } from './exports.ts';
import { LIBRARY_FEATURES } from './library.ts';
import { MULTIPLAYER_FEATURES } from './multiplayer.ts';
import { OPERATING_FEATURES } from './operating.ts';
import { SCIENCE_FEATURES } from './science.ts';
import { SERVICE_FEATURES } from './service.ts';
import { Stage } from './stage.ts';
import { WAVE_FEATURES } from './waves.ts';

export const run: Suite = async (scale) => {
  const only = new RegExp(process.env.LEVELMATCH_FEATURES ?? '');
  const features = [
    ...LIBRARY_FEATURES,
    ...SERVICE_FEATURES,
    ...CLIENT_FEATURES,
    ...COMMAND_FEATURES,
    ...EXPORT_FEATURES,
    ...WAVE_FEATURES,
    ...MULTIPLAYER_FEATURES,
    ...SCIENCE_FEATURES,
    ...OPERATING_FEATURES,
  ];
  const runtime = await startRuntime({ log() {} }); // `redrive`'s input would fill the page with warnings
  const rows: (string | number)[][] = [];
  try {
    for (const { name, through, size, unit, prepare } of features.filter(({ name }) => only.test(name))) {
      const time = (count: number): Promise<number> =>
        inFolder(async (folder) => {
          const stage = new Stage(runtime, folder);
          try {
            const work = await prepare(count, stage);
            const start = stage.cpuMs;
            await work();
            await runtime.drained();
            return stage.cpuMs - start;
          } finally {
            for (const cleanUp of stage.cleanUps) cleanUp();
          }
        });
      const count = Math.ceil(size * scale);
      const [small, large] = [await time(count), await time(10 * count)];
      rows.push([name, through, `${figure(count)} ${unit}`, small, large, (10_000 * count) / large]);
    }
  } finally {
    await runtime.stop();
  }
  printTable(
    'Every feature',
    ['Feature', 'Through', 'Small input', 'Small, CPU ms', 'Ten times, CPU ms', 'A CPU second, at ten times'],
    rows,
  );
  return [];
};
