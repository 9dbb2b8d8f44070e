import { mean } from 'd3-array';
import { equalShares, type Share } from '../statistics/count-tests.ts';
import { holm } from '../statistics/holm.ts';
import { type Interval, meanInterval, medianInterval, shareInterval } from '../statistics/intervals.ts';
import type { GroupTest } from '../statistics/p-values.ts';
import { type KruskalResult, kruskalWallis, type RankSumResult, rankSum } from '../statistics/rank-tests.ts';
import { quantile, type Sample, toSample } from '../statistics/sample.ts';
import { DROP_OUTS, type Measure, PER_WIN, PLAYER_MEASURES, type Rate, RETURNS } from './measures.ts';
import type { StudyOptions } from './options.ts';
import type { MeasuredPlayer } from './players.ts';

/** The players of one arm, the excluded ones too. */
export interface Group {
  arm: string;
  players: readonly MeasuredPlayer[];
  /** The rating of each level that the included ones completed. */
  completedRatings?: Sample;
}

export interface Summary
  extends Record<'p10' | 'p25' | 'median' | 'p75' | 'p90' | 'mean', number | undefined> {
  arm: string;
  n: number;
  medianInterval: Interval | undefined;
  meanInterval: Interval | undefined;
}

export interface Pair extends RankSumResult {
  a: Summary;
  b: Summary;
  pAdjusted: number | undefined;
  /** As in the papers, a pair counts only if the test of all arms is significant too. */
  significant: boolean;
}

export interface MeasureResult {
  name: Measure;
  arms: Summary[];
  test: KruskalResult | undefined;
  pairs: Pair[];
}

export interface ArmShare extends Share {
  arm: string;
  share: number | undefined;
  interval: Interval | undefined;
}

export interface RateResult {
  name: Rate;
  arms: ArmShare[];
  test: GroupTest | undefined;
}

export interface Comparison {
  measures: MeasureResult[];
  rates: RateResult[];
}

export function summarise(arm: string, sample: Sample, hasIntervals: boolean): Summary {
  const [p10, p25, median, p75, p90] = [0.1, 0.25, 0.5, 0.75, 0.9].map((share) => quantile(sample, share));
  const intervals = {
    medianInterval: hasIntervals ? medianInterval(sample) : undefined,
    meanInterval: hasIntervals ? meanInterval(sample) : undefined,
  };
  return { arm, n: sample.length, p10, p25, median, p75, p90, mean: mean(sample), ...intervals };
}

function sampleOf({ players, completedRatings }: Group, name: Measure): Sample {
  if (name === PER_WIN) return completedRatings ?? toSample([]);
  const values = new Float64Array(players.length);
  let count = 0;
  for (const player of players) {
    const value = player[name];
    if (player.included && value !== undefined) values[count++] = value;
  }
  return toSample(values.subarray(0, count));
}

function compareMeasure(
  name: Measure,
  groups: readonly Group[],
  { correction, alpha }: StudyOptions,
  withPairs: boolean,
): MeasureResult {
  // One player's wins are not independent, so intervals over them would be too narrow.
  const hasIntervals = name !== PER_WIN;
  const arms = groups.map((group) => {
    const sample = sampleOf(group, name);
    return { sample, summary: summarise(group.arm, sample, hasIntervals) };
  });
  const test = kruskalWallis(arms.map(({ sample }) => sample));
  const tested = (withPairs ? arms : []).flatMap((a, index) =>
    arms.slice(index + 1).flatMap((b) => {
      const result = rankSum(a.sample, b.sample);
      return result ? [{ a: a.summary, b: b.summary, ...result }] : [];
    }),
  );
  const ps = tested.map(({ p }) => p);
  const adjusted = correction === 'holm' ? holm(ps) : ps;
  const pairs = tested.map((pair, index) => {
    const pAdjusted = adjusted[index];
    const effectInterval = hasIntervals ? pair.effectInterval : undefined;
    return {
      ...pair,
      effectInterval,
      pAdjusted,
      significant: Math.max(test?.p ?? 1, pAdjusted ?? 1) < alpha,
    };
  });
  return { name, arms: arms.map(({ summary }) => summary), test, pairs };
}

function compareRate(name: Rate, groups: readonly Group[], of: 'included' | 'everyone'): RateResult {
  const arms = groups.map(({ arm, players }) => {
    let [successes, trials] = [0, 0];
    for (const player of players) {
      if (player[name] === undefined || (of === 'included' && !player.included)) continue;
      trials++;
      if (player[name]) successes++;
    }
    const share = trials > 0 ? successes / trials : undefined;
    return { arm, successes, trials, share, interval: shareInterval(successes, trials) };
  });
  return { name, arms, test: equalShares(arms) };
}

/** Describes each group, and tests them against each other. What nobody has a value for is left out. */
export function compareGroups(
  groups: readonly Group[],
  options: StudyOptions,
  { withPairs = true } = {},
): Comparison {
  const measures = ([...PLAYER_MEASURES, PER_WIN] as const).map((name) =>
    compareMeasure(name, groups, options, withPairs),
  );
  const returns = RETURNS.map((name) => compareRate(name, groups, 'included'));
  const dropOuts = DROP_OUTS.map((name) => compareRate(name, groups, 'everyone'));
  return {
    measures: measures.filter(({ arms }) => arms.some(({ n }) => n > 0)),
    rates: [
      ...returns.filter(({ arms }) => arms.some(({ trials }) => trials > 0)),
      ...dropOuts.filter(({ arms }) => arms.some(({ successes, trials }) => successes < trials)),
    ],
  };
}
