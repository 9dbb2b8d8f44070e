// The default model beside its peers: on the logs in LEVELMATCH_DATA, then under its own matchmaking.
// Usage: tsx bench/models.ts [seeds per simulated world, default 1; 0 for the logs alone]
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { type LogRow, readLog } from '../lib/analysis/log.ts';
import { Scores } from '../lib/analysis/scores.ts';
import { eloRater, engineRater, openskillRater, type Rater } from './peers/raters.ts';
import { printHeader, printRow } from './peers/table.ts';
import { compareInWorlds } from './peers/worlds.ts';

const LOGS = ['assistments09', 'spanish', 'reef-diver', 'virtual-tools', 'steller-watch', 'sokoban'];
const RATERS: Record<string, () => Rater> = {
  default: () => engineRater({}),
  paradox: () => engineRater({ preset: 'paradox' }),
  'Glicko-2': () => engineRater({ model: { name: 'glicko2' } }),
  Elo: eloRater,
  openskill: openskillRater,
};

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

const folder = process.env.LEVELMATCH_DATA;
if (folder) await compareOnLogs(folder);
else console.error('LEVELMATCH_DATA is not set, so the real logs are skipped.');
const seeds = Number(process.argv[2] ?? 1);
if (seeds > 0) compareInWorlds(seeds);
