// How much science a game has done, how sure it is, and what it cost.
import { group, sum } from 'd3-array';
import type { TaskState } from '../../../core/science/task.ts';
import { type KruskalResult, kruskalWallis } from '../../statistics/rank-tests.ts';
import { toSample } from '../../statistics/sample.ts';
import { type Summary, summarise } from '../compare.ts';
import { byName } from '../format.ts';
import type { Study } from '../study.ts';

/** `unstarted` is an open task with no answer yet, and `withdrawn` an open one that is no longer served.
 * `other` is a level that was answered, and has neither gold nor consensus. */
export type LevelKind = TaskState | 'unstarted' | 'withdrawn' | 'gold' | 'other';

/** The bins that confidence is counted in, from 0 to 1. */
export const CONFIDENCE_BINS = 20;

/** Levels that are alike, counted together so that a million tasks take few rows. */
export interface LevelGroup {
  pool: string;
  kind: LevelKind;
  /** Of their confidence. */
  bin: number;
  /** What each has had, whether they counted or not. */
  answersEach: number;
  levels: number;
  /** These four are totals. */
  confidence: number;
  uncounted: number;
  judged: number;
  right: number;
}

export interface ScienceSource {
  groups: readonly LevelGroup[];
  /** Everyone who has answered. */
  volunteers: number;
  /** How many answers each player gave during the experiment, if there is one. */
  answersOf: ReadonlyMap<string, number>;
}

export interface PoolResults extends Record<LevelKind, number> {
  pool: string;
  /** Neither gold nor withdrawn. */
  tasks: number;
  /** Agreed or decided. */
  finished: number;
  /** Of agreed tasks. An expert's decision has no confidence to speak of. */
  meanConfidence: number | undefined;
  /** How many tasks are in each bin of confidence. */
  bins: Record<'agreed' | 'disputed', number[]>;
  answers: number;
  uncounted: number;
  goldAnswers: number;
  /** Counted answers that gold judged, and the share that was right. */
  judged: number;
  goldAccuracy: number | undefined;
  perAgreed: Summary;
  perDisputed: Summary;
  /** All the pool's answers, over its finished tasks. */
  perFinished: number | undefined;
}

export interface Science {
  pools: PoolResults[];
  volunteers: number;
  /** Answers per included player. Empty without an experiment. */
  arms: (Summary & { answers: number })[];
  test: KruskalResult | undefined;
}

const ratio = (part: number, whole: number): number | undefined => (whole > 0 ? part / whole : undefined);
const answersIn = (groups: readonly LevelGroup[]): number =>
  sum(groups, ({ levels, answersEach }) => levels * answersEach);

function summarisePool(pool: string, groups: readonly LevelGroup[]): PoolResults {
  const of = (kind: LevelKind): LevelGroup[] => groups.filter((each) => each.kind === kind);
  const levelsIn = (some: readonly LevelGroup[]): number => sum(some, ({ levels }) => levels);
  const count = (kind: LevelKind): number => levelsIn(of(kind));
  const binsOf = (kind: LevelKind): number[] => {
    const byBin = group(of(kind), ({ bin }) => bin);
    return Array.from({ length: CONFIDENCE_BINS }, (_, bin) => levelsIn(byBin.get(bin) ?? []));
  };
  const costOf = (kind: LevelKind): Summary => {
    const costs = of(kind).flatMap(({ levels, answersEach }) => Array<number>(levels).fill(answersEach));
    return summarise(pool, toSample(costs), false);
  };
  const [agreed, decided, disputed] = [count('agreed'), count('decided'), count('disputed')];
  const [open, unstarted] = [count('open'), count('unstarted')];
  const [judged, right] = [sum(groups, (each) => each.judged), sum(groups, (each) => each.right)];
  return {
    pool,
    tasks: agreed + decided + disputed + open + unstarted,
    finished: agreed + decided,
    agreed,
    decided,
    disputed,
    open,
    unstarted,
    withdrawn: count('withdrawn'),
    gold: count('gold'),
    other: count('other'),
    meanConfidence: ratio(
      sum(of('agreed'), ({ confidence }) => confidence),
      agreed,
    ),
    bins: { agreed: binsOf('agreed'), disputed: binsOf('disputed') },
    answers: answersIn(groups),
    uncounted: sum(groups, ({ uncounted }) => uncounted),
    goldAnswers: answersIn(of('gold')),
    judged,
    goldAccuracy: ratio(right, judged),
    perAgreed: costOf('agreed'),
    perDisputed: costOf('disputed'),
    perFinished: ratio(answersIn(groups), agreed + decided),
  };
}

export function summariseScience({ groups, volunteers, answersOf }: ScienceSource, study: Study): Science {
  const pools = Array.from(
    group(groups, ({ pool }) => pool),
    ([pool, own]) => summarisePool(pool, own),
  );
  const arms = study.arms
    .filter(({ arm }) => arm !== '')
    .map(({ arm, players }) => {
      const included = players.filter((player) => player.included);
      return { arm, sample: toSample(included.map(({ participant }) => answersOf.get(participant.id) ?? 0)) };
    });
  return {
    pools: pools.sort((a, b) => byName(a.pool, b.pool)),
    volunteers,
    arms: arms.map(({ arm, sample }) => ({ ...summarise(arm, sample, true), answers: sum(sample) })),
    test: kruskalWallis(arms.map(({ sample }) => sample)),
  };
}
