// The scores as text, for the terminal and the report alike.
import { count } from '../count.ts';
import { decimals, pValue } from '../report/format.ts';
import type { SegmentScores, SurveyScores, VersionScores } from './score.ts';

export interface SurveyTable {
  title: string;
  players: number;
  header: string[];
  rows: string[][];
}

export const TEST_COLUMNS = ['Difference', 'Pairs', 'Unpaired', 'p (t)', 'p (W)', 'Holm'];

export const LEGEND =
  'Means are of the answers given, from 1 to 7. α is Cronbach’s alpha. Pairs answered about both versions, and the ' +
  'unpaired about one. p (t) is the paired t-test. p (W) is Wilcoxon’s test of them all, by signed ranks for the pairs ' +
  'and rank sums for the unpaired; Holm corrects it for the ten scales.';

const scaleLabel = (scale: string): string =>
  scale === 'cege' ? 'CEGE' : scale.charAt(0).toUpperCase() + scale.slice(1);

function segmentLabel({ segment }: SegmentScores, isOnly: boolean): string {
  return segment || (segment === null || isOnly ? 'All players' : 'No segment');
}

function tableOf(label: string, sides: VersionScores[]): SurveyTable {
  const [{ scales, comparison, players }] = sides as [VersionScores];
  const mark = (side: number): string => (comparison ? ` ${side + 1}` : '');
  const names = sides.map(
    (side, index) =>
      `${comparison ? `${index + 1} is ` : ''}${side.version || 'unnamed version'} (${count(side.players, 'player')})`,
  );
  const header = [
    'Scale',
    ...sides.flatMap((_, side) => ['Sum', 'Mean', 'α'].map((name) => name + mark(side))),
    ...(comparison ? TEST_COLUMNS : []),
    'Missing',
  ];
  const rows = scales.map(({ scale }, index) => {
    const scores = sides.flatMap((side) => side.scales[index] ?? []);
    const test = comparison?.[index];
    const percent = test?.differencePercent;
    return [
      scaleLabel(scale),
      ...scores.flatMap(({ sum, mean, alpha }) => [String(sum), decimals(mean, 4), decimals(alpha)]),
      ...(test
        ? [
            decimals(percent) + (percent === undefined ? '' : '%'),
            String(test.pairs),
            String(test.unpaired),
            ...[test.t?.p, test.p, test.pAdjusted].map(pValue),
          ]
        : []),
      scores.map(({ missing }) => missing).join(' / '),
    ];
  });
  return { title: `${label}: ${names.join(', ')}`, players, header, rows };
}

/** One table for each segment and version, with the baseline beside it. */
export function surveyTables({ segments, baseline }: SurveyScores): SurveyTable[] {
  return segments.flatMap((segment) => {
    const label = segmentLabel(segment, segments.length === 1);
    const base = segment.versions.filter(({ version }) => version === baseline);
    const others = segment.versions.filter(({ version }) => version !== baseline);
    return others.length > 0
      ? others.map((other) => tableOf(label, [other, ...base]))
      : [tableOf(label, base)];
  });
}

export function surveySummary({ responses, missing, replaced }: SurveyScores): string {
  const repeats =
    replaced > 0
      ? ` Left out ${count(replaced, 'earlier response')} by the same player about the same version.`
      : '';
  return `${count(responses, 'response')}, with ${count(missing, 'missing answer')}.${repeats}`;
}
