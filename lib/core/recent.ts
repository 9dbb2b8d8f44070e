import { hashText } from './random.ts';

/** A bounded memory of names, oldest first. Each is a tag of fixed length, so it costs few stored bytes. */
export type Recent = string;

export const TAG_LENGTH = 4;
const DIGITS = 'ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789-_';

/** 24 bits of a hash. Two names that share a tag are taken for one. */
export function tagOf(name: string): string {
  const hash = hashText(name);
  const at = (shift: number): number => DIGITS.charCodeAt((hash >>> shift) & 63);
  return String.fromCharCode(at(0), at(6), at(12), at(18));
}

function find(recent: Recent, tag: string): number {
  let at = recent.indexOf(tag);
  while (at > 0 && at % TAG_LENGTH !== 0) at = recent.indexOf(tag, at + 1);
  return at;
}

export function hasTag(recent: Recent | undefined, tag: string): boolean {
  return recent !== undefined && find(recent, tag) >= 0;
}

export function withoutTag(recent: Recent, tag: string): Recent {
  const at = find(recent, tag);
  return at < 0 ? recent : recent.slice(0, at) + recent.slice(at + TAG_LENGTH);
}

/** Makes it the newest, and forgets the oldest past `capacity`. */
export function withTag(recent: Recent | undefined, tag: string, capacity: number): Recent {
  return (withoutTag(recent ?? '', tag) + tag).slice(-capacity * TAG_LENGTH);
}
