// Puts a log in order of time, and one of our exports in order of arrival.
import { quietly } from '../table/parse-table.ts';
import { readTable } from '../table/read-table.ts';
import { sortBatches } from '../table/sort.ts';
import { isExported, LOG } from './columns.ts';
import { readTime } from './rows.ts';
import type { LogOptions, LogRow } from './types.ts';

export type Direction = 'oldest-first' | 'newest-first' | 'mixed';

/** Reading the times first costs less than sorting, and spares the usual log, which is in order, the disk. */
export async function directionOf(file: string, options: LogOptions): Promise<Direction> {
  const NO_COLUMN = -1;
  const batches = readTable(file, LOG, quietly(options), (cells, notation) => {
    if (isExported(cells)) return notation.times.read('receivedAt', cells.receivedAt);
    return notation.isCsv && !('time' in cells) ? NO_COLUMN : readTime(cells, notation);
  });
  let [rises, falls] = [false, false];
  let last: number | undefined;
  for await (const times of batches) {
    if (times[0] === NO_COLUMN) break;
    for (const time of times) {
      rises ||= time > (last ?? time);
      falls ||= time < (last ?? time);
      last = time;
    }
    if (rises && falls) return 'mixed';
  }
  return falls ? 'newest-first' : 'oldest-first';
}

type Keyed<Row> = [time: number, tie: number, row: Row];

/** Rows of the same time keep the file's order, or its reverse if it runs newest first. */
export async function* sortByTime<Row extends LogRow>(
  batches: AsyncIterable<Row[]>,
  direction: Direction,
): AsyncGenerator<Row[]> {
  const step = direction === 'newest-first' ? -1 : 1;
  // A row with no time stays beside its player's row above.
  const lastTimes = new Map<string, number>();
  const first = step > 0 ? 0 : Number.MAX_SAFE_INTEGER;
  const keyOf = (row: Row): Keyed<Row> => {
    const { outcome, recorded, place } = row;
    if (recorded) return [recorded.receivedAt, recorded.sequence, row];
    if (outcome.time !== undefined) lastTimes.set(outcome.player, outcome.time);
    return [outcome.time ?? lastTimes.get(outcome.player) ?? first, step * place.line, row];
  };
  async function* keyed(): AsyncGenerator<Keyed<Row>[]> {
    for await (const rows of batches) yield rows.map(keyOf);
  }
  for await (const items of sortBatches(keyed(), { compare: (a, b) => a[0] - b[0] || a[1] - b[1] }))
    yield items.map((item) => item[2]);
}
