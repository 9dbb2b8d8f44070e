import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import {
  Simulation,
  type SimulationResult,
  simulate,
  type WorldInput,
} from '../analysis/simulation/simulate.ts';
import type { TableOptions } from '../analysis/table/types.ts';
import { type CsvRow, writeCsv } from '../analysis/table/write-csv.ts';
import { fixed, formatColumns } from './columns.ts';
import { loadCatalogue, refuseToOverwrite } from './files.ts';
import { count, Reporter } from './reporter.ts';
import { type CompareOptions, loadContenders } from './settings.ts';

export interface SimulateOptions
  extends WorldInput,
    CompareOptions,
    Pick<TableOptions, 'decimal' | 'encoding'> {
  out?: string;
  levels?: string;
  json?: boolean;
}

const CAVEAT =
  '* Engagement here is assumed, not evidence: it follows from how the synthetic players were made to quit. ' +
  'Only an experiment on real players can show that one method keeps them longer.';
const ROWS_PER_BATCH = 2000;

const LINES: readonly [
  label: string,
  digits: number,
  read: (result: SimulationResult) => number | undefined,
][] = [
  ['outcomes', 0, ({ outcomes }) => outcomes],
  ['level error (points)', 1, ({ levels }) => levels.error],
  ['level spread (1 is true)', 3, ({ levels }) => levels.spread],
  ['level drift (points)', 1, ({ levels }) => levels.drift],
  ['share of levels played', 3, ({ levels }) => levels.coverage],
  ['player error (points)', 1, ({ playerError }) => playerError],
  ['desired win rate', 3, ({ winRate }) => winRate?.desired],
  ['true win rate', 3, ({ winRate }) => winRate?.actual],
  ['mean gap between them', 3, ({ winRate }) => winRate?.gap],
  ['share of hopeless picks', 3, ({ winRate }) => winRate?.hopeless],
  ['share of repeats', 3, ({ winRate }) => winRate?.repeats],
  ['log loss', 4, ({ scores }) => scores.logLoss],
  ['calibration error', 4, ({ scores }) => scores.calibrationError],
  ['mean seconds played *', 0, ({ assumedEngagement }) => assumedEngagement.seconds.mean],
  ['mean levels attempted *', 2, ({ assumedEngagement }) => assumedEngagement.attempted.mean],
  ['mean levels completed *', 2, ({ assumedEngagement }) => assumedEngagement.completed.mean],
  ['mean highest completed *', 0, ({ assumedEngagement }) => assumedEngagement.highestCompleted.mean],
  ['mean peak rating *', 0, ({ assumedEngagement }) => assumedEngagement.peakRating.mean],
];

function* logRows(simulation: Simulation, hasArms: boolean): Generator<CsvRow[]> {
  let rows: CsvRow[] = [];
  for (const { outcome, receivedAt, arm } of simulation.run()) {
    const { player, level, result, seconds } = outcome;
    const skills = simulation.game.levels.get(level)?.skills.join(';');
    const row = [player, level, result, new Date(receivedAt).toISOString(), seconds, skills];
    if (rows.push(hasArms ? [...row, arm] : row) < ROWS_PER_BATCH) continue;
    yield rows;
    rows = [];
  }
  yield rows;
}

async function runInto(
  files: { log: string; truth: string },
  simulation: Simulation,
): Promise<SimulationResult> {
  const hasArms = simulation.game.rules.arms.size > 0;
  const header = ['player', 'level', 'result', 'time', 'seconds', 'skills', ...(hasArms ? ['arm'] : [])];
  await writeCsv(files.log, header, logRows(simulation, hasArms));
  const result = simulation.result();
  const rows = result.ratings.map(({ id, trueRating, rating, plays }) => [id, trueRating, rating, plays]);
  await writeCsv(files.truth, ['id', 'trueRating', 'rating', 'plays'], [rows]);
  return result;
}

export async function runSimulation(options: SimulateOptions): Promise<void> {
  const { out, levels, decimal, encoding, json, preset, settings, compare, ...world } = options;
  const reporter = new Reporter({ json });
  const [main, ...rivals] = await loadContenders({ preset, settings, compare });
  const catalogue = await loadCatalogue(levels, reporter.reading({ decimal, encoding }));

  for (const {
    name,
    settings: { playerStart, levelStart },
  } of [main, ...rivals]) {
    if (catalogue || world.seedError !== undefined || playerStart.rating === levelStart.rating) continue;
    reporter.warn(
      `${name} starts players at ${playerStart.rating} and unrated levels at ${levelStart.rating}, which will show as ` +
        'drift; --seed-error gives the levels first ratings',
    );
  }

  const files = out === undefined ? undefined : { log: join(out, 'log.csv'), truth: join(out, 'truth.csv') };
  await refuseToOverwrite([levels, settings], Object.values(files ?? {}));
  if (out !== undefined) await mkdir(out, { recursive: true });
  const first = files
    ? await runInto(files, new Simulation(main.settings, world, catalogue))
    : simulate(main.settings, world, catalogue);
  const results = [
    { name: main.name, ...first },
    ...rivals.map(({ name, settings }) => ({ name, ...simulate(settings, world, catalogue) })),
  ];

  const table = formatColumns([
    ['', ...results.map(({ name }) => name)],
    ...LINES.map(([label, digits, read]) => [label, ...results.map((result) => fixed(read(result), digits))]),
  ]);
  const written = files ? ` The log is ${files.log}.` : '';
  reporter.finish(
    { results: results.map(({ ratings: _, ...result }) => result), caveat: CAVEAT.slice(2), files },
    `Simulated ${count(first.players, 'player')} on ${count(first.ratings.length, 'level')}.${written}\n\n${table}\n\n${CAVEAT}`,
  );
}
