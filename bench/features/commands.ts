import { join } from 'node:path';
import { SendMessageCommand, SQSClient } from '@aws-sdk/client-sqs';
import { writeCsv } from '../../lib/analysis/table/write-csv.ts';
import { anyOf, Population } from '../support/population.ts';
import { type Feature, type Stage, times } from './stage.ts';

const through = 'command';

/** A command that reads a log. Its players grow with it, at twenty outcomes each. */
function onLog(name: string, size: number): Feature {
  return {
    name: `\`${name}\``,
    through,
    size,
    unit: 'rows',
    async prepare(rows, stage) {
      const log = await stage.file('log.csv', new Population(Math.ceil(rows / 20)).log(rows));
      return () => stage.command(name, log, '--out', stage.out);
    },
  };
}

/** A command that works through a running game's log. */
function onGame(name: string, work: (stage: Stage) => Promise<unknown>): Feature {
  return {
    name,
    through,
    size: 100,
    unit: 'outcomes',
    async prepare(size, stage) {
      await stage.open(size);
      return () => work(stage);
    },
  };
}

/** A Zooniverse export of one survey task, in which one row in twenty is an expert's. */
async function writeClassifications(file: string, count: number): Promise<void> {
  const { players } = new Population(Math.ceil(count / 50));
  const metadata = JSON.stringify({
    started_at: '2026-03-01T10:00:00Z',
    finished_at: '2026-03-01T10:00:30Z',
  });
  const rows = Array.from({ length: count }, (_, row) => {
    const annotations = [{ task: 'T0', value: [{ choice: anyOf(['DEER', 'FOX', 'HARE']), answers: {} }] }];
    const [subject, gold] = [Math.floor(row / 20), row % 20 === 0 ? 'true' : ''];
    return [
      row,
      anyOf(players),
      1,
      '2026-03-01 10:00:31 UTC',
      gold,
      metadata,
      JSON.stringify(annotations),
      subject,
    ];
  });
  const header =
    'classification_id,user_name,workflow_id,created_at,gold_standard,metadata,annotations,subject_ids';
  await writeCsv(file, header.split(','), [rows]);
}

export const COMMAND_FEATURES: Feature[] = [
  onLog('replay', 20_000),
  onLog('report', 20_000),
  onLog('fit', 5000),
  {
    name: '`simulate`',
    through,
    size: 300,
    unit: 'players',
    prepare: (size, stage) => () => stage.command('simulate', '--players', size, '--out', stage.out),
  },
  {
    name: '`import`',
    through,
    size: 200,
    unit: 'rows',
    async prepare(size, stage) {
      await stage.open();
      const log = await stage.file('log.csv', stage.population.log(size));
      return () => stage.remoteCommand('import', log);
    },
  },
  {
    name: '`import --levels`',
    through,
    size: 100,
    unit: 'levels',
    async prepare(size, stage) {
      await stage.call('PUT', '', {});
      const catalogue = await stage.file('levels.csv', ['id', ...new Population(1, size).levels].join('\n'));
      return () => stage.remoteCommand('import', '--levels', catalogue);
    },
  },
  {
    name: '`zooniverse`',
    through,
    size: 10_000,
    unit: 'rows',
    async prepare(size, stage) {
      const file = join(stage.folder, 'classifications.csv');
      await writeClassifications(file, size);
      return () => stage.command('zooniverse', file, '--out', stage.out);
    },
  },
  {
    name: '`check`',
    through,
    size: 1,
    unit: 'run',
    prepare: (size, stage) => async () => {
      for (let run = 0; run < size; run++) await stage.command('check', '--url', stage.runtime.url);
    },
  },
  onGame('`export`', (stage) => stage.remoteCommand('export', '--out', stage.out)),
  onGame('`void`', (stage) => stage.remoteCommand('void', '--sent-by', 'admin')),
  onGame('`void --exclude`', (stage) =>
    stage.remoteCommand('void', '--exclude', stage.population.nextPlayer()),
  ),
  onGame('`rebuild`', (stage) => stage.remoteCommand('rebuild')),
  {
    name: '`rebuild --undo`',
    through,
    size: 100,
    unit: 'outcomes',
    async prepare(size, stage) {
      await stage.open(size);
      await stage.remoteCommand('rebuild');
      return () => stage.remoteCommand('rebuild', '--undo');
    },
  },
  {
    name: '`redrive`, to list and then to discard',
    through,
    size: 10,
    unit: 'dead letters',
    async prepare(size, stage) {
      await stage.open();
      const { aws } = stage.runtime;
      const sqs = new SQSClient(aws);
      await times(size, (id) => {
        const MessageBody = JSON.stringify({
          type: 'outcomes',
          version: 1,
          game: stage.game,
          outcomes: [{ id }],
        });
        return sqs.send(
          new SendMessageCommand({ QueueUrl: aws.outcomesQueue, MessageBody, MessageGroupId: 'bad' }),
        );
      });
      await stage.runtime.drained();
      return async () => {
        await stage.remoteCommand('redrive');
        await stage.remoteCommand('redrive', '--discard', '--all');
      };
    },
  },
];
