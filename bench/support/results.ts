import { quantile } from 'd3-array';

export const PRESETS = ['paradox', 'default'] as const;
export type Preset = (typeof PRESETS)[number];

export interface Target {
  measure: string;
  bound: 'at least' | 'at most';
  limit: number;
  unit: '×' | ' s' | '';
  /** The first is judged. For the service that is a guest's, and the second is with a server key. */
  values: [number, ...number[]];
}

/** Prints its tables. `scale` multiplies the size of its inputs. */
export type Suite = (scale: number) => Promise<Target[]>;

/** Each of the figures after the first, as a multiple of the first. */
export function multiples([base = Number.NaN, ...others]: readonly number[]): Target['values'] {
  return others.map((value) => value / base) as Target['values'];
}

export function percentile(values: readonly number[], percent: number): number {
  return quantile(values, percent / 100) ?? Number.NaN;
}

export function figure(value: number): string {
  return value.toLocaleString('en-US', { maximumSignificantDigits: 3 });
}

export function printTable(title: string, header: string[], body: (string | number)[][]): void {
  const rows = [header, ...body].map((row) =>
    row.map((cell) => (typeof cell === 'number' ? figure(cell) : cell)),
  );
  const widths = header.map((_, column) => Math.max(3, ...rows.map((row) => row[column]?.length ?? 0)));
  const rule = widths.map((width) => '-'.repeat(width));
  const lines = rows
    .toSpliced(1, 0, rule)
    .map((row) => `| ${widths.map((width, column) => (row[column] ?? '').padEnd(width)).join(' | ')} |`);
  console.log(`\n### ${title}\n\n${lines.join('\n')}`);
}
