import { group, mean, sum } from 'd3-array';
import { CEGE_SCALES, HIGHEST_ANSWER, LOWEST_ANSWER } from '../../core/waves/questionnaire.ts';
import type { TestResult } from '../statistics/distributions.ts';
import { holm } from '../statistics/holm.ts';
import { pairedT, signedRank } from '../statistics/paired-tests.ts';
import { rankSum } from '../statistics/rank-tests.ts';
import { type Sample, toSample } from '../statistics/sample.ts';
import { cronbachAlpha } from './alpha.ts';
import { type Answers, foldLabel, gatherRespondents, type Respondent, type Response } from './responses.ts';

export interface ScoreOptions {
  /** The version that the others are compared with. */
  baseline?: string | undefined;
  /** Items, from 1, whose answers are turned round. */
  reverse?: readonly number[] | undefined;
}

export interface ScaleScore {
  scale: string;
  sum: number;
  /** Of the answers that were given. */
  mean: number | undefined;
  answered: number;
  missing: number;
  /** Of the players who answered the whole scale. */
  alpha: number | undefined;
}

export interface ScaleComparison {
  scale: string;
  /** Of the means, as a percentage of the baseline's. */
  differencePercent: number | undefined;
  pairs: number;
  t: TestResult | undefined;
  /** Wilcoxon's signed-rank test or, where nobody answered about both versions, his rank-sum test. */
  p: number | undefined;
  pAdjusted: number | undefined;
}

export interface VersionScores {
  version: string;
  players: number;
  scales: ScaleScore[];
  /** With the baseline. Absent for the baseline itself, and in a segment that lacks it. */
  comparison?: ScaleComparison[] | undefined;
}

export interface SegmentScores {
  /** Null for all players together, and empty for those who have no segment. */
  segment: string | null;
  players: number;
  versions: VersionScores[];
}

export interface SurveyScores {
  responses: number;
  /** Responses that a later one, by the same player about the same version, replaced. */
  replaced: number;
  missing: number;
  baseline: string;
  segments: SegmentScores[];
}

const SCALES = Object.entries(CEGE_SCALES);
/** What studies call the version that does not adapt. */
const BASELINE_NAME = /^(fixed|static|control|baseline|non[ _-]?adaptive)$/;
const byName = new Intl.Collator('en', { numeric: true }).compare;

function given(answers: Answers, items: readonly number[]): number[] {
  return items.map((item) => answers[item - 1]).filter((answer) => typeof answer === 'number');
}

function scoreScales(sheets: readonly Answers[]): ScaleScore[] {
  return SCALES.map(([scale, items]) => {
    const rows = sheets.map((answers) => given(answers, items));
    const total = sum(rows, (row) => sum(row));
    const answered = sum(rows, (row) => row.length);
    return {
      scale,
      sum: total,
      mean: answered > 0 ? total / answered : undefined,
      answered,
      missing: rows.length * items.length - answered,
      alpha: cronbachAlpha(rows.filter((row) => row.length === items.length)),
    };
  });
}

/** Over the items answered both times, so that skipping an item is not taken for a change of mind. */
function meanChange(answers: Answers, baseline: Answers, items: readonly number[]): number | undefined {
  return mean(items, (item) => (answers[item - 1] ?? Number.NaN) - (baseline[item - 1] ?? Number.NaN));
}

function playerMeans(sheets: readonly Answers[], items: readonly number[]): Sample {
  return toSample(sheets.flatMap((answers) => mean(given(answers, items)) ?? []));
}

/** The answers about one version, each with the same player's about the baseline. */
type Sheets = { answers: Answers; paired: Answers | undefined }[];

function compare(
  sheets: Sheets,
  scores: ScaleScore[],
  baseScores: ScaleScore[],
  baseMeans: Sample[],
): ScaleComparison[] {
  const isPaired = sheets.some(({ paired }) => paired);
  const own = sheets.map(({ answers }) => answers);
  const rows = SCALES.map(([scale, items], index) => {
    const changes = sheets.flatMap(
      ({ answers, paired }) => (paired && meanChange(answers, paired, items)) ?? [],
    );
    const [ours, theirs] = [scores[index]?.mean, baseScores[index]?.mean];
    const test = isPaired
      ? signedRank(changes)
      : rankSum(playerMeans(own, items), baseMeans[index] as Sample);
    return {
      scale,
      differencePercent: ours && theirs && (100 * (ours - theirs)) / theirs,
      pairs: changes.length,
      t: pairedT(changes),
      p: test?.p,
    };
  });
  const adjusted = holm(rows.map(({ p }) => p));
  return rows.map((row, index) => ({ ...row, pAdjusted: adjusted[index] }));
}

function scoreSegment(segment: string | null, respondents: Respondent[], baseline: string): SegmentScores {
  const all = respondents.flatMap(({ versions }) =>
    Array.from(versions, ([version, answers]) => ({ version, answers, paired: versions.get(baseline) })),
  );
  const byVersion = group(all, ({ version }) => version);
  const base = byVersion.get(baseline)?.map(({ answers }) => answers) ?? [];
  const baseScores = scoreScales(base);
  const baseMeans = SCALES.map(([, items]) => playerMeans(base, items));
  const versions = Array.from(byVersion, ([version, sheets]): VersionScores => {
    if (version === baseline) return { version, players: sheets.length, scales: baseScores };
    const scales = scoreScales(sheets.map(({ answers }) => answers));
    const comparison = base.length > 0 ? compare(sheets, scales, baseScores, baseMeans) : undefined;
    return { version, players: sheets.length, scales, comparison };
  });
  return {
    segment,
    players: respondents.length,
    versions: versions.sort((a, b) => byName(a.version, b.version)),
  };
}

function chooseBaseline(respondents: Respondent[], asked: string | undefined): string {
  const names = [...new Set(respondents.flatMap(({ versions }) => [...versions.keys()]))].sort(byName);
  if (asked === undefined) return names.find((name) => BASELINE_NAME.test(name)) ?? names.at(-1) ?? '';
  if (!names.includes(foldLabel(asked))) throw new Error(`--baseline must be one of: ${names.join(', ')}`);
  return foldLabel(asked);
}

function reverseItems(response: Response, items: readonly number[]): Response {
  const answers = response.answers.map((answer, index) =>
    answer !== null && items.includes(index + 1) ? LOWEST_ANSWER + HIGHEST_ANSWER - answer : answer,
  );
  return { ...response, answers };
}

/** Scores CEGE's ten scales by segment and version, as Araujo and Feijó (2013) did, and tests the differences. */
export function scoreSurvey(responses: readonly Response[], options: ScoreOptions = {}): SurveyScores {
  const { reverse } = options;
  const respondents = gatherRespondents(
    reverse ? responses.map((each) => reverseItems(each, reverse)) : responses,
  );
  const baseline = chooseBaseline(respondents, options.baseline);
  const sheets = respondents.flatMap(({ versions }) => [...versions.values()]);
  const segments = [...group(respondents, ({ segment }) => segment)]
    .sort(([a], [b]) => byName(a, b))
    .map(([segment, members]) => scoreSegment(segment, members, baseline));
  if (segments.length > 1) segments.push(scoreSegment(null, respondents, baseline));
  return {
    responses: sheets.length,
    replaced: responses.length - sheets.length,
    missing: sum(sheets, (answers) => sum(answers, (answer) => Number(answer === null))),
    baseline,
    segments,
  };
}
