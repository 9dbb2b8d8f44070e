import { isExport, readJournal } from '../analysis/export/index.ts';
import { readResponses } from '../analysis/survey/read.ts';
import type { Response } from '../analysis/survey/responses.ts';
import { type ScoreOptions, scoreSurvey } from '../analysis/survey/score.ts';
import { LEGEND, surveySummary, surveyTables } from '../analysis/survey/tables.ts';
import type { TableOptions } from '../analysis/table/types.ts';
import { formatColumns } from './columns.ts';
import { printable, Reporter } from './reporter.ts';

export interface SurveyOptions extends TableOptions, ScoreOptions {
  game?: string;
  json?: boolean;
}

async function load(path: string, options: SurveyOptions, reporter: Reporter): Promise<Response[]> {
  if (!isExport(path)) {
    if (options.game !== undefined) throw new Error(`--game is for an export, and ${path} is not one`);
    return readResponses(path, reporter.reading(options));
  }
  const responses: Response[] = [];
  for await (const entry of readJournal(path, { game: options.game, kind: 'survey', warn: reporter.warn }))
    responses.push(entry as Response);
  return responses;
}

export async function survey(path: string, options: SurveyOptions): Promise<void> {
  const reporter = new Reporter(options);
  const responses = await load(path, options, reporter);
  if (!responses.some(({ answers }) => answers.some((answer) => answer !== null)))
    throw new Error(`${path}: there are no answers to score`);

  const scores = scoreSurvey(responses, options);
  if (scores.replaced > 0 && responses.every(({ version }) => version === undefined))
    throw new Error(
      `${path}: players have several rows, and no column gives the version; name it with --column version=NAME`,
    );
  const tables = surveyTables(scores).map(
    ({ title, header, rows }) => `${printable(title)}\n${formatColumns([header, ...rows])}`,
  );
  reporter.finish(scores, [...tables, `${surveySummary(scores)}\n${LEGEND}`].join('\n\n'));
}
