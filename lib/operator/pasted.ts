// People paste keys and ids with whatever surrounded them.

const QUOTED = /^["'`“‘](.*)["'`”’],?$/s;

/** An id may really have spaces or quotes at its ends, so try it as it was given first. */
export function tidyId(text: string): string {
  return text.trim().replace(QUOTED, '$1').trim();
}

export function tidyKey(text: string): string {
  return tidyId(tidyId(text).replace(/^(authorization:\s*)?bearer\s+/i, ''));
}

/** The log and the list of keys hold a key's id, which is also the middle of the key. */
export function keyIdOf(text: string): string {
  return tidyKey(text).replace(/^lm_([0-9a-f]+)_.*$/, '$1');
}
