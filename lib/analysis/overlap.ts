// Finds the rows of a log that a service holds already. A row with no id is known only by what it says, and a
// spreadsheet, a mended cell or another reading of a time changes that, so near matches are looked for too.
import { group, pairs } from 'd3-array';
import { sameJson } from '../core/json.ts';
import { type Outcome, timeOf } from '../core/outcome.ts';
import { NUMBERS } from './log/columns.ts';
import type { LogRow } from './log.ts';
import { digestOf, hasClockTime, parseMadeId } from './outcome-ids.ts';
import { DAY_MS, readDate } from './table/dates.ts';
import { loosely } from './table/labels.ts';

const MINUTE_MS = 60_000;
const GRAINS_MS = [DAY_MS, 60 * MINUTE_MS, MINUTE_MS, 1000];
const ZONES = { stepMs: 15 * MINUTE_MS, widestMs: 14 * 60 * MINUTE_MS };
/** Both lists are in one order, so a row's match is near the front of what is left. */
const MAX_CANDIDATES = 64;

/**
 * - `held`: the service has this outcome.
 * - `same-file`, `unknown-file`, `other-file`: it has an identical row with no time of day. That came from a file
 *   with this name and first row, from one that left no mark, or from another.
 * - `alike`: it has an imported outcome that differs only as a saved or mended copy would.
 * - `shifted`: the player's imported outcomes are these, in another zone or with day and month swapped.
 */
export type Match = 'held' | 'same-file' | 'unknown-file' | 'other-file' | 'alike' | 'shifted';

export interface Overlap<Row> {
  matches: Map<Row, Match>;
  /** The imported outcomes that no row is, or is much like. */
  unmatched: Outcome[];
  /** The times between the outcomes that are `shifted`. */
  shiftedPauses: number[];
}

/** The times that version 0.1 may have read in a cell. It sent them, so services hold them. */
function earlierReadings({ timeCell, outcome }: LogRow): Array<number | undefined> {
  const text = String(timeCell ?? '');
  const count = text === '' ? Number.NaN : Number(text.replace(',', '.'));
  if (count >= 0) return [count >= 1e8 && count < 1e11 ? Math.round(count * 1000) : Math.round(count)];
  const date = readDate(text);
  return date && date.ymd === outcome.time ? [date.dmy, date.mdy] : [];
}

/** Whether `held` is what this row became, now or under version 0.1, which sent no answers. */
function isSentAs(row: LogRow, held: Outcome): boolean {
  const { outcome, recorded } = row;
  // An export's row may have its grade's result, and the time of its arrival.
  if (recorded) return outcome.level === held.level;
  const time = timeOf(held);
  const fields = ({ level, credit, seconds, moves, score, components, data }: Outcome): unknown[] => [
    ...[level, credit, seconds, moves, score],
    { components, data },
  ];
  return (
    (time === outcome.time || (time !== undefined && earlierReadings(row).includes(time))) &&
    (held.answer === undefined ? held.result === outcome.result : held.answer === outcome.answer) &&
    sameJson(fields(outcome), fields(held))
  );
}

/** The largest unit that all the times are whole numbers of: what they may have been cut to. */
function grainOf(outcomes: readonly Outcome[]): number {
  return GRAINS_MS.find((grain) => outcomes.every((outcome) => (timeOf(outcome) ?? 0) % grain === 0)) ?? 1;
}

/** Equal but for rounding, or for a decimal mark that was read as a thousands mark. */
function isNear(a: number | undefined, b: number | undefined): boolean {
  if (a === undefined || b === undefined) return true;
  const decimals = Math.min(...[a, b].map((value) => String(value).split('.')[1]?.length ?? 0));
  const [small, large] = [Math.min(a, b), Math.max(a, b)];
  return (
    large - small < Math.max(10 ** -decimals * 0.51, Math.abs(large) * 1e-5) ||
    Math.round(small * 1000) === large
  );
}

function withDayAndMonthSwapped(time: number): number {
  const date = new Date(time);
  return Date.UTC(date.getUTCFullYear(), date.getUTCDate() - 1, date.getUTCMonth() + 1) + (time % DAY_MS);
}

/** Pairs one player's rows with their held outcomes, each at most once. */
class Pairing<Row extends LogRow> {
  readonly matches = new Map<Row, Match>();
  readonly rows: Set<Row>;
  /** Only what an import under the same source sent can be a row of this file in another form. */
  readonly imported: Set<Outcome>;

  constructor(rows: readonly Row[], held: readonly Outcome[], source: string) {
    this.rows = new Set(rows);
    const isImported = (outcome: Outcome): boolean => {
      const digest = parseMadeId(outcome.id)?.digest;
      // A judged answer is sent as `done`, and stored as one or the other.
      const results = outcome.answer === undefined ? [outcome.result] : (['done', 'win', 'loss'] as const);
      return (
        digest !== undefined && results.some((result) => digestOf(source, { ...outcome, result }) === digest)
      );
    };
    this.imported = new Set(held.filter(isImported));
  }

  pair(row: Row, held: Outcome, match: Match): void {
    this.matches.set(row, match);
    this.rows.delete(row);
    this.imported.delete(held);
  }

