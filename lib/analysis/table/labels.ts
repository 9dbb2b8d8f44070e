import { hash } from 'node:crypto';
import type * as z from 'zod';
import { describeIssues, InputError, idSchema, MAX_ID_BYTES } from '../../core/input.ts';
import { readText } from './cells.ts';

const HASH_LENGTH = 8;
/** Values that do not recur after all, such as free text, must not fill the memory. */
const MAX_REMEMBERED = 4_000_000;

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

/** Makes a reader for a column of ids or names. */
export function labelReader(column: string, schema: z.ZodString): (cell: unknown) => string | undefined {
  return remembering((cell) => check(column, schema, readText(column, cell)));
}

/** Text that is too long keeps its start, and ends in a hash that tells it from others with that start. */
export function shorten(text: string, maxBytes: number): string {
  if (text.length * 3 <= maxBytes || Buffer.byteLength(text) <= maxBytes) return text;
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes - HASH_LENGTH - 1));
  return `${text.slice(0, read)}~${hash('sha256', text, 'hex').slice(0, HASH_LENGTH)}`;
}

/** An answer or a gold answer. JSON may have a number, true or false, or a list of choices in any order. */
export function readLabel(column: string, cell: unknown): string | undefined {
  if (cell === undefined || cell === null) return undefined;
  const parts = [cell].flat().map((part) => (typeof part === 'object' ? JSON.stringify(part) : String(part)));
  const text = parts.sort().join(';');
  return text === '' ? undefined : check(column, idSchema, shorten(text, MAX_ID_BYTES));
}
