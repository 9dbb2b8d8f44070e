// What a row says came of a play: a result, an answer, a count of attempts, or nothing that is an outcome.
import { InputError } from '../../core/input.ts';
import { RESULTS, type Result } from '../../core/outcome.ts';
import { badCell, foldWord, isMissing, missingCell, wordReader } from '../table/cells.ts';
import type { Notation } from '../table/parse-table.ts';
import { stepsOf } from '../table/paths.ts';
import type { Cells } from '../table/types.ts';
import type { Column } from './columns.ts';
import type { LogChoices } from './types.ts';

/** A date or a score in the wrong column would otherwise become millions of outcomes. */
const MAX_ATTEMPTS = 100_000;

export interface Counts {
  attempts: number;
  wins: number;
}

export interface NoOutcome {
  passedOver: string;
}

const HINT: NoOutcome = { passedOver: 'with a hint or a study trial' };
const OTHER_EVENT: NoOutcome = { passedOver: 'with no result' };
const OTHER_WORD: NoOutcome = { passedOver: 'with a result that --result does not name' };
const NO_ATTEMPTS: NoOutcome = { passedOver: 'with no attempts' };

const readWord = wordReader<Result | NoOutcome>('win, loss, skip or done', [
  ['win', 'win won 1 true yes complete completed success solved correct pass passed'],
  ['loss', 'loss lose lost 0 false no forfeit forfeited failure fail failed incorrect'],
  ['skip', 'skip skipped'],
  ['done', 'done'],
  [HINT, 'hint initial_hint hint_level_change hint_request study'],
]);

function readCount(column: 'attempts' | 'wins', cells: Cells<Column>, { numbers }: Notation): number {
  const count = numbers.read(column, cells[column]);
  if (count === undefined) throw missingCell(column);
  if (Number.isInteger(count) && count >= 0 && count <= MAX_ATTEMPTS) return count;
  throw badCell(column, cells[column], `a whole number from 0 to ${MAX_ATTEMPTS}`);
}

function readCounts(cells: Cells<Column>, notation: Notation): Counts | NoOutcome {
  const [attempts, wins] = [readCount('attempts', cells, notation), readCount('wins', cells, notation)];
  if (wins > attempts) throw badCell('wins', cells.wins, `at most the ${attempts} attempts`);
  return attempts > 0 ? { attempts, wins } : NO_ATTEMPTS;
}

function ownWords(given: Readonly<Record<string, string>>): Map<string, Result> {
  return new Map(
    Object.entries(given).flatMap(([name, words]) => {
      const result = RESULTS.find((known) => known === name);
      if (!result) throw new Error(`--result ${name}: expected one of ${RESULTS.join(', ')}`);
      return words.split(',').map((word) => [foldWord(word), result] as const);
    }),
  );
}

export function createResultReader({
  column = {},
  result = {},
}: LogChoices): (cells: Cells<Column>, notation: Notation) => Result | Counts | NoOutcome {
  const words = ownWords(result);
  // In a stream of events, those of other kinds have nothing at the path.
  const mayLack = words.size > 0 || stepsOf(column.result ?? column.answer ?? '').length > 1;
  const prefersCounts = Boolean(column.attempts && column.wins) && !column.result;

  const readOwn = (cell: unknown): Result | NoOutcome | undefined => {
    try {
      return words.get(foldWord(String(cell))) ?? readWord('result', cell);
    } catch (error) {
      if (error instanceof InputError) return OTHER_WORD;
      throw error;
    }
  };

  return (cells, notation) => {
    const hasResult = 'result' in cells;
    if (prefersCounts || (!hasResult && 'attempts' in cells && 'wins' in cells))
      return readCounts(cells, notation);
    const { result: cell, answer } = cells;
    const hasAnswer = answer !== undefined && answer !== null;
    if (cell !== undefined && !(hasAnswer && isMissing(cell))) {
      const read = words.size > 0 ? readOwn(cell) : readWord('result', cell);
      if (read) return read;
    }
    if (hasAnswer) return 'done';
    if (mayLack) return OTHER_EVENT;
    if (!hasResult && 'answer' in cells) return 'skip';
    throw missingCell('result');
  };
}

/** The result of one of a row's attempts, from 0. The wins are spread evenly, and each follows its losses. */
export function resultOfAttempt({ attempts, wins }: Counts, index: number): Result {
  return Math.floor(((index + 1) * wins) / attempts) > Math.floor((index * wins) / attempts) ? 'win' : 'loss';
}
