import type { CsvRow } from '../table/write-csv.ts';
import type { Comparison } from './compare.ts';
import { PLAYER_MEASURES, RETURNS } from './measures.ts';
import type { Study } from './study.ts';

const PLAYERS_PER_BATCH = 5000;
const FLAGS = [...RETURNS, 'finished'] as const;

interface Table {
  header: readonly string[];
  batches(study: Study): Iterable<CsvRow[]>;
}

function* playerRows({ arms }: Study): Generator<CsvRow[]> {
  for (const { arm, players } of arms) {
    for (let start = 0; start < players.length; start += PLAYERS_PER_BATCH) {
      yield players
        .slice(start, start + PLAYERS_PER_BATCH)
        .filter(({ included }) => included)
        .map((player) => [
          player.participant.id,
          arm,
          ...PLAYER_MEASURES.map((name) => player[name]),
          ...FLAGS.map((name) => (player[name] === undefined ? undefined : Number(player[name]))),
          player.participant.segment,
        ]);
    }
  }
}

function testRows({ measures, rates }: Comparison, { arms }: Study): CsvRow[] {
  if (arms.length < 2) return [];
  return [...measures, ...rates].map(({ name, test }) => [name, test?.statistic, test?.df, test?.p]);
}

function methodRows({ measures, rates }: Comparison): CsvRow[] {
  return [
    ...[...measures, ...rates].flatMap(({ name, test }) =>
      test ? [[name, undefined, undefined, test.method, test.p, test.pApproximate]] : [],
    ),
    ...measures.flatMap(({ name, pairs }) =>
      pairs.map(({ a, b, method, p, pApproximate }) => [name, a.arm, b.arm, method, p, pApproximate]),
    ),
  ];
}

function summaryRows({ measures, rates }: Comparison): CsvRow[] {
  const noQuantiles = Array<undefined>(7).fill(undefined);
  return [
    ...measures.flatMap(({ name, arms }) =>
      arms.map(({ arm, n, mean, meanInterval, median, medianInterval, p10, p25, p75, p90 }) => [
        name,
        arm,
        n,
        mean,
        meanInterval?.low,
        meanInterval?.high,
        median,
        medianInterval?.low,
        medianInterval?.high,
        p10,
        p25,
        p75,
        p90,
      ]),
    ),
    ...rates.flatMap(({ name, arms }) =>
      arms.map(({ arm, trials, share, interval }) => [
        name,
        arm,
        trials,
        share,
        interval?.low,
        interval?.high,
        ...noQuantiles,
      ]),
    ),
  ];
}

const TEST_COLUMNS = ['measure', 'statistic', 'df', 'p'];
const SUMMARY_COLUMNS =
  'measure,arm,n,mean,meanLow,meanHigh,median,medianLow,medianHigh,p10,p25,p75,p90'.split(',');

function bySegment(header: readonly string[], rows: (part: Comparison, study: Study) => CsvRow[]): Table {
  return {
    header: ['segment', ...header],
    batches: (study) => study.segments.map((part) => rows(part, study).map((row) => [part.segment, ...row])),
  };
}

/** The CSV files of a report, by name. All are written, if only as a header, so that none is left from an earlier run. */
export const TABLES: Record<string, Table> = {
  measures: { header: ['player', 'arm', ...PLAYER_MEASURES, ...FLAGS, 'segment'], batches: playerRows },
  omnibus: { header: TEST_COLUMNS, batches: (study) => [testRows(study, study)] },
  pairs: {
    header: ['measure', 'a', 'b', 'u', 'p', 'pAdjusted', 'effect'],
    batches: ({ measures }) =>
      measures.map(({ name, pairs }) =>
        pairs.map(({ a, b, u, p, pAdjusted, effect }) => [
          name,
          a.arm,
          b.arm,
          u,
          p,
          pAdjusted,
          Math.abs(effect),
        ]),
      ),
  },
  effects: {
    header: ['measure', 'a', 'b', 'signedEffect', 'low', 'high', 'significant'],
    batches: ({ measures }) =>
      measures.map(({ name, pairs }) =>
        pairs.map(({ a, b, effect, effectInterval, significant }) => [
          name,
          a.arm,
          b.arm,
          effect,
          effectInterval?.low,
          effectInterval?.high,
          Number(significant),
        ]),
      ),
  },
  summary: { header: SUMMARY_COLUMNS, batches: (study) => [summaryRows(study)] },
  exclusions: {
    header: ['arm', 'reason', 'players'],
    batches: ({ arms, exclusions }) =>
      arms.map(({ arm, excluded }) => exclusions.map((reason, index) => [arm, reason, excluded[index]])),
  },
  'left-out': {
    header: ['arm', 'unit', 'reason', 'count'],
    batches: ({ leftOut }) =>
      leftOut.map(({ unit, reason, byArm }) =>
        Array.from(byArm, ([arm, count]) => [arm, unit, reason, count]),
      ),
  },
  tests: {
    header: ['measure', 'a', 'b', 'method', 'p', 'pApproximate'],
    batches: (study) => [methodRows(study)],
  },
  calibration: {
    header: ['forecast', 'winRate', 'outcomes'],
    batches: ({ calibration }) => [
      calibration.map(({ forecast, wins, count }) => [forecast, wins / count, count]),
    ],
  },
  'segment-omnibus': bySegment(TEST_COLUMNS, testRows),
  'segment-summary': bySegment(SUMMARY_COLUMNS, summaryRows),
};
