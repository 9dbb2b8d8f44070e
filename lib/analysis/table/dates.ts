// Times that are written as dates. Date.parse is no help: it guesses the order of day and month, takes the
// machine's zone, and accepts 30 February.
import type { DateOrder } from './types.ts';

export const DAY_MS = 86_400_000;

const MONTHS = 'january february march april may june july august september october november december'.split(
  ' ',
);
/** Hours from UTC: the names that e-mail's dates allow, and others that have one meaning. */
const ZONES: Readonly<Record<string, number>> = {
  ...{
    z: 0,
    ut: 0,
    utc: 0,
    gmt: 0,
    wet: 0,
    west: 1,
    cet: 1,
    cest: 2,
    eet: 2,
    eest: 3,
    jst: 9,
    aest: 10,
    aedt: 11,
  },
  ...{ est: -5, edt: -4, cst: -6, cdt: -5, mst: -7, mdt: -6, pst: -8, pdt: -7 },
};

const WEEKDAY = '(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? )?';
const PART = String.raw`(\d{1,4}|[a-z]{3,9})(?:st|nd|rd|th)?`;
const DATE = String.raw`${PART}([-/. ]) ?${PART}[-/., ] ?(\d{1,4})`;
const CLOCK = String.raw`(\d\d?)[:.]([0-5]\d)(?:[:.]([0-5]\d)(?:[.,:](\d{1,9}))?)? ?(?:([ap])\.?m\.?)?`;
const NAMED_ZONE = ` ?(${Object.keys(ZONES).join('|')})?`;
/** After an offset, Go, Java and JavaScript name the zone as well. */
const OFFSET = String.raw`(?: ?([+-])([01]?\d)(?::?([0-5]\d))?(?: [a-z]{3,5}| \(.+\))?)?(?:\[[\w/+-]+\])?`;
const TIME = new RegExp(
  `^${WEEKDAY}${DATE}(?:(?:[t:_]|,? (?:at |@ )?)${CLOCK}${NAMED_ZONE}${OFFSET})?$`,
  'i',
);

/** Other layouts, and how to rewrite each as the one above. */
const REWRITES: ReadonlyArray<[RegExp, string]> = [
  [/\s+/g, ' '],
  // ISO 8601's basic format.
  [/^(\d{4})(\d\d)(\d\d)[T _-](\d\d):?(\d\d):?(\d\d)/i, '$1-$2-$3 $4:$5:$6'],
  // C's ctime and Java's Date, which put the year last.
  [/^((?:[a-z]{3} )?[a-z]{3} \d\d?) (\d\d:.+) (\d{4})$/i, '$1 $3 $2'],
];

/** What a date may mean. One that has a single meaning has it under every order. */
export interface DateReadings extends Record<DateOrder, number | undefined> {
  /** Only an order can say what it means. */
  needsOrder: boolean;
  hasDots: boolean;
}

/** Undefined if there is no such day. */
export function midnight(year: number, month: number, day: number): number | undefined {
  const time = Date.UTC(year, month - 1, day);
  const exists = year >= 1000 && month >= 1 && month <= 12 && day >= 1 && time < Date.UTC(year, month);
  return exists ? time : undefined;
}

function dayOf(year: string, month: string, day: string): number | undefined {
  const century = year.length === 2 ? (Number(year) < 70 ? 2000 : 1900) : 0;
  const monthNumber = Number(month) || MONTHS.findIndex((name) => name.startsWith(month.toLowerCase())) + 1;
  return midnight(century + Number(year), monthNumber, Number(day));
}

/** Milliseconds from midnight UTC. */
function sinceMidnight(match: RegExpExecArray): number | undefined {
  const [hourText = 0, minute = 0, second = 0, fraction = '', half, zone = 'z', sign, hours, minutes = 0] =
    match.slice(5);
  let hour = Number(hourText);
  if (hour > (half ? 12 : 23)) return undefined;
  if (half) hour = (hour % 12) + (half.toLowerCase() === 'p' ? 12 : 0);
  const offset = sign
    ? (sign === '-' ? -1 : 1) * (Number(hours) * 60 + Number(minutes))
    : (ZONES[zone.toLowerCase()] ?? 0) * 60;
  const milliseconds = Number(fraction.padEnd(3, '0').slice(0, 3));
  return ((hour * 60 + Number(minute) - offset) * 60 + Number(second)) * 1000 + milliseconds;
}

/** Undefined if `text` does not have the shape of a date. A time without a zone is UTC, whatever the machine's zone. */
export function readDate(text: string): DateReadings | undefined {
  const match =
    TIME.exec(text) ?? TIME.exec(REWRITES.reduce((now, [from, to]) => now.replace(from, to), text.trim()));
  if (!match) return undefined;
  const [, first = '', separator, second = '', third = ''] = match;
  const clock = sinceMidnight(match);
  const at = (year: string, month: string, day: string): number | undefined => {
    const start = dayOf(year, month, day);
    return start === undefined || clock === undefined ? undefined : start + clock;
  };
  const hasDots = separator === '.';
  if (first.length === 4 && Number(first) > 0) {
    const ymd = at(first, second, third);
    return { dmy: ymd, mdy: ymd, ymd, needsOrder: false, hasDots };
  }
  const [dmy, mdy] = [at(third, second, first), at(third, first, second)];
  const ymd = first.length === 2 && third.length <= 2 ? at(first, second, third) : undefined;
  if (!Number.isNaN(Number(first + second))) return { dmy, mdy, ymd, needsOrder: true, hasDots };
  // With a month's name, as in 01-Mar-24, the year is last unless the user says otherwise.
  const named = dmy ?? mdy;
  return { dmy: named, mdy: named, ymd: ymd ?? named, needsOrder: false, hasDots };
}
