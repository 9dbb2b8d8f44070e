import { range } from 'd3-array';
import { InputError } from '../../core/input.ts';
import { ANSWER_RANGE, CEGE_ITEMS, HIGHEST_ANSWER, LOWEST_ANSWER } from '../../core/waves/questionnaire.ts';
import { badCell, isMissing, missingCell, readText } from '../table/cells.ts';
import type { Notation } from '../table/parse-table.ts';
import { readTable } from '../table/read-table.ts';
import type { Cells, ReadOptions, TableSpec } from '../table/types.ts';
import type { Response } from './responses.ts';

const ITEMS = range(1, CEGE_ITEMS + 1);
const ITEM_COLUMNS = ITEMS.map((item) => `q${item}`);
/** R puts an X before a name that starts with a digit. */
const ITEM_PREFIXES = ['q', 'item', 'question', 'cege', 'answer', 'i', 'x', ''];

const SPEC: TableSpec<string> = {
  columns: {
    player: ['playerId', 'participant', 'participantId', 'respondent', 'subject', 'user', 'userId', 'id'],
    version: ['condition', 'arm'],
    segment: ['group', 'playerType', 'type'],
    answers: [],
    receivedAt: [],
    ...Object.fromEntries(
      ITEMS.map((item) => {
        const numbers = new Set([`${item}`, `${item}`.padStart(2, '0')]);
        return [
          `q${item}`,
          ITEM_PREFIXES.flatMap((prefix) => Array.from(numbers, (number) => prefix + number)),
        ];
      }),
    ),
  },
  required: ['player'],
  ids: ['player'],
  times: ['receivedAt'],
};

/** A column for each item, or one list of them all, as in a journal's entry. */
function answerCells(cells: Cells<string>, { json }: Notation): unknown[] {
  if ('answers' in cells && !('q1' in cells)) {
    const list = json('answers', cells.answers);
    if (Array.isArray(list) && list.length === CEGE_ITEMS) return list;
    throw new InputError(
      `answers: must be a JSON list of ${CEGE_ITEMS}, with null for an item left unanswered`,
    );
  }
  return ITEM_COLUMNS.map((column) => cells[column]);
}

/** Matched and not parsed as a number, since in 1 to 7 neither 5.000 nor 5,000 can mean thousands. */
const WHOLE_ANSWER = /^\+?0*(\d)([.,]0*)?(e[+-]?0+)?$/i;

function readAnswer(cell: unknown, index: number): number | null {
  if (isMissing(cell)) return null;
  const answer = typeof cell === 'string' ? Number(WHOLE_ANSWER.exec(cell.normalize('NFKC'))?.[1]) : cell;
  if (
    typeof answer === 'number' &&
    Number.isInteger(answer) &&
    answer >= LOWEST_ANSWER &&
    answer <= HIGHEST_ANSWER
  )
    return answer;
  throw badCell(`q${index + 1}`, cell, `${ANSWER_RANGE}, or empty`);
}

function parseRow(cells: Cells<string>, notation: Notation): Response {
  // A sheet's column that is named otherwise must not pass for an item that nobody answered.
  const absent = notation.isCsv && !('answers' in cells) && ITEM_COLUMNS.find((column) => !(column in cells));
  if (absent) {
    throw new Error(
      `no column named "${absent}"; a sheet needs q1 to q${CEGE_ITEMS}, even if empty; name yours with --column ${absent}=NAME`,
    );
  }
  const player = readText('player', cells.player);
  if (player === undefined) throw missingCell('player');
  const version = readText('version', cells.version);
  if (version === undefined && 'version' in cells) throw missingCell('version');
  return {
    player,
    version,
    segment: isMissing(cells.segment) ? undefined : readText('segment', cells.segment),
    answers: answerCells(cells, notation).map(readAnswer),
    receivedAt: notation.times.read('receivedAt', cells.receivedAt),
  };
}

/** Reads a table with one row for each player and version. */
export async function readResponses(file: string, options: ReadOptions): Promise<Response[]> {
  const batches: Response[][] = [];
  for await (const batch of readTable(file, SPEC, options, parseRow)) batches.push(batch);
  return batches.flat();
}
