// Times that are written as numbers, and lengths of time.
import { DAY_MS, midnight } from './dates.ts';
import type { TimeUnit } from './types.ts';

export type CountUnit = Exclude<TimeUnit, 'elapsed' | 'mixed'>;

const NUMBER = /^\d+([.,]\d+)?(e\+?\d+)?$/i;
const GROUPED = /^[1-9]\d{0,2}([,. '’\u00a0\u202f])\d{3}(\1\d{3})+$/;
const COMPACT = /^(\d{4})(\d\d)(\d\d)(?:([01]\d|2[0-3])(?:([0-5]\d)(?:([0-5]\d)\.?(\d{1,6})?)?)?)?$/;
const CLOCK_LENGTH = /^(?:(\d+)(?: days?,? |\.))?(\d+):([0-5]\d):([0-5]\d(?:[.,]\d+)?)$/;
const ISO_LENGTH = /^P(?=.*\d)(?:(\d+)D)?(?:T(?:([\d.]+)H)?(?:([\d.]+)M)?(?:([\d.,]+)S)?)?$/;

function fromCompact(digits: string): number | undefined {
  const [, year, month, day, hour = 0, minute = 0, second = 0, fraction = 0] =
    COMPACT.exec(digits.replace(/\.0+$/, '')) ?? [];
  const start = midnight(Number(year), Number(month), Number(day));
  const seconds = (Number(hour) * 60 + Number(minute)) * 60 + Number(`${second}.${fraction}`);
  return start === undefined ? undefined : start + Math.round(seconds * 1000);
}

const scaled =
  (unitMs: number, zero = 0) =>
  (digits: string): number =>
    Math.round((Number(digits) - zero) * unitMs);

/** Cut as text, since such a count can have more digits than a double. */
const finer =
  (places: number, zeroMs = 0) =>
  (digits: string): number =>
    (/^\d+$/.test(digits) ? Number(digits.slice(0, -places)) : Math.floor(Number(digits) / 10 ** places)) -
    zeroMs;

const READERS: Record<CountUnit, (digits: string) => number | undefined> = {
  ns: finer(6),
  us: finer(3),
  ms: scaled(1),
  s: scaled(1000),
  minutes: scaled(60_000),
  hours: scaled(3_600_000),
  days: scaled(DAY_MS),
  spreadsheet: scaled(DAY_MS, 25_569),
  julian: scaled(DAY_MS, 2_440_587.5),
  ticks: finer(4, 62_135_596_800_000),
  compact: fromCompact,
};

/** The units that a number can show by its size, best first, with the years in which each is believed. */
const TELLING: ReadonlyArray<[unit: CountUnit, from: number, before: number]> = [
  ['compact', 1980, 2100],
  ['s', 1980, 2100],
  ['ms', 1980, 2100],
  ['us', 1980, 2100],
  ['ticks', 2000, 2100],
  ['ns', 1980, 2100],
  ['spreadsheet', 2000, 2040],
  ['julian', 2000, 2040],
];
const BELIEVED = new Map(
  TELLING.map(([unit, from, before]) => [unit, [Date.UTC(from, 0), Date.UTC(before, 0)]]),
);

export const TELLING_UNITS: readonly CountUnit[] = [...BELIEVED.keys()];

/** The number with a decimal point and no other mark, or undefined if `text` is none. */
export function digitsOf(text: string): string | undefined {
  if (NUMBER.test(text)) return text.replace(',', '.');
  return GROUPED.test(text) ? text.replace(/\D/g, '') : undefined;
}

/** Milliseconds since 1970, or since the start. */
export function fromCount(digits: string, unit: CountUnit): number | undefined {
  return READERS[unit](digits);
}

/** Whether the number, in that unit, is a time that a log may well have. */
export function isBelievable(digits: string, unit: CountUnit): boolean {
  const [from = 0, before = 0] = BELIEVED.get(unit) ?? [];
  const time = fromCount(digits, unit) ?? -1;
  return time >= from && time < before;
}

/** Whether the unit counts from a start that the user may choose. */
export function countsFromStart(unit: TimeUnit): boolean {
  return !['spreadsheet', 'julian', 'ticks', 'compact', 'mixed'].includes(unit);
}

/** The seconds in `1:02:03.5`, `2 days 01:00:00` or `PT1M30S`. */
export function readLength(text: string): number | undefined {
  const match = CLOCK_LENGTH.exec(text) ?? ISO_LENGTH.exec(text);
  if (!match) return undefined;
  const [days = 0, hours = 0, minutes = 0, seconds = 0] = match
    .slice(1)
    .map((part) => Number(part?.replace(',', '.') ?? 0));
  const length = ((days * 24 + hours) * 60 + minutes) * 60 + seconds;
  return Number.isFinite(length) ? length : undefined;
}
