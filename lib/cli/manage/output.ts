// What the commands that run a game share: reaching it, and printing a table or JSON.

import { RemoteGame } from '../../operator/remote-game.ts';
import { createServiceCaller, type ServiceOptions } from '../../operator/service-caller.ts';
import { formatColumns } from '../columns.ts';
import { printable } from '../reporter.ts';

export interface Options extends ServiceOptions {
  json?: boolean;
}

export function connect(options: ServiceOptions): RemoteGame {
  return new RemoteGame(createServiceCaller(options));
}

/** `parts` are paragraphs for a person. They may quote users' text, so control characters are taken out. */
export function print({ json }: Options, result: unknown, ...parts: (string | false | undefined)[]): void {
  const text = parts.filter(Boolean).join('\n\n');
  console.log(json ? JSON.stringify(result) : text.split('\n').map(printable).join('\n'));
}

const NUMBER = /^(-?[\d,.]+%?|–|)$/;

/** Numbers go to the right, and a column with nothing in it is left out. */
export function table<Row>(
  rows: readonly Row[],
  columns: Record<string, (row: Row) => string | number | undefined>,
  none: string,
): string {
  if (rows.length === 0) return none;
  const filled = Object.entries(columns)
    .map(([name, cell]) => ({ name, cells: rows.map((row) => String(cell(row) ?? '')) }))
    .filter(({ cells }) => cells.some(Boolean));
  const isLeft = filled.map(({ cells }, column) => column === 0 || !cells.every((cell) => NUMBER.test(cell)));
  const lines = [
    filled.map(({ name }) => name),
    ...rows.map((_, row) => filled.map(({ cells }) => cells[row] ?? '')),
  ];
  return formatColumns(lines, (column) => isLeft[column] ?? true);
}

export function ifMore({ more }: { more: boolean }): string | false {
  return more && 'There are more: raise --limit.';
}

/** A time from the API, to the minute. */
export function minute(time: string): string {
  return `${time.slice(0, 10)} ${time.slice(11, 16)}Z`;
}
