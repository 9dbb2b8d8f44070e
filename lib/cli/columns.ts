import { printable } from './reporter.ts';

/** Lays rows out for a terminal. By default the first column is to the left, and the others to the right. */
export function formatColumns(
  rows: readonly (readonly string[])[],
  isLeft: (column: number) => boolean = (column) => column === 0,
): string {
  const cells = rows.map((row) => row.map(printable));
  const widths: number[] = [];
  for (const row of cells)
    for (const [column, { length }] of row.entries()) widths[column] = Math.max(widths[column] ?? 0, length);
  const pad = (cell: string, column: number): string =>
    cell[isLeft(column) ? 'padEnd' : 'padStart'](widths[column] ?? 0);
  return cells.map((row) => row.map(pad).join('  ').trimEnd()).join('\n');
}

export function fixed(value: number | undefined, digits: number): string {
  return value?.toFixed(digits) ?? '-';
}
