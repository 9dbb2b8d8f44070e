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

/** Looks an id up as it was given, and if there is none such, tidied. */
export async function findPasted<Found>(text: string, find: (id: string) => Promise<Found>): Promise<Found> {
  const tidied = tidyId(text);
  return find(text).catch((error: { kind?: string }) => {
    if (error.kind === 'not-found' && tidied !== text && tidied) return find(tidied);
    throw error;
  });
}
