// What an operator does to a live game.
import { Population } from '../support/population.ts';
import { EXPERIMENT } from './inputs.ts';
import { type Feature, requests, type Stage } from './stage.ts';

/** Work on a game with that many levels, and as many outcomes. */
function onCatalogue(
  name: string,
  through: Feature['through'],
  work: (stage: Stage) => Promise<unknown>,
): Feature {
  return {
    name,
    through,
    size: 100,
    unit: 'levels',
    async prepare(size, stage) {
      const population = new Population(200, size);
      await stage.call('PUT', '', EXPERIMENT);
      await stage.postAll(
        '/levels',
        'levels',
        population.levels.map((id) => ({ id })),
        50,
      );
      await stage.postAll('/outcomes', 'outcomes', population.plays(size));
      return () => work(stage);
    },
  };
}

export const OPERATING_FEATURES: Feature[] = [
  {
    name: '`PATCH` a game, then `GET /versions` and `POST /rollback`',
    through: 'HTTP',
    size: 10,
    unit: 'versions',
    async prepare(size, stage) {
      await stage.call('PUT', '', {});
      return async () => {
        for (let seed = 1; seed <= size; seed++) await stage.call('PATCH', '', { seed });
        await stage.call('GET', '/versions');
        await stage.call('POST', '/rollback', { version: 1 });
      };
    },
  },
  requests('`POST /repair/ban`', (stage, index) =>
    stage.call('POST', '/repair/ban', { player: `p${index}`, banned: true }),
  ),
  onCatalogue('`GET /pools`', 'HTTP', (stage) => stage.call('GET', '/pools')),
  onCatalogue('`GET /overview` and `/overview/experiment`', 'HTTP', (stage) =>
    Promise.all(['/overview', '/overview/experiment'].map((route) => stage.call('GET', route))),
  ),
  onCatalogue('`status`, `levels list` and `players list`', 'command', async (stage) => {
    for (const command of [['status'], ['levels', 'list'], ['players', 'list']])
      await stage.remoteCommand(...command);
  }),
];
