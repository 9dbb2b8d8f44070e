import assert from 'node:assert/strict';
import { SendMessageBatchCommand, SQSClient } from '@aws-sdk/client-sqs';
import { pack } from '../../lib/service/platform/batching.ts';
import { Population } from '../support/population.ts';
import { components, EXPERIMENT, SCIENCE, tasks } from './inputs.ts';
import { type Feature, requests, Stage, times } from './stage.ts';

type Next = { levels: { id: string }[]; experiment?: object };

export const SERVICE_FEATURES: Feature[] = [
  requests(
    '`PUT`, `GET` and `DELETE` a game',
    async ({ runtime, folder }) => {
      const other = new Stage(runtime, folder);
      await other.call('PUT', '', {});
      await other.call('GET', '');
      await other.call('DELETE', '');
    },
    { unit: 'games' },
  ),
  requests(
    '`POST`, `GET` and `DELETE /keys`',
    async (stage) => {
      const { id } = await stage.call<{ id: string }>('POST', '/keys', { role: 'read' });
      await stage.call('GET', '/keys');
      await stage.call('DELETE', `/keys?id=${id}`);
    },
    { unit: 'keys' },
  ),
  {
    name: '`POST /levels`',
    through: 'HTTP',
    size: 100,
    unit: 'levels',
    async prepare(size, stage) {
      await stage.call('PUT', '', {});
      const levels = new Population(1, size).levels.map((id) => ({ id }));
      return () => stage.postAll('/levels', 'levels', levels);
    },
  },
  {
    name: '`POST /outcomes`',
    through: 'HTTP',
    size: 100,
    unit: 'outcomes',
    async prepare(size, stage) {
      await stage.open();
      return () => stage.postAll('/outcomes', 'outcomes', stage.population.plays(size));
    },
  },
  requests('`POST /next` with an outcome', (stage) => {
    const play = stage.population.play();
    return stage.call('POST', '/next', { player: play.player, outcomes: [play] });
  }),
  requests('`POST /next` with components', (stage) => {
    const play = { ...stage.population.play(), components: components() };
    return stage.call('POST', '/next', { player: play.player, outcomes: [play] });
  }),
  requests(
    '`POST /next` that enrols in an experiment',
    async (stage, index) =>
      assert((await stage.call<Next>('POST', '/next', { player: `p${index}` })).experiment),
    { settings: EXPERIMENT },
  ),
  {
    name: '`POST /next`, then `/outcomes`, on tasks that retire',
    through: 'HTTP',
    size: 20,
    unit: 'tasks',
    async prepare(size, stage) {
      await stage.call('PUT', '', SCIENCE);
      await stage.postAll('/levels', 'levels', tasks(size));
      return () =>
        times(size, async () => {
          const play = stage.population.play();
          const { levels } = await stage.call<Next>('POST', '/next', { player: play.player });
          await stage.call('POST', '/outcomes', {
            outcomes: [{ ...play, level: levels[0]?.id, result: 'done' }],
          });
        });
    },
  },
  {
    name: '`POST /grades`',
    through: 'HTTP',
    size: 30,
    unit: 'grades',
    async prepare(size, stage) {
      const plays = stage.population.plays(size);
      await stage.open();
      await stage.postAll(
        '/outcomes',
        'outcomes',
        plays.map((play) => ({ ...play, result: 'done' })),
      );
      const grades = plays.map(({ player, id, result }) => ({ player, id, result }));
      return () => stage.postAll('/grades', 'grades', grades);
    },
  },
  requests(
    '`POST /guests`, then `/guests/tokens`',
    async (stage) => {
      const { recoveryCode } = await stage.call<{ recoveryCode: string }>('POST', '/guests', {});
      await stage.call('POST', '/guests/tokens', { recoveryCode });
    },
    { unit: 'guests' },
  ),
  {
    name: '`POST /signing-keys`',
    through: 'HTTP',
    size: 10,
    unit: 'rotations',
    async prepare(size, stage) {
      await stage.call('PUT', '', {});
      return async () => {
        for (let turn = 0; turn < size; turn++) await stage.call('POST', '/signing-keys', {});
      };
    },
  },
  requests('`GET /status`', (stage) => stage.call('GET', '/status')),
  {
    name: '`GET /players`, `/levels` and `/overview`',
    through: 'HTTP',
    size: 50,
    unit: 'players',
    async prepare(size, stage) {
      await stage.open();
      await stage.postAll('/outcomes', 'outcomes', new Population(size).plays(size));
      return () =>
        Promise.all([
          stage.readList(size, '/players'),
          stage.readList(stage.population.levels.length, '/levels'),
          stage.call('GET', '/overview'),
        ]);
    },
  },
  {
    name: '`GET /outcomes`, then `DELETE /players`',
    through: 'HTTP',
    size: 50,
    unit: 'outcomes',
    async prepare(size, stage) {
      const population = new Population(1);
      const player = population.nextPlayer();
      await stage.open();
      await stage.postAll('/outcomes', 'outcomes', population.plays(size));
      return async () => {
        await stage.readList(size, '/outcomes', { player });
        await stage.call('DELETE', `/players?id=${player}`);
      };
    },
  },
  {
    name: 'Outcomes sent straight to SQS',
    through: 'queue',
    size: 100,
    unit: 'messages',
    async prepare(size, stage) {
      await stage.open();
      const { aws } = stage.runtime;
      const sqs = new SQSClient(aws);
      const entries = stage.population.plays(size).map((play) => ({
        Id: play.id,
        MessageBody: JSON.stringify({ type: 'outcomes', version: 1, game: stage.game, outcomes: [play] }),
        MessageGroupId: play.player,
      }));
      const batches = pack(entries, 10);
      return () =>
        times(batches.length, (index) =>
          sqs.send(new SendMessageBatchCommand({ QueueUrl: aws.outcomesQueue, Entries: batches[index] })),
        );
    },
  },
];
