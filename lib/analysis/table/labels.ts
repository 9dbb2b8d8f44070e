import type * as z from 'zod';
import { describeIssues, InputError } from '../../core/input.ts';
import { readText } from './cells.ts';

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
  return (cell) => {
    if (cell === undefined || typeof cell === 'object') return cell ? read(cell) : undefined;
    let value = known.get(cell);
    if (value === undefined) {
      // A cell is a view into a chunk of the file. Keeping it, and not a copy, would keep the whole chunk.
      const copy = typeof cell === 'string' ? JSON.parse(JSON.stringify(cell)) : cell;
      value = read(copy);
      known.set(copy, value);
    }
    return value;
  };
}

/** Makes a reader for a column of ids or names. */
export function labelReader(column: string, schema: z.ZodString): (cell: unknown) => string | undefined {
  return remembering((cell) => check(column, schema, readText(column, cell)));
}
