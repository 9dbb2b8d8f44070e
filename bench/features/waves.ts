// Waves and surveys.
import { Population } from '../support/population.ts';
import { answers, traits } from './inputs.ts';
import { type Feature, requests } from './stage.ts';

export const WAVE_FEATURES: Feature[] = [
  requests('`POST /waves/start`', (stage) =>
    stage.call('POST', '/waves/start', { player: stage.population.nextPlayer() }),
  ),
  requests('`POST /waves`', (stage) => {
    const { id, player } = stage.population.play();
    return stage.call('POST', '/waves', { id, player, traits: traits() });
  }),
  requests('`POST /surveys`', (stage) => {
    const { id, player } = stage.population.play();
    return stage.call('POST', '/surveys', { id, player, version: 'fixed', answers: answers() });
  }),
  {
    name: '`GET /journal`',
    through: 'HTTP',
    size: 60,
    unit: 'entries',
    async prepare(size, stage) {
      const player = stage.population.nextPlayer();
      await stage.call('PUT', '', {});
      for (const { id } of stage.population.plays(size))
        await stage.call('POST', '/waves', { id, player, traits: traits() });
      return () => stage.readList(size, '/journal', { player, kind: 'wave' });
    },
  },
  {
    name: '`survey`',
    through: 'command',
    size: 2000,
    unit: 'players',
    async prepare(size, stage) {
      const header = ['player', 'version', 'segment', ...answers().map((_, item) => `q${item + 1}`)];
      const rows = new Population(size).players.flatMap((player, index) =>
        ['adaptive', 'fixed'].map((version) => [
          player,
          version,
          index % 2 ? 'casual' : 'hardcore',
          ...answers(),
        ]),
      );
      const file = await stage.file('answers.csv', [header, ...rows].join('\n'));
      return () => stage.command('survey', file);
    },
  },
];
