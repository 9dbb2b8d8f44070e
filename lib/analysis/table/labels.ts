import { sha256 } from '@noble/hashes/sha2.js';
import { bytesToHex, utf8ToBytes } from '@noble/hashes/utils.js';
import type * as z from 'zod';
import { byteLength, describeIssues, InputError, idSchema, MAX_ID_BYTES } from '../../core/input.ts';
import { foldWord, quote, readText } from './cells.ts';

const HASH_LENGTH = 8;
/** Values that do not recur after all, such as free text, must not fill the memory. */
const MAX_REMEMBERED = 4_000_000;
/** So many ids were made by a program, and not typed. */
const MAX_WATCHED = 100_000;

export function check<Schema extends z.ZodType>(
  column: string,
  schema: Schema,
  value: unknown,
): z.output<Schema> {
  const parsed = schema.safeParse(value);
  if (!parsed.success) throw new InputError(`${column}: ${describeIssues(parsed.error)}`);
  return parsed.data;
}

/** For a column whose values recur, so that each is checked once. */
export function remembering<Value>(
  read: (cell: unknown) => Value | undefined,
): (cell: unknown) => Value | undefined {
  const known = new Map<unknown, Value | undefined>();
  // A log is often grouped by player or by level, and comparing two texts costs less than looking one up.
  let lastCell: unknown;
  let lastValue: Value | undefined;
  return (cell) => {
    if (cell === lastCell) return lastValue;
    if (cell === undefined || typeof cell === 'object') return cell ? read(cell) : undefined;
    let value = known.get(cell);
    if (value === undefined) {
      // A cell is a view into a chunk of the file. Keeping it, and not a copy, would keep the whole chunk.
      const copy = typeof cell === 'string' ? JSON.parse(JSON.stringify(cell)) : cell;
      value = read(copy);
      if (known.size >= MAX_REMEMBERED) known.clear();
      known.set(copy, value);
    }
    lastCell = cell;
    lastValue = value;
    return value;
  };
}

/** An id without what typing or saving may change: letter case, the form of its letters, and how a number is written. */
export function loosely(id: string): string {
  return foldWord(id).replace(/^0*(\d+)(\.0+)?$/, '$1');
}

/** Makes a function that warns once of two ids that are probably one. They stay two, as they would in the service. */
function createSpellingWatch(column: string, warn: (message: string) => void): (id: string) => void {
  let firsts: Map<string, string> | undefined = new Map();
  return (id) => {
    if (!firsts) return;
    const loose = loosely(id);
    const first = firsts.get(loose) ?? id;
    if (first !== id)
      warn(`${column}: ${quote(first)} and ${quote(id)} are spelt differently, and so count as two`);
    if (first !== id || firsts.size >= MAX_WATCHED) firsts = undefined;
    else firsts.set(loose, id);
  };
}

/** Makes a reader for a column of ids or names. */
export function labelReader(
  column: string,
  schema: z.ZodString,
  warn?: (message: string) => void,
): (cell: unknown) => string | undefined {
  const watch = warn && createSpellingWatch(column, warn);
  return remembering((cell) => {
    const id = check(column, schema, readText(column, cell));
    watch?.(id);
    return id;
  });
}

/** Text that is too long keeps its start, and ends in a hash that tells it from others with that start. */
export function shorten(text: string, maxBytes: number): string {
  if (text.length * 3 <= maxBytes || byteLength(text) <= maxBytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes - HASH_LENGTH - 1));
  return `${text.slice(0, read)}~${bytesToHex(sha256(utf8ToBytes(text))).slice(0, HASH_LENGTH)}`;
}

/** An answer or a gold answer. JSON may have a number, true or false, or a list of choices in any order. */
export function readLabel(column: string, cell: unknown): string | undefined {
  if (cell === undefined || cell === null) return undefined;
  const parts = [cell].flat().map((part) => (typeof part === 'object' ? JSON.stringify(part) : String(part)));
  const text = parts.sort().join(';');
  return text === '' ? undefined : check(column, idSchema, shorten(text, MAX_ID_BYTES));
}
