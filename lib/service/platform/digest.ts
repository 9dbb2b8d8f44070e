import { createHash } from 'node:crypto';

/** The first `length` base64url characters of a SHA-256 over the parts. */
export function digest(length: number, ...parts: string[]): string {
  return createHash('sha256').update(JSON.stringify(parts)).digest('base64url').slice(0, length);
}
