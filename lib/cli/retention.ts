import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { type RetentionStudy, studyRetention } from '../analysis/retention/retention.ts';
import { readRounds } from '../analysis/retention/rounds.ts';
import type { TableOptions } from '../analysis/table/types.ts';
import { writeCsv } from '../analysis/table/write-csv.ts';
import { fixed, formatColumns } from './columns.ts';
import { refuseToOverwrite } from './files.ts';
import { count, printable, Reporter } from './reporter.ts';

export interface RetentionOptions extends TableOptions {
  out?: string;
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

export async function retention(file: string, options: RetentionOptions): Promise<void> {
  const { out } = options;
  const reporter = new Reporter(options);
  await refuseToOverwrite([file], out === undefined ? [] : pathsIn(out));
  const rounds = await reporter.withProgress('Reading', (onProgress) =>
    readRounds(file, { ...reporter.reading(options), onProgress }),
  );
  const study = studyRetention(rounds, options.folds);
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
  reporter.finish(study, describe(study));
}
