import { group, sum } from 'd3-array';
import { InputError, parseInput } from '../../core/input.ts';
import type { LevelEdit } from '../../core/level.ts';
import { resolveSettings, type Settings } from '../../core/settings.ts';
import type { CalibrationBin, ScoreSummary } from '../scores.ts';
import { fitsWeights } from '../statistics/count-tests.ts';
import type { GroupTest } from '../statistics/p-values.ts';
import type { Sample } from '../statistics/sample.ts';
import { type Comparison, compareGroups } from './compare.ts';
import { byName } from './format.ts';
import { applyRules, inclusionRules } from './inclusion.ts';
import { Ledger } from './ledger.ts';
import { accountForLeftOut, type LeftOut } from './left-out.ts';
import { type StudyOptions, type StudyOptionsInput, studyOptionsSchema } from './options.ts';
import { type MeasuredPlayer, measurePlayers } from './players.ts';
import { rateByReplay } from './ratings.ts';
import { compareSegments, type SegmentComparison } from './segments.ts';
import { type ArmSeries, collectSeries } from './series.ts';
import type { StudySource } from './source.ts';

export interface Game {
  /** They name the tutorial levels, which no measure counts, and the model that replay rates with. */
  settings?: Settings | undefined;
  /** For replay: a level that has a rating here keeps it. */
  catalogue?: readonly LevelEdit[] | undefined;
}

export interface Arm extends ArmSeries {
  /** Empty for the one group of a game that has no arms. */
  arm: string;
  players: MeasuredPlayer[];
  /** How many players each of the study's `exclusions` left out. */
  excluded: number[];
  included: number;
  weight: number;
}

export interface Study extends Comparison {
  options: StudyOptions;
  settings: Settings;
  /** Whether the settings are the game's own, and not just the defaults. */
  hasSettings: boolean;
  hasWeights: boolean;
  isRecorded: boolean;
  outcomes: number;
  arms: Arm[];
  exclusions: string[];
  leftOut: LeftOut[];
  sampleRatio: GroupTest | undefined;
  segments: SegmentComparison[];
  levelRatings: Sample;
  scores: ScoreSummary;
  calibration: CalibrationBin[];
  oddities: Record<
    | 'playersWithoutArm'
    | 'playersInSeveralArms'
    | 'outcomesOutside'
    | 'outcomesWithoutSeconds'
    | 'outcomesTooLong',
    number
  >;
}

/** The weights of the settings' experiment, if these are its arms. */
function weightsIn({ experiment }: Settings, arms: readonly string[]): Map<string, number> | undefined {
  const weights = new Map(experiment?.arms?.map(({ name, weight }) => [name, weight]));
  return arms.every((arm) => weights.get(arm)) ? weights : undefined;
}

/** Everything that a report says, as numbers. */
export async function analyseStudy(
  source: StudySource,
  input: StudyOptionsInput = {},
  game: Game = {},
): Promise<Study> {
  const options = parseInput(studyOptionsSchema, input);
  const { settings = resolveSettings({}), catalogue = [] } = game;
  const ledger = await Ledger.read(source);
  if (ledger.players.length === 0) throw new InputError('there are no outcomes to report on');
  const names = ledger.arms.size > 0 ? [...ledger.arms].sort(byName) : [''];
  const weights = source.weights ?? (source.hasNoPlan ? undefined : weightsIn(settings, names));
  const unplanned = names.find((arm) => weights?.size && !weights.has(arm));
  if (unplanned !== undefined) throw new InputError(`weights: there is none for the arm "${unplanned}"`);

  if (!ledger.isRecorded) rateByReplay(ledger, settings, catalogue);
  const measured = measurePlayers(ledger, settings, options);
  const rules = inclusionRules(measured.players, options);
  const byArm = group(measured.players, ({ participant }) => participant.arm ?? '');
  const groups = names.map((arm) => {
    const players = byArm.get(arm) ?? [];
    const excluded = applyRules(players, rules);
    const included = excluded.reduce((left, count) => left - count, players.length);
    return { arm, players, excluded, included, weight: weights?.get(arm) ?? 1 };
  });
  const series = collectSeries(
    ledger,
    measured,
    groups.map(({ players }) => players),
  );
  const arms = groups.map((arm, index) => ({ ...arm, ...(series.arms[index] as ArmSeries) }));
  const exclusions = rules.map(({ reason }) => reason);

  return {
    options,
    settings,
    hasSettings: game.settings !== undefined,
    hasWeights: Boolean(weights?.size),
    isRecorded: ledger.isRecorded,
    outcomes: ledger.rows,
    arms,
    exclusions,
    leftOut: await accountForLeftOut(source.dropped ?? [], { byArm, arms, exclusions }, options.alpha),
    sampleRatio: source.hasNoPlan
      ? undefined
      : fitsWeights(arms.map(({ players, weight }) => ({ count: players.length, weight }))),
    ...compareGroups(arms, options),
    segments: compareSegments(arms, options),
    levelRatings: series.levelRatings,
    scores: ledger.scores.summary(),
    calibration: ledger.scores.calibration(),
    oddities: {
      playersWithoutArm: ledger.arms.size > 0 ? (byArm.get('')?.length ?? 0) : 0,
      playersInSeveralArms: ledger.players.filter(({ inSeveralArms }) => inSeveralArms).length,
      outcomesOutside: sum(measured.players, ({ outside }) => outside),
      outcomesWithoutSeconds: measured.untimed,
      outcomesTooLong: measured.tooLong,
    },
  };
}