  /** Tries each row against the outcomes that are filed under one of its keys. */
  pairBy(
    keyOf: (held: Outcome) => string,
    keysOf: (row: Row) => string[],
    judge: (row: Row, held: Outcome) => Match | false,
  ): void {
    // Reversed, so that taking the earliest is cheap.
    const filed = group([...this.imported].reverse(), keyOf);
    for (const row of this.imported.size > 0 ? this.rows : []) {
      for (const key of keysOf(row)) {
        const list = filed.get(key) ?? [];
        const held = list.slice(-MAX_CANDIDATES).findLast((candidate) => judge(row, candidate));
        if (!held) continue;
        list.splice(list.lastIndexOf(held), 1);
        this.pair(row, held, judge(row, held) as Match);
        break;
      }
    }
  }
}

function matchOfCopy({ outcome }: LogRow, held: Outcome): Match {
  const [mine, theirs] = [parseMadeId(outcome.id)?.mark, parseMadeId(held.id)?.mark];
  if (mine === undefined) return 'held';
  if (theirs === undefined) return 'unknown-file';
  return mine === theirs ? 'same-file' : 'other-file';
}

function pairByIds(pairing: Pairing<LogRow>, held: readonly Outcome[]): void {
  const byId = new Map(held.map((outcome) => [outcome.id, outcome]));
  for (const row of pairing.rows) {
    const same = byId.get(row.outcome.id);
    if (!same) continue;
    if (isSentAs(row, same)) pairing.pair(row, same, row.recorded ? 'held' : matchOfCopy(row, same));
    // The service refuses the row as a conflict.
    pairing.rows.delete(row);
    pairing.imported.delete(same);
  }
}

function pairByContent(pairing: Pairing<LogRow>): void {
  const key = (level: string, time: number | undefined): string => `${time} ${loosely(level)}`;
  const madeKey = (outcome: Outcome): string => parseMadeId(outcome.id)?.digest ?? '';
  const copy = (row: LogRow, held: Outcome): Match | false =>
    madeKey(row.outcome) !== '' && isSentAs(row, held) && matchOfCopy(row, held);
  pairing.pairBy(madeKey, ({ outcome }) => [madeKey(outcome)], copy);
  pairing.pairBy(
    (held) => key(held.level, timeOf(held)),
    (row) => [row.outcome.time, ...earlierReadings(row)].map((time) => key(row.outcome.level, time)),
    copy,
  );
  // Nobody plays one level twice at one moment, so whatever else differs was mended.
  pairing.pairBy(
    (held) => key(held.level, timeOf(held)),
    ({ outcome }) => (hasClockTime(outcome) ? [key(outcome.level, outcome.time)] : []),
    () => 'alike',
  );
}

function pairByLikeness(pairing: Pairing<LogRow>, rows: readonly LogRow[]): void {
  const grain = Math.max(grainOf(rows.map(({ outcome }) => outcome)), grainOf([...pairing.imported]));
  const key = ({ level, result }: Outcome, slot: unknown): string => `${slot} ${result} ${loosely(level)}`;
  const slotOf = (outcome: Outcome): number | undefined => {
    const time = timeOf(outcome);
    return time === undefined ? undefined : Math.floor(time / grain);
  };
  const isAlike = ({ outcome }: LogRow, held: Outcome): Match | false => {
    const [now, then] = [outcome.time, timeOf(held)];
    const isInTime = now === undefined || then === undefined || Math.abs(now - then) < grain;
    return isInTime && NUMBERS.every((name) => isNear(outcome[name], held[name])) && 'alike';
  };
  // Cutting a time leaves it in its slot, and rounding may move it to the next.
  for (const step of [0, -1, 1]) {
    pairing.pairBy(
      (held) => key(held, slotOf(held)),
      ({ outcome }) => [key(outcome, (slotOf(outcome) ?? Number.NaN) + step), key(outcome, undefined)],
      isAlike,
    );
  }
  pairing.pairBy(
    (held) => key(held, ''),
    ({ outcome }) => (outcome.time === undefined ? [key(outcome, '')] : []),
    isAlike,
  );
}

function pairByShift(pairing: Pairing<LogRow>): void {
  const [[row], [held]] = [pairing.rows, pairing.imported];
  const gap = (row?.outcome.time ?? Number.NaN) - ((held && timeOf(held)) ?? Number.NaN);
  const isZone = Math.abs(gap) <= ZONES.widestMs && gap % ZONES.stepMs === 0;
  const key = ({ level, result }: Outcome, time: number | undefined): string =>
    `${time} ${result} ${loosely(level)}`;
  pairing.pairBy(
    (outcome) => key(outcome, timeOf(outcome)),
    ({ outcome }) => {
      const { time } = outcome;
      return time === undefined ? [] : [key(outcome, isZone ? time - gap : withDayAndMonthSwapped(time))];
    },
    () => 'shifted',
  );
}

/** Compares one player's rows, in the order in which they would be sent, with their log, in the order of its sequence. */
export function findOverlap<Row extends LogRow>(
  rows: readonly Row[],
  held: readonly Outcome[],
  source: string,
): Overlap<Row> {
  const pairing = new Pairing<LogRow>(rows, held, source);
  pairByIds(pairing, held);
  pairByContent(pairing);
  pairByLikeness(pairing, rows);
  const unmatched = [...pairing.imported];
  pairByShift(pairing);
  const times = unmatched.flatMap((outcome) =>
    pairing.imported.has(outcome) ? [] : (timeOf(outcome) ?? []),
  );
  const shiftedPauses = pairs(times, (earlier, later) => later - earlier);
  return { matches: pairing.matches as Map<Row, Match>, unmatched, shiftedPauses };
}
