// Rounds, tickets and play-style groups.
import { randomInt, randomUUID } from 'node:crypto';
import { join } from 'node:path';
import { writeCsv } from '../../lib/analysis/table/write-csv.ts';
import { pack } from '../../lib/service/platform/batching.ts';
import { generateProfiles, profileRows, TREES } from '../../test/support/profiles.ts';
import { anyOf, Population } from '../support/population.ts';
import { components } from './inputs.ts';
import { type Feature, type Stage, times } from './stage.ts';

const SEATS = 10;
const platform = 'pc';

/** A feature for that many players, in a game that has yet to hear of them or of their rounds. */
function withPlayers(
  name: string,
  work: (stage: Stage, players: string[], rounds: string[]) => unknown,
): Feature {
  return {
    name,
    through: 'HTTP',
    size: 20,
    unit: 'players',
    async prepare(size, stage) {
      await stage.call('PUT', '', {});
      const { players, levels: rounds } = new Population(size, Math.ceil(size / SEATS));
      return () => work(stage, players, rounds);
    },
  };
}

function register(stage: Stage, rounds: string[]): Promise<void> {
  return stage.postAll(
    '/rounds',
    'rounds',
    rounds.map((id) => ({ id, platform, capacity: SEATS })),
  );
}

export const MULTIPLAYER_FEATURES: Feature[] = [
  withPlayers(
    '`POST /rounds`, `/tickets`, `/rounds/results` and `/rounds/averages`',
    async (stage, players, rounds) => {
      await register(stage, rounds);
      await times(players.length, (index) =>
        stage.call('POST', '/tickets', { player: players[index], platform }),
      );
      await stage.runtime.drained();
      const results = await times(players.length, async (index) => {
        const player = players[index];
        const { round } = await stage.call<{ round: string }>('GET', `/tickets?player=${player}`);
        return { round, player, kills: randomInt(20), seconds: 600 };
      });
      await stage.postAll('/rounds/results', 'results', results);
      await times(players.length, (index) => stage.call('GET', `/rounds/averages?player=${players[index]}`));
    },
  ),
  withPlayers(
    '`POST /rounds/joins`, `GET /rounds`, then `/rounds/leaves`',
    async (stage, players, rounds) => {
      await register(stage, rounds);
      const rosters = pack(players, SEATS);
      await times(rounds.length, async (index) => {
        for (const player of rosters[index] ?? [])
          await stage.call('POST', '/rounds/joins', { round: rounds[index], player });
      });
      await stage.readList(rounds.length, '/rounds');
      await times(rounds.length, (index) =>
        stage.call('POST', '/rounds/leaves', { round: rounds[index], players: rosters[index] }),
      );
    },
  ),
  withPlayers(
    'Tickets that wait, `GET /rounds/proposals`, then `DELETE /tickets`',
    async (stage, players) => {
      await times(players.length, (index) =>
        stage.call('POST', '/tickets', { player: players[index], platform }),
      );
      await stage.runtime.drained();
      await stage.call('GET', `/rounds/proposals?platform=${platform}`);
      await times(players.length, (index) => stage.call('DELETE', `/tickets?player=${players[index]}`));
    },
  ),
  withPlayers('`POST /groups`, then `GET /groups`', async (stage, players) => {
    for (const batch of pack(players, 100)) {
      const groups = batch.map((player) => ({ player, group: anyOf(['hunters', 'explorers']) }));
      await stage.call('POST', '/groups', { id: randomUUID(), groups });
    }
    await times(players.length, (index) => stage.call('GET', `/groups?player=${players[index]}`));
  }),
  {
    name: '`cluster`',
    through: 'command',
    size: 1000,
    unit: 'players',
    async prepare(players, stage) {
      const shape = {
        players,
        styles: 5,
        tiers: [0.2, 0.5, 0.8],
        tries: 100,
        strays: 0.02,
        seed: Math.random(),
      };
      const file = join(stage.folder, 'profiles.csv');
      await writeCsv(
        file,
        ['player', 'component', 'tries', 'successes'],
        profileRows(generateProfiles(shape)),
      );
      const settings = await stage.file('settings.json', JSON.stringify({ componentTrees: TREES }));
      return () => stage.command('cluster', file, '--settings', settings, '--out', stage.out);
    },
  },
  {
    name: '`cluster --url --publish`',
    through: 'command',
    size: 100,
    unit: 'players',
    async prepare(size, stage) {
      await stage.open();
      const outcomes = new Population(size)
        .plays(size)
        .map((play) => ({ ...play, components: components() }));
      await stage.postAll('/outcomes', 'outcomes', outcomes);
      return () => stage.remoteCommand('cluster', '--publish', '--out', stage.out);
    },
  },
  {
    name: '`retention`',
    through: 'command',
    size: 10_000,
    unit: 'rows',
    async prepare(size, stage) {
      const rows = Array.from({ length: size }, (_, row) => [
        Math.floor(row / SEATS),
        `player-${row}`,
        Math.random().toFixed(3),
        (Math.random() / 50).toFixed(5),
        randomInt(16, 60),
        anyOf(['DE', 'SE', 'US']),
        anyOf(['medic', 'scout', 'engineer']),
      ]);
      const file = await stage.file(
        'rounds.csv',
        ['round,player,retention,skill,age,country,role', ...rows].join('\n'),
      );
      return () => stage.command('retention', file, '--out', stage.out);
    },
  },
];
