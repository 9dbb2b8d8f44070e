import { InputError } from '../../core/input.ts';
import { parseJson } from '../../core/json.ts';

export const LIST_SEPARATOR = '~~';

const MAX_QUOTED_LENGTH = 60;
const TOTALS_LABEL = /^(Grand [Tt]otal|Totals?|TOTALS?):?$/;
/** How R, pandas, SQL, SAS, DataShop and spreadsheets write a missing value. */
const MISSING = /^(na|<na>|#?n\/a|nan|nat|null|\\n|\.)$/i;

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

/** Any id makes a level or a player, so a spreadsheet's last row would otherwise become one. */
export function refuseTotals(column: string, id: string): void {
  if (TOTALS_LABEL.test(id))
    throw new InputError(
      `${column}: "${id}" looks like a row of totals; delete it, or give such an id in JSON`,
    );
}

/** Not for ids or labels: a player may well be called NA. */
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
export function foldWord(text: string): string {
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

const TRUE_WORDS = 'true 1 yes y t';

export const readBoolean = wordReader('true or false', [
  [true, TRUE_WORDS],
  [false, 'false 0 no n f'],
]);

/** For a flag whose column may mean something else in another tool's file. */
export function isTrue(cell: unknown): boolean {
  return cell !== undefined && cell !== 'false' && TRUE_WORDS.split(' ').includes(foldWord(String(cell)));
}

/** A JSON list, or text split on DataShop's `~~` or else on semicolons. The caller checks the items. */
export function readList(column: string, cell: unknown): unknown[] | undefined {
  if (isMissing(cell)) return undefined;
  if (Array.isArray(cell)) return cell;
  const text = readText(column, cell) ?? '';
  const list = /^\[\s*["\]]/.test(text) && readEmbeddedJson(column, text);
  if (Array.isArray(list)) return list;
  return text
    .split(text.includes(LIST_SEPARATOR) ? LIST_SEPARATOR : ';')
    .map((item) => item.trim())
    .filter(Boolean);
}

/** A CSV cell as the JSON that it holds. Plain words stay text. */
export function readEmbeddedJson(column: string, cell: unknown): unknown {
  if (typeof cell !== 'string') return cell;
  try {
    return parseJson(cell);
  } catch {
    if (cell.startsWith('{')) throw badCell(column, cell, 'valid JSON');
    return cell;
  }
}
