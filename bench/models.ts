// The default model beside its peers: on the logs in LEVELMATCH_DATA, then under its own matchmaking.
// Usage: tsx bench/models.ts [seeds per simulated world, default 5; 0 for the logs alone]
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { mean } from 'd3-array';
import { type LogRow, readLog } from '../lib/analysis/log.ts';
import { Scores } from '../lib/analysis/scores.ts';
import { type SimulationResult, simulate, type WorldInput } from '../lib/analysis/simulation/simulate.ts';
import { resolveSettings, type SettingsInput } from '../lib/core/settings.ts';
import { eloRater, engineRater, openskillRater, type Rater } from './peers/raters.ts';

const LOGS = ['assistments09', 'spanish', 'reef-diver', 'virtual-tools', 'steller-watch', 'sokoban'];
const RATERS: Record<string, () => Rater> = {
  default: () => engineRater({}),
  paradox: () => engineRater({ preset: 'paradox' }),
  'Glicko-2': () => engineRater({ model: { name: 'glicko2' } }),
  Elo: eloRater,
  openskill: openskillRater,
};

const WORLDS: WorldInput[] = [
  { poolSize: 70, players: 3000, learning: 0 },
  { poolSize: 70, players: 3000, learning: 300 },
  { poolSize: 500, players: 6000, learning: 0 },
  { poolSize: 500, players: 6000, learning: 300 },
];
/** Only the model differs: both get the `default` preset's selection. */
const MODELS: Record<string, SettingsInput> = { default: {}, 'Glicko-2': { model: { name: 'glicko2' } } };

function printRow(...cells: unknown[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}

function printHeader(...names: string[]): void {
  console.log();
  printRow(...names);
  printRow(...names.map(() => '---'));
}

async function ratedRows(file: string): Promise<LogRow[]> {
  const rows: LogRow[] = [];
  for await (const batch of readLog(file, { missingIds: 'empty', onBadRow: console.error })) {
    rows.push(...batch.filter(({ outcome: { result } }) => result === 'win' || result === 'loss'));
  }
  return rows;
}

async function compareOnLogs(folder: string): Promise<void> {
  printHeader('Log', 'Rated', ...Object.keys(RATERS));
  const microseconds = new Map<string, number>();
  let total = 0;
  for (const log of LOGS) {
    const file = join(folder, `${log}.csv`);
    if (!existsSync(file)) continue;
    const rows = await ratedRows(file);
    total += rows.length;
    const cells = Object.entries(RATERS).map(([name, create]) => {
      const [rater, scores, started] = [create(), new Scores(), process.cpuUsage()];
      for (const row of rows) scores.add(rater(row), row.outcome.result === 'win');
      microseconds.set(name, (microseconds.get(name) ?? 0) + process.cpuUsage(started).user);
      const { logLoss, calibrationError } = scores.summary();
      return `${logLoss?.toFixed(3)} / ${calibrationError?.toFixed(3)}`;
    });
    printRow(log, rows.length.toLocaleString('en'), ...cells);
  }
  printRow(
    'CPU µs an outcome',
    '',
    ...Array.from(microseconds.values(), (time) => (time / total).toFixed(1)),
  );
}

function compareInWorlds(seeds: number): void {
  printHeader('Levels', 'Learning', 'Model', 'Level error', 'Spread', 'Drift', 'Win rate', 'Gap');
  for (const world of WORLDS) {
    for (const [name, settings] of Object.entries(MODELS)) {
      const runs = Array.from({ length: seeds }, (_, index) =>
        simulate(resolveSettings(settings), { ...world, seed: index + 1 }),
      );
      const average = (digits: number, measure: (run: SimulationResult) => number | undefined): unknown =>
        mean(runs, measure)?.toFixed(digits);
      printRow(
        world.poolSize,
        world.learning,
        name,
        average(0, ({ levels }) => levels.error),
        average(2, ({ levels }) => levels.spread),
        average(0, ({ levels }) => Math.abs(levels.drift ?? Number.NaN)),
        average(3, ({ winRate }) => winRate?.actual),
        average(3, ({ winRate }) => winRate?.gap),
      );
    }
  }
}

const folder = process.env.LEVELMATCH_DATA;
if (folder) await compareOnLogs(folder);
else console.error('LEVELMATCH_DATA is not set, so the real logs are skipped.');
const seeds = Number(process.argv[2] ?? 5);
if (seeds > 0) compareInWorlds(seeds);
