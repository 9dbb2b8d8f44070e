import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isExport } from '../analysis/export/index.ts';
import { type ArmComparison, ArmTally } from '../analysis/retention/arms.ts';
import { readExportedRounds } from '../analysis/retention/exported.ts';
import { type RetentionStudy, studyRetention, UnfitRounds } from '../analysis/retention/retention.ts';
import { type Round, readRounds } from '../analysis/retention/rounds.ts';
import type { TableOptions } from '../analysis/table/types.ts';
import { writeCsv } from '../analysis/table/write-csv.ts';
import { fixed, formatColumns } from './columns.ts';
import { refuseToOverwrite } from './files.ts';
import { count, printable, Reporter } from './reporter.ts';

export interface RetentionOptions extends TableOptions {
  out?: string;
  game?: string;
  folds: number;
  json?: boolean;
}

const COEFFICIENT_COLUMNS = ['term', 'estimate', 'robustError', 'clusteredError', 'p'] as const;

const pathsIn = (out: string): [string, string] => [
  join(out, 'coefficients.csv'),
  join(out, 'settings.json'),
];

async function writeResults(out: string, { models, weights }: RetentionStudy): Promise<void> {
  const [coefficientsPath, settingsPath] = pathsIn(out);
  const rows = Object.entries(models).map(([model, { coefficients }]) =>
    coefficients.map((coefficient) => [model, ...COEFFICIENT_COLUMNS.map((column) => coefficient[column])]),
  );
  await mkdir(out, { recursive: true });
  await writeCsv(coefficientsPath, ['model', ...COEFFICIENT_COLUMNS], rows);
  await writeFile(settingsPath, `${JSON.stringify({ matching: { weights } }, null, 2)}\n`);
}

function describe({ rounds, rows, models, weights }: RetentionStudy): string {
  const coefficients = models.nested.coefficients.map(
    ({ term, estimate, robustError, clusteredError, p }) => [
      printable(term),
      ...[estimate, robustError, clusteredError].map((value) => value.toPrecision(4)),
      fixed(p, 4),
    ],
  );
  const comparison = Object.entries(models).map(([name, { r2, crossValidatedR2 }]) => [
    name,
    fixed(r2, 4),
    fixed(crossValidatedR2, 4),
  ]);
  return [
    `Retention in ${count(rows, 'row')} of ${count(rounds, 'round')}, by the nested model:`,
    formatColumns([['term', 'estimate', 'robust error', 'clustered error', 'p'], ...coefficients]),
    formatColumns([['model', 'R²', 'cross-validated R²'], ...comparison]),
    weights
      ? `For the game's settings: ${JSON.stringify({ matching: { weights } })}`
      : 'No attribute explains more than chance would, so there are no weights to suggest.',
  ].join('\n\n');
}

function describeArms({ experiment, arms, differences }: ArmComparison): string {
  return [
    `Retention by arm${experiment === undefined ? '' : `, in the experiment ${printable(experiment)}`}:`,
    formatColumns([
      ['arm', 'players', 'rounds', 'retention', 'error'],
      ...arms.map(({ arm, players, rounds, retention, error }) => [
        printable(arm),
        String(players),
        String(rounds),
        fixed(retention, 4),
        fixed(error, 4),
      ]),
    ]),
    formatColumns([
      ['arms', 'difference', 'error', 'p'],
      ...differences.map(({ arms, difference, error, p }) => [
        printable(arms.join(' - ')),
        fixed(difference, 4),
        fixed(error, 4),
        fixed(p, 4),
      ]),
    ]),
  ].join('\n\n');
}

function load(path: string, options: RetentionOptions, reporter: Reporter, arms: ArmTally): Promise<Round[]> {
  if (isExport(path)) {
    const { column = {}, where, game } = options;
    if (where || Object.values(column).some(Boolean))
      throw new Error(`${path} is an export, which takes no --where, and --column only to leave one unread`);
    return readExportedRounds(path, { game, unread: Object.keys(column), warn: reporter.warn }, arms);
  }
  if (options.game !== undefined) throw new Error(`--game is for an export, and ${path} is not one`);
  return reporter.withProgress('Reading', (onProgress) =>
    readRounds(path, { ...reporter.reading(options), onProgress }, arms),
  );
}

export async function retention(file: string, options: RetentionOptions): Promise<void> {
  const { out } = options;
  const reporter = new Reporter(options);
  await refuseToOverwrite([file], out === undefined ? [] : pathsIn(out));
  const tally = new ArmTally();
  const rounds = await load(file, options, reporter, tally);
  const experiments = tally.compare();
  let study: RetentionStudy;
  try {
    study = studyRetention(rounds, options.folds);
  } catch (error) {
    // Arms can be compared long before there are rounds enough for every term.
    if (!(error instanceof UnfitRounds) || experiments.length === 0) throw error;
    reporter.warn(`fitted no model and wrote no file: ${error.message}`);
    return reporter.finish({ experiments }, experiments.map(describeArms).join('\n\n'));
  }
  if (out !== undefined) await writeResults(out, study);

  for (const [column, lacking] of Object.entries(study.incomplete)) {
    reporter.warn(
      `left out ${count(lacking, 'round')} with no ${column}; --column ${column}= leaves it unread`,
    );
  }
  const { scoreOnly, nested } = study.models;
  if (study.weights && nested.crossValidatedR2 <= scoreOnly.crossValidatedR2) {
    reporter.warn('the nested model forecasts no better than the score alone, so the weights may be noise');
  }
  reporter.finish(
    { ...study, experiments },
    [describe(study), ...experiments.map(describeArms)].join('\n\n'),
  );
}
