import type { Interval } from '../statistics/intervals.ts';

const NONE = '–';

const formats = [0, 1, 2].map(
  (digits) => new Intl.NumberFormat('en', { maximumFractionDigits: digits, signDisplay: 'negative' }),
);

/** About three digits, and every whole one. */
export function number(value: number | undefined): string {
  if (value === undefined) return NONE;
  const size = Math.abs(value);
  return (formats[size >= 1000 ? 0 : size >= 10 ? 1 : 2] as Intl.NumberFormat).format(value);
}

export function decimals(value: number | undefined, digits = 2): string {
  return value?.toFixed(digits).replace(/^-(?=[0.]+$)/, '') ?? NONE;
}

export function percent(share: number | undefined): string {
  return share === undefined ? NONE : `${(share * 100).toFixed(1)}%`;
}

export function pValue(p: number | undefined): string {
  if (p === undefined) return NONE;
  return p < 0.001 ? '< 0.001' : p.toPrecision(3);
}

export function pEquals(p: number): string {
  return p < 0.001 ? 'p < 0.001' : `p = ${pValue(p)}`;
}

export function withInterval(
  value: number | undefined,
  interval: Interval | undefined,
  format: (value: number | undefined) => string,
): string {
  return interval ? `${format(value)} (${format(interval.low)} to ${format(interval.high)})` : format(value);
}

export function armLabel(arm: string): string {
  return arm || 'All players';
}

export const list = (items: Iterable<string>): string => new Intl.ListFormat('en-GB').format(items);

export const byName = new Intl.Collator('en', { numeric: true }).compare;
