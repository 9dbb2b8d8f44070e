import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import { readFeatures } from '../analysis/fit/features.ts';
import { type FirstRatings, firstRatings } from '../analysis/fit/first-ratings.ts';
import { fitTerms, modelToFit, type TermFit } from '../analysis/fit/terms.ts';
import { type LogChoices, type LogOptions, type LogRow, readLog } from '../analysis/log.ts';
import { writeCsv } from '../analysis/table/write-csv.ts';
import type { LevelEdit } from '../core/level.ts';
import { resolveSettings, type Settings } from '../core/settings.ts';
import { fixed, formatColumns } from './columns.ts';
import { loadCatalogue, refuseToOverwrite } from './files.ts';
import { count, Reporter } from './reporter.ts';
import { loadSettings, type SettingsOptions } from './settings.ts';

export interface FitOptions extends LogChoices, SettingsOptions {
  out?: string;
  levels?: string;
  features?: string[];
  holdout: number;
  json?: boolean;
}

/** The log is played several times, from memory. */
const MAX_OUTCOMES = 3_000_000;

/** The wins and losses, and the levels that were only skipped or done and so need a first rating too. */
async function loadLog(
  file: string,
  catalogue: readonly LevelEdit[],
  options: LogOptions,
): Promise<{ rows: LogRow[]; unrated: LevelEdit[] }> {
  const withGold = new Set(catalogue.flatMap(({ id, gold }) => (gold ? id : [])));
  const rows: LogRow[] = [];
  const unrated = new Map<string, LevelEdit>();
  for await (const batch of readLog(file, { ...options, missingIds: 'empty' })) {
    for (const row of batch) {
      const { result, level, answer } = row.outcome;
      const isJudged = answer !== undefined && withGold.has(level) && !row.recorded?.ignored;
      if (row.excluded) options.onPassedOver?.('of excluded players');
      else if (result === 'win' || result === 'loss' || isJudged) rows.push(row);
      else if (!unrated.get(level)?.skills) unrated.set(level, { id: level, skills: row.skills });
    }
    if (rows.length > MAX_OUTCOMES) {
      throw new Error(
        `${file}: fit takes up to ${count(MAX_OUTCOMES, 'outcome')}; give it a part of the log`,
      );
    }
  }
  return { rows, unrated: [...unrated.values()] };
}

/** Leaves out what the preset says anyway. */
function briefSettings(settings: Settings): object {
  const preset = new Map(Object.entries(resolveSettings({ preset: settings.preset })));
  const own = Object.entries(settings).filter(([name, value]) => !isDeepStrictEqual(value, preset.get(name)));
  return { preset: settings.preset, ...Object.fromEntries(own) };
}

function describeFit({ fittedOn, checkedOn, before, after, improved }: TermFit): string {
  const table = formatColumns([
    ['log loss', 'before', 'fitted'],
    ['in a new game', fixed(before.fresh.logLoss, 4), fixed(after.fresh.logLoss, 4)],
    ['in the running game', fixed(before.running.logLoss, 4), fixed(after.running.logLoss, 4)],
  ]);
  const verdict = improved
    ? ''
    : '\n\nThe fitted terms did no better, so the settings keep the ones they had.';
  return `Fitted to ${count(fittedOn, 'outcome')}, and checked on the ${count(checkedOn, 'later one')}.\n\n${table}${verdict}`;
}

function describeRatings(
  { error, errorOfMean }: FirstRatings,
  estimated: number,
  features: string[],
): string {
  const basis = ['skills', ...features].join(', ').replace(/\p{Cc}/gu, ' ');
  return (
    `Estimated ${count(estimated, 'unplayed level')} from ${basis}. On played levels, such estimates miss by about ` +
    `${fixed(error, 0)} points, and the plain mean by ${fixed(errorOfMean, 0)}.`
  );
}

export async function fit(logFile: string, options: FitOptions): Promise<void> {
  const { out, levels } = options;
  const reporter = new Reporter(options);
  const reading = reporter.reading(options);
  const given = await loadSettings(options);
  modelToFit(given);
  if (options.features && levels === undefined)
    throw new Error('--features needs a catalogue, from --levels');
  const files =
    out === undefined ? undefined : { settings: join(out, 'settings.json'), levels: join(out, 'levels.csv') };
  await refuseToOverwrite([logFile, levels, options.settings], Object.values(files ?? {}));

  const catalogue = (await loadCatalogue(levels, reading)) ?? [];
  const features = levels === undefined ? new Map() : await readFeatures(levels, options.features, reading);
  const { rows, unrated } = await reporter.withProgress('Reading', (onProgress) =>
    loadLog(logFile, catalogue, { ...reading, onProgress }),
  );

  const fitted = fitTerms(given, catalogue, rows, options.holdout);
  const { game, settings: resolved, ...check } = fitted;
  for (const edit of unrated) if (!game.levels.get(edit.id)?.skills.length) game.editLevel(edit);
  const ratings = firstRatings(game, features);
  const settings = briefSettings(resolved);
  if (ratings.levels.some(({ source }) => source === 'unrated')) {
    reporter.warn('too few levels have been played to estimate the others');
  }

  if (out !== undefined && files) {
    await mkdir(out, { recursive: true });
    await writeFile(files.settings, `${JSON.stringify(settings, undefined, 2)}\n`);
    const lines = ratings.levels.map(({ id, rating, deviation, skills, source }) => [
      id,
      rating && Number(rating.toFixed(1)),
      deviation && Number(deviation.toFixed(1)),
      skills.join(';'),
      source,
    ]);
    await writeCsv(files.levels, ['id', 'rating', 'deviation', 'skills', 'source'], [lines]);
  }

  const estimated = ratings.levels.filter(({ source }) => source === 'estimated').length;
  const { error, errorOfMean } = ratings;
  const names = [...features.keys()];
  reporter.finish(
    { ...check, settings, firstRatings: { estimated, features: names, error, errorOfMean }, files },
    [
      describeFit(fitted),
      ...(estimated > 0 ? [describeRatings(ratings, estimated, names)] : []),
      files ? `Wrote ${files.settings} and ${files.levels}.` : JSON.stringify(settings, undefined, 2),
    ].join('\n\n'),
  );
}
