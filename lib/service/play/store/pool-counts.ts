// What one level adds to its pool's counts, and how counts add up. `census.ts` stores them.

import { countedResults, isRetired, type Level } from '../../../core/level.ts';
import { TASK_STATES } from '../../../core/science/task.ts';

export const COUNTS = [
  'levels',
  'active',
  'retired',
  'withdrawn',
  'results',
  'gold',
  ...TASK_STATES,

  /** The results of the tasks that consensus has closed, and of those still open. */
  'closedResults',
  'openResults',
  /** The sum of `retireAfter`, and how much of that has come in. */
  'wanted',
  'gathered',
] as const;

export type Counts = Record<(typeof COUNTS)[number], number> & { pace?: Pace | undefined };

/** How fast results come in. Both times are in minutes since 1970. */
export interface Pace {
  /** When the first came. */
  since: number;
  /**
   * A count in which each result fades with age, kept as the time at which it will have faded to one. In that form
   * it needs no updating as time passes.
   */
  fadesAt: number;
}

const MINUTE_MS = 60_000;
const MINUTES_PER_DAY = 1440;
/** A result counts for 1/e after this long, so a day in the news is soon forgotten. */
const FADE_MINUTES = MINUTES_PER_DAY;

function addPaces(a: Pace | undefined, b: Pace | undefined): Pace | undefined {
  if (!a || !b) return a ?? b;
  const gap = Math.abs(a.fadesAt - b.fadesAt);
  return {
    since: Math.min(a.since, b.since),
    fadesAt: Math.max(a.fadesAt, b.fadesAt) + FADE_MINUTES * Math.log1p(Math.exp(-gap / FADE_MINUTES)),
  };
}

/** The pace once `results` more have come in at `time`. */
export function withResults(pace: Pace | undefined, results: number, time: number): Pace | undefined {
  if (results <= 0) return pace;
  const now = Math.floor(time / MINUTE_MS);
  return addPaces(pace, { since: now, fadesAt: now + FADE_MINUTES * Math.log(results) });
}

export function resultsPerDay({ since, fadesAt }: Pace, time: number): number {
  const now = time / MINUTE_MS;
  // A young pool has not had the time to build up a full count.
  const span = FADE_MINUTES * -Math.expm1(-Math.max(1, now - since) / FADE_MINUTES);
  return (Math.exp((fadesAt - now) / FADE_MINUTES) / span) * MINUTES_PER_DAY;
}

export function noCounts(): Counts {
  return Object.fromEntries(COUNTS.map((name) => [name, 0])) as Record<(typeof COUNTS)[number], number>;
}

export function addCounts(pools: Map<string, Counts>, pool: string, counts: Partial<Counts>): void {
  const total = pools.get(pool) ?? noCounts();
  for (const name of COUNTS) total[name] += counts[name] ?? 0;
  total.pace = addPaces(total.pace, counts.pace);
  pools.set(pool, total);
}

/** A level is of exactly one kind. The position in this list is stored. */
const KINDS = ['served', 'gold', ...TASK_STATES, 'retired', 'withdrawn'] as const;

/** A level that has retired stays among the retired if it is then withdrawn. */
export function kindOf(level: Level): (typeof KINDS)[number] {
  const { active, gold, consensus } = level;
  if (isRetired(level)) return consensus?.state ?? 'retired';
  if (!active) return 'withdrawn';
  if (gold !== undefined) return 'gold';
  return consensus ? 'open' : 'served';
}

/** A few words, so that a node of the census fits one write unit. */
export function describeLevel(level: Level, pace: Pace | undefined): string {
  const paced = pace ? [pace.since, Math.round(pace.fadesAt)] : [];
  const numbers = [KINDS.indexOf(kindOf(level)), countedResults(level), level.retireAfter ?? 0, ...paced];
  return [level.pool, ...numbers.map((number) => number.toString(36))].join(' ');
}

export function countLevel(description: string): [pool: string, counts: Partial<Counts>] {
  const [pool = '', ...words] = description.split(' ');
  const [index = 0, results = 0, wanted = 0, since, fadesAt = 0] = words.map((word) =>
    Number.parseInt(word, 36),
  );
  const kind = KINDS[index] ?? 'served';
  const own = { levels: 1, results, pace: since === undefined ? undefined : { since, fadesAt } };
  // Results beyond a level's target bring no other level nearer to its own.
  const target = { wanted, gathered: Math.min(results, wanted) };
  switch (kind) {
    case 'withdrawn':
      return [pool, { ...own, withdrawn: 1 }];
    case 'retired':
      return [pool, { ...own, ...target, retired: 1 }];
    case 'served':
      return [pool, { ...own, ...target, active: 1 }];
    case 'open':
      return [pool, { ...own, active: 1, open: 1, openResults: results }];
    case 'gold':
      return [pool, { ...own, active: 1, gold: 1 }];
    default:
      return [pool, { ...own, retired: 1, [kind]: 1, closedResults: results }];
  }
}
