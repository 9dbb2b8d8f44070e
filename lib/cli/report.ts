import { existsSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { isExport, journalEntries, openExport } from '../analysis/export/index.ts';
import { readScience, SCIENCE_COLUMNS } from '../analysis/export/science.ts';
import { readStudy, STUDY_COLUMNS } from '../analysis/export/study.ts';
import type { LogChoices } from '../analysis/log.ts';
import { readStudyFiles } from '../analysis/report/files.ts';
import type { StudyOptionsInput } from '../analysis/report/options.ts';
import { analyseStudy, type Study } from '../analysis/report/study.ts';
import { type PageOptions, tablePaths, writeReport } from '../analysis/report/write.ts';
import { type ScoreOptions, type SurveyResponse, surveySection } from '../analysis/survey/index.ts';
import { TimeReader } from '../analysis/table/times.ts';
import { loadCatalogue, refuseToOverwrite } from './files.ts';
import { printable, Reporter } from './reporter.ts';
import { loadSettings, type SettingsOptions } from './settings.ts';

export interface ReportOptions
  extends LogChoices,
    SettingsOptions,
    ScoreOptions,
    Omit<StudyOptionsInput, 'joinedAfter'> {
  out: string;
  title?: string;
  game?: string;
  experiment?: string | false;
  enrolments?: string;
  weights?: ReadonlyMap<string, number>;
  levels?: string;
  joinedAfter?: string;
  json?: boolean;
}

/** A study, and what its page takes from the source. */
interface Analysed extends PageOptions {
  study: Study;
}

const LOG_OPTIONS = [
  'enrolments',
  'levels',
  'preset',
  'settings',
  'column',
  'decimal',
  'where',
  'result',
  'order',
  'times',
  'start',
  'encoding',
] as const;
const EXPORT_OPTIONS = ['game', 'experiment', 'baseline', 'reverse'] as const;

function refuseOptions(options: ReportOptions, names: readonly (keyof ReportOptions)[], kind: string): void {
  const given = names.find((name) => options[name] !== undefined);
  if (given) throw new Error(`--${given} is only for a report from ${kind}`);
}

async function analyseLog(
  logFile: string,
  options: ReportOptions,
  rules: StudyOptionsInput,
  reporter: Reporter,
): Promise<Analysed> {
  refuseOptions(options, EXPORT_OPTIONS, 'the folder of an export');
  const { out, enrolments, weights } = options;
  const folder = dirname(logFile);
  if (!enrolments && basename(logFile) === 'outcomes.csv' && existsSync(join(folder, 'enrolments.csv')))
    reporter.warn(
      `this log alone leaves out those who enrolled and never played; for an export, give its folder, ${folder}`,
    );
  const reading = reporter.reading(options);
  let unreadableLevels = 0;
  await refuseToOverwrite([logFile, enrolments, options.levels, options.settings], tablePaths(out));
  const game = {
    settings: (options.preset ?? options.settings) === undefined ? undefined : await loadSettings(options),
    catalogue: await loadCatalogue(options.levels, {
      ...reading,
      onBadRow(row) {
        unreadableLevels++;
        reading.onBadRow(row);
      },
    }),
  };
  const study = await reporter.withProgress('Reading', (onProgress) => {
    const source = readStudyFiles({ log: logFile, enrolments, unreadableLevels }, { ...reading, onProgress });
    return analyseStudy({ ...source, weights }, rules, game);
  });
  return { study, title: `Report on ${basename(logFile)}` };
}

async function analyseExport(
  path: string,
  options: ReportOptions,
  rules: StudyOptionsInput,
  { warn }: Reporter,
): Promise<Analysed> {
  refuseOptions(options, LOG_OPTIONS, 'a log');
  const { database, games, isTables } = await openExport(path, {
    game: options.game,
    outcomeColumns: [...STUDY_COLUMNS, ...SCIENCE_COLUMNS],
    warn,
  });
  try {
    const { source, experiment, others, settings } = await readStudy(database, {
      experiment: options.experiment,
      needsFirstSeen: rules.joinedAfter !== undefined,
      mayLackRatings: isTables,
    });
    if (options.experiment === undefined && others.length > 0)
      warn(`reporting on the experiment ${experiment}; for ${others.join(' or ')}, give --experiment`);
    if (options.weights) Object.assign(source, { weights: options.weights, hasNoPlan: false });
    if (source.hasNoPlan)
      warn(
        "the arms' weights changed or are not in the export, so the sample ratio is checked only with --weights",
      );
    const answers: SurveyResponse[] = [];
    for await (const entry of journalEntries(database, 'survey')) answers.push(entry as SurveyResponse);
    const body = surveySection(answers, options);
    if (!body && (options.baseline ?? options.reverse) !== undefined)
      warn('nobody answered the questionnaire, so --baseline and --reverse change nothing');
    const science = await readScience(database, experiment);
    const study = await analyseStudy(source, rules, { settings });
    return {
      study,
      science,
      sections: body ? [{ title: 'Questionnaire', body }] : [],
      title: `Report on ${games[0]}${experiment ? `: ${experiment}` : ''}`,
    };
  } finally {
    database.close();
  }
}

export async function report(path: string, options: ReportOptions): Promise<void> {
  const reporter = new Reporter(options);
  const rules = {
    ...options,
    joinedAfter: new TimeReader(options.dates).read('--joined-after', options.joinedAfter),
  };
  const { study, title, ...page } = await (isExport(path) ? analyseExport : analyseLog)(
    path,
    options,
    rules,
    reporter,
  );
  const written = await writeReport(study, options.out, { ...page, title: options.title ?? title });

  for (const warning of written.warnings) reporter.warn(warning);
  const arms = study.arms.map(({ arm, players, included }) => ({ arm, players: players.length, included }));
  const lines = [
    written.headline,
    ...written.details.map((detail) => `- ${detail}`),
    `The report is ${written.files.page}.`,
  ];
  reporter.finish(
    { outcomes: study.outcomes, arms, sampleRatio: study.sampleRatio, scores: study.scores, ...written },
    lines.map(printable).join('\n'),
  );
}
