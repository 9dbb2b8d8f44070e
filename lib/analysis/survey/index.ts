import { count } from '../count.ts';
import { html, type Markup, table } from '../report/markup.ts';
import type { Response } from './responses.ts';
import { type ScoreOptions, scoreSurvey } from './score.ts';
import { LEGEND, type SurveyTable, surveySummary, surveyTables, TEST_COLUMNS } from './tables.ts';

export type { Response as SurveyResponse, ScoreOptions };

/** Guests name their own segments and versions, so there may be any number. */
const MAX_TABLES = 20;

/** The tests, then the scores. Side by side they are wider than paper. */
function inParts({ header, rows }: SurveyTable): Markup[] {
  const part = (ofTests: boolean): Markup => {
    const cut = (row: readonly string[]): string[] =>
      row.filter((_, column) => column === 0 || TEST_COLUMNS.includes(header[column] ?? '') === ofTests);
    return table(cut(header), rows.map(cut));
  };
  return header.some((name) => TEST_COLUMNS.includes(name)) ? [part(true), part(false)] : [part(false)];
}

/** The body of the report's section on the questionnaire, or nothing if nobody answered. */
export function surveySection(entries: readonly Response[], options: ScoreOptions = {}): Markup | undefined {
  if (entries.length === 0) return undefined;
  const scores = scoreSurvey(entries, options);
  const tables = surveyTables(scores);
  const largest = new Set(tables.toSorted((a, b) => b.players - a.players).slice(0, MAX_TABLES));
  const shown = tables
    .filter((each) => largest.has(each))
    .map((each) => html`<h3>${each.title}</h3>\n${inParts(each)}\n`);
  const hidden = tables.length - shown.length;
  const reversed = options.reverse && ` Reversed items: ${options.reverse.join(', ')}.`;
  return html`<p>The Core Elements of the Gaming Experience questionnaire: ${surveySummary(scores)}${reversed}</p>
${shown}<p class="note">${LEGEND}${hidden > 0 && ` levelmatch survey prints ${count(hidden, 'smaller table')} more.`}</p>`;
}
