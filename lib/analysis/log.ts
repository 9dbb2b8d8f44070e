import { MAX_ID_BYTES } from '../core/input.ts';
import type { LevelEdit } from '../core/level.ts';
import { LOG, RATED_LOG } from './log/columns.ts';
import { directionOf, sortByTime } from './log/order.ts';
import { resultOfAttempt } from './log/results.ts';
import { createRowParser, type ParsedRow } from './log/rows.ts';
import type { LogOptions, LogRow } from './log/types.ts';
import { createIdMaker } from './outcome-ids.ts';
import { shorten } from './table/labels.ts';

import { readTable } from './table/read-table.ts';

export type { LogChoices, LoggedOutcome, LogOptions, LogRow } from './log/types.ts';

const BATCH_ROWS = 1024;

/** Turns each row of counts into a row for each attempt. */
async function* spellOut(batches: AsyncIterable<ParsedRow[]>): AsyncGenerator<LogRow[]> {
  for await (const rows of batches) {
    if (!rows.some((row) => row.counts)) {
      yield rows;
      continue;
    }
    let batch: LogRow[] = [];
    for (const { counts, ...row } of rows) {
      if (!counts) batch.push(row);
      for (let index = 0; counts && index < counts.attempts; index++) {
        const id = row.outcome.id && shorten(`${row.outcome.id}#${index + 1}`, MAX_ID_BYTES);
        batch.push({ ...row, outcome: { ...row.outcome, id, result: resultOfAttempt(counts, index) } });
        if (batch.length < BATCH_ROWS) continue;
        yield batch;
        batch = [];
      }
    }
    if (batch.length > 0) yield batch;
  }
}

/** Streams a log as outcomes, in order of time unless told otherwise. */
export async function* readLog(file: string, options: LogOptions): AsyncGenerator<LogRow[]> {
  const { order = 'time', missingIds, source = '' } = options;
  const parsed = readTable(file, order === 'any' ? LOG : RATED_LOG, options, createRowParser(options));
  const direction = order === 'time' ? await directionOf(file, options) : 'oldest-first';
  const makeId = missingIds === 'empty' ? undefined : createIdMaker(source, options.fileName);
  for await (const rows of spellOut(direction === 'oldest-first' ? parsed : sortByTime(parsed, direction))) {
    if (makeId) for (const { outcome } of rows) outcome.id ||= makeId(outcome);
    yield rows;
  }
}

/** Makes a function that gives the edit for a level's skills at the first row that names any. */
export function createSkillWatch(): (row: LogRow) => LevelEdit | undefined {
  const tagged = new Set<string>();
  return ({ outcome: { level }, skills }) => {
    if (!skills?.length || tagged.has(level)) return undefined;
    tagged.add(level);
    return { id: level, skills };
  };
}
