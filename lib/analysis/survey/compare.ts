import { mean } from 'd3-array';
import { CEGE_SCALES } from '../../core/waves/questionnaire.ts';
import type { TestResult } from '../statistics/distributions.ts';
import { holm } from '../statistics/holm.ts';
import type { PValue } from '../statistics/p-values.ts';
import { pairedT, partlyPairedRanks } from '../statistics/paired-tests.ts';
import { toSample } from '../statistics/sample.ts';
import { type Answers, given, type Respondent } from './responses.ts';

/** The answers about one version. */
type Sheets = ReadonlyMap<Respondent, Answers>;

export interface ScaleTest extends Partial<PValue> {
  scale: string;
  /** Players who answered about both versions. */
  pairs: number;
  /** Players who answered about one, and are compared with those who answered only about the other. */
  unpaired: number;
  /** Of the pairs. Absent when they are the minority, since it would then speak for few. */
  t: TestResult | undefined;
  pAdjusted?: number | undefined;
}

/** Over the items answered both times, so that skipping an item is not taken for a change of mind. */
function meanChange(answers: Answers, baseline: Answers, items: readonly number[]): number | undefined {
  return mean(items, (item) => (answers[item - 1] ?? Number.NaN) - (baseline[item - 1] ?? Number.NaN));
}

function testScale(scale: string, items: readonly number[], sheets: Sheets, base: Sheets): ScaleTest {
  const changes = new Map<Respondent, number>();
  for (const [respondent, answers] of sheets) {
    const change = meanChange(answers, base.get(respondent) ?? [], items);
    if (change !== undefined) changes.set(respondent, change);
  }
  const pairs = changes.size;
  // One player is no sample, and a guest can make up any number of versions.
  if (sheets.size < 2) return { scale, pairs, unpaired: 0, t: undefined };

  const ownMeans = new Map<Respondent, number>();
  for (const [respondent, answers] of sheets) {
    const value = mean(given(answers, items));
    if (value !== undefined && !changes.has(respondent)) ownMeans.set(respondent, value);
  }
  const baseMeans = [...base].flatMap(([respondent, answers]) =>
    changes.has(respondent) || ownMeans.has(respondent) ? [] : (mean(given(answers, items)) ?? []),
  );
  const unpaired = ownMeans.size > 0 && baseMeans.length > 0 ? ownMeans.size + baseMeans.length : 0;
  const differences = [...changes.values()];
  return {
    scale,
    pairs,
    unpaired,
    t: pairs >= unpaired ? pairedT(differences) : undefined,
    ...partlyPairedRanks(differences, toSample([...ownMeans.values()]), toSample(baseMeans)),
  };
}

/** Tests a version against the baseline on each scale. */
export function compareVersions(sheets: Sheets, base: Sheets): ScaleTest[] {
  const tests = Object.entries(CEGE_SCALES).map(([scale, items]) => testScale(scale, items, sheets, base));
  const adjusted = holm(tests.map(({ p }) => p));
  return tests.map((test, index) => ({ ...test, pAdjusted: adjusted[index] }));
}
