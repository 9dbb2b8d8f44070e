import type { CsvRow } from '../../table/write-csv.ts';
import type { Science } from './results.ts';

interface Table {
  header: readonly string[];
  rows(science: Science): CsvRow[];
}

const POOL_FIELDS = [
  'pool',
  'tasks',
  'agreed',
  'decided',
  'disputed',
  'open',
  'unstarted',
  'withdrawn',
  'gold',
  'meanConfidence',
  'goldAccuracy',
  'answers',
  'goldAnswers',
  'uncounted',
  'perFinished',
] as const;

/** The CSV files that a report has when there are answers. */
export const SCIENCE_TABLES: Record<string, Table> = {
  'science-pools': {
    header: [...POOL_FIELDS, 'medianPerAgreed', 'meanPerAgreed', 'meanPerDisputed'],
    rows: ({ pools }) =>
      pools.map((pool) => [
        ...POOL_FIELDS.map((field) => pool[field]),
        pool.perAgreed.median,
        pool.perAgreed.mean,
        pool.perDisputed.mean,
      ]),
  },
  'science-arms': {
    header: ['arm', 'players', 'answers', 'median', 'mean', 'meanLow', 'meanHigh'],
    rows: ({ arms }) =>
      arms.map(({ arm, n, answers, median, mean, meanInterval }) => [
        arm,
        n,
        answers,
        median,
        mean,
        meanInterval?.low,
        meanInterval?.high,
      ]),
  },
};
