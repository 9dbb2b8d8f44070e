import { join } from 'node:path';
import { startRuntime } from '../../lib/local/runtime.ts';
import { Population } from '../support/population.ts';
import { answers } from './inputs.ts';
import { type Feature, Stage, times } from './stage.ts';

/** `dump` reads a stopped service, so these have a service of their own. Each player has ten outcomes and a survey. */
function afterDump(name: string, work: (stage: Stage, bucket: string) => Promise<unknown>): Feature {
  return {
    name: `\`dump\`, then ${name}`,
    through: 'command',
    size: 200,
    unit: 'outcomes',
    async prepare(size, stage) {
      const [data, bucket] = [join(stage.folder, 'data'), join(stage.folder, 'bucket')];
      const runtime = await startRuntime({ data });
      await fill(new Stage(runtime, stage.folder), size).finally(runtime.stop);
      return async () => {
        await stage.command('dump', '--data', data, '--out', bucket);
        await work(stage, bucket);
      };
    },
  };
}

async function fill(stage: Stage, outcomes: number): Promise<void> {
  const population = new Population(Math.ceil(outcomes / 10));
  await stage.open();
  await stage.postAll('/outcomes', 'outcomes', population.plays(outcomes));
  await times(population.players.length, () =>
    stage.call('POST', '/surveys', {
      id: '1',
      player: population.nextPlayer(),
      version: 'fixed',
      answers: answers(),
    }),
  );
}

export const EXPORT_FEATURES: Feature[] = [
  afterDump('`export` to Parquet and `query`', async (stage, bucket) => {
    await stage.command('export', bucket, '--format', 'parquet', '--out', stage.out);
    await stage.command('query', bucket, 'SELECT result, count(*) FROM outcomes GROUP BY result');
  }),
  afterDump('`report` and `survey`', async (stage, bucket) => {
    await stage.command('report', bucket, '--out', stage.out);
    await stage.command('survey', bucket);
  }),
];
