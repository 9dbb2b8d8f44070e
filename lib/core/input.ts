import * as z from 'zod';
// Through `z.core` it would bring all of zod's locales into every bundle.
import { toDotPath } from 'zod/v4/core';

export const MAX_ID_BYTES = 256;

const encoder = new TextEncoder();

export function byteLength(text: string): number {
  return encoder.encode(text).length;
}

function fitsBytes(text: string, limit: number): boolean {
  // A UTF-16 unit takes one to three bytes, so most texts are settled without encoding them.
  return text.length * 3 <= limit || (text.length <= limit && byteLength(text) <= limit);
}

/** Non-empty Unicode text of at most `limit` UTF-8 bytes. */
export function textSchema(limit: number): z.ZodString {
  return z
    .string()
    .min(1, 'must not be empty')
    .refine((text) => fitsBytes(text, limit), `must be at most ${limit} bytes`)
    .refine((text) => text.isWellFormed(), 'must be valid Unicode');
}

export const idSchema = textSchema(MAX_ID_BYTES).describe(`Any Unicode text up to ${MAX_ID_BYTES} bytes.`);

export const slugSchema = z
  .string()
  .regex(
    /^[a-z0-9][a-z0-9_-]{0,62}$/,
    'must be 1 to 63 of a-z, 0-9, - and _, starting with a letter or digit',
  );

/** Any JSON value that takes at most `limit` bytes when written out. */
export function dataSchema(limit: number): z.ZodUnknown {
  const fits = (value: unknown): boolean => {
    try {
      // These two travel escaped, as six bytes each.
      return fitsBytes(JSON.stringify(value).replace(/[\ufffe\uffff]/g, 'escape'), limit);
    } catch {
      return false; // circular, nested too deeply, or not JSON at all
    }
  };
  return z
    .unknown()
    .refine(fits, `must be JSON of at most ${limit} bytes`)
    .describe(`Any JSON up to ${limit} bytes.`);
}

/** Input that breaks a rule. The message starts with the field at fault. */
export class InputError extends Error {
  override readonly name = 'InputError';
}

const MAX_ISSUES_NAMED = 5;

export function describeIssues(error: z.ZodError): string {
  return error.issues
    .slice(0, MAX_ISSUES_NAMED)
    .map(({ path, message }) => (path.length > 0 ? `${toDotPath(path)}: ${message}` : message))
    .join('; ');
}

/** Checks `input` against `schema`, or throws an `InputError` that names the field. */
export function parseInput<Schema extends z.ZodType>(schema: Schema, input: unknown): z.output<Schema> {
  const parsed = schema.safeParse(input);
  if (!parsed.success) throw new InputError(describeIssues(parsed.error));
  return parsed.data;
}

/** Many serialisers write an unset field as null. This reads such a field as absent. */
export function nullsAsAbsent(input: unknown): unknown {
  if (typeof input !== 'object' || input === null || !Object.values(input).includes(null)) return input;
  return Object.fromEntries(Object.entries(input).filter(([, value]) => value !== null));
}
