import { greatest, group, rollup, sum } from 'd3-array';
import { CEGE_ITEMS, CEGE_SCALES, HIGHEST_ANSWER, LOWEST_ANSWER } from '../../core/waves/questionnaire.ts';
import { foldLabel } from '../fold-label.ts';
import { byName } from '../report/format.ts';
import { cronbachAlpha } from './alpha.ts';
import { compareVersions, type ScaleTest } from './compare.ts';
import { type Answers, gatherRespondents, given, type Respondent, type Response } from './responses.ts';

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

export interface ScaleComparison extends ScaleTest {
  /** Of the means, as a percentage of the baseline's. */
  differencePercent: number | undefined;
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

function scoreSegment(segment: string | null, respondents: Respondent[], baseline: string): SegmentScores {
  const byVersion = rollup(
    respondents.flatMap((respondent) =>
      Array.from(respondent.versions, ([version, answers]) => ({ version, respondent, answers })),
    ),
    (rows) => new Map(rows.map(({ respondent, answers }) => [respondent, answers])),
    ({ version }) => version,
  );
  const base = byVersion.get(baseline);
  const baseScores = scoreScales([...(base?.values() ?? [])]);
  const versions = Array.from(byVersion, ([version, sheets]): VersionScores => {
    if (version === baseline) return { version, players: sheets.size, scales: baseScores };
    const scales = scoreScales([...sheets.values()]);
    const comparison =
      base &&
      compareVersions(sheets, base).map((test, index) => {
        const [ours, theirs] = [scales[index]?.mean, baseScores[index]?.mean];
        return { ...test, differencePercent: ours && theirs && (100 * (ours - theirs)) / theirs };
      });
    return { version, players: sheets.size, scales, comparison };
  });
  return {
    segment,
    players: respondents.length,
    versions: versions.sort((a, b) => byName(a.version, b.version)),
  };
}

function chooseBaseline(respondents: Respondent[], asked: string | undefined): string {
  const players = rollup(
    respondents.flatMap(({ versions }) => [...versions.keys()]),
    ({ length }) => length,
    (name) => name,
  );
  const names = [...players.keys()].sort(byName);
  if (asked !== undefined) {
    if (!players.has(foldLabel(asked))) throw new Error(`--baseline must be one of: ${names.join(', ')}`);
    return foldLabel(asked);
  }
  // A guest can make up a version, and must not move every comparison onto it.
  const shared = names.filter((name) => (players.get(name) ?? 0) > 1);
  const candidates = shared.length > 1 ? shared : names;
  const usual = candidates.filter((name) => BASELINE_NAME.test(name));
  return greatest(usual, (name) => players.get(name)) ?? candidates.at(-1) ?? '';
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
  if (reverse?.some((item) => item < 1 || item > CEGE_ITEMS))
    throw new Error(`--reverse: items run from 1 to ${CEGE_ITEMS}`);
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
