import * as z from 'zod';

/** The format version of every message. A consumer retries one that is newer than it knows. */
export const MESSAGE_VERSION = 2;

/** A consumer takes every released version, so that raising it leaves no queued message behind. */
export const versionSchema = z.int().min(1).max(MESSAGE_VERSION);

/** JSON that SQS accepts: it refuses two characters that `JSON.stringify` leaves as they are. */
export function toBody(message: unknown): string {
  return JSON.stringify(message).replace(
    /[\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16)}`,
  );
}
