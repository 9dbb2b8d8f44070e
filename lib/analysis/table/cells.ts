import { InputError } from '../../core/input.ts';

const MAX_QUOTED_LENGTH = 60;
/** How R, pandas, SQL and spreadsheets write a missing value. */
const MISSING = /^(na|#?n\/a|nan|null)$/i;

/** A value that two readings fit. It stops the run, since the rest of its column is in the same doubt. */
export class AmbiguityError extends Error {
  override readonly name = 'AmbiguityError';
}

export function quote(cell: unknown): string {
  if (typeof cell === 'object' && cell !== null) return Array.isArray(cell) ? 'a list' : 'an object';
  const text = typeof cell === 'string' ? JSON.stringify(cell) : String(cell);
  return text.length > MAX_QUOTED_LENGTH ? `${text.slice(0, MAX_QUOTED_LENGTH)}…` : text;
}

export function badCell(column: string, cell: unknown, expected: string): InputError {
  return new InputError(`${column}: must be ${expected}, not ${quote(cell)}`);
}

export function missingCell(column: string): InputError {
  return new InputError(`${column}: is missing`);
}

/** Not for ids: a player may well be called NA. */
export function isMissing(cell: unknown): boolean {
  return cell === undefined || cell === null || (typeof cell === 'string' && MISSING.test(cell));
}

/** JSON often has a whole number where an id is meant. */
export function readText(column: string, cell: unknown): string | undefined {
  if (typeof cell === 'string') return cell;
  if (cell === undefined || cell === null) return undefined;
  if (Number.isSafeInteger(cell)) return String(cell);
  throw badCell(column, cell, 'text');
}

/** `Win.` is `win`, and `1,0` and `1.0E+00` are `1`. */
function foldWord(text: string): string {
  const word = text.normalize('NFKC').trim().toLowerCase();
  return word.replace(/^([01])([.,]0*)?(e[+-]?0+)?$/, '$1').replace(/\.$/, '');
}

/** Makes a reader for a column that holds one of a few words, in any letter case. */
export function wordReader<Value>(
  expected: string,
  meanings: ReadonlyArray<[value: Value, words: string]>,
): (column: string, cell: unknown) => Value | undefined {
  const values = new Map<unknown, Value>(
    meanings.flatMap(([value, words]) => words.split(' ').map((word) => [word, value])),
  );
  return (column, cell) => {
    if (cell === undefined || cell === null) return undefined;
    const value =
      values.get(cell) ?? (typeof cell === 'object' ? undefined : values.get(foldWord(String(cell))));
    if (value === undefined) throw badCell(column, cell, expected);
    return value;
  };
}

export const readBoolean = wordReader('true or false', [
  [true, 'true 1 yes y'],
  [false, 'false 0 no n'],
]);

/** A JSON list, or text split on semicolons. The caller checks the items. */
export function readList(column: string, cell: unknown): unknown[] | undefined {
  if (isMissing(cell)) return undefined;
  if (Array.isArray(cell)) return cell;
  return readText(column, cell)
    ?.split(';')
    .map((item) => item.trim())
    .filter(Boolean);
}

/** A CSV cell as the JSON that it holds. Plain words stay text. */
export function readEmbeddedJson(column: string, cell: unknown): unknown {
  if (typeof cell !== 'string') return cell;
  try {
    return JSON.parse(cell);
  } catch {
    if (cell.startsWith('{')) throw badCell(column, cell, 'valid JSON');
    return cell;
  }
}
