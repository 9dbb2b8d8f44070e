import type { Attributes } from './table.ts';

/** The format version of each type of item. Raise one, and upgrade older items in `open`. */
const VERSIONS = {
  settings: 1,
  key: 1,
  player: 1,
  outcome: 1,
  seen: 1,
  level: 1,
  levelData: 1,
  levelEdit: 1,
  ordinals: 1,
  terms: 1,
  erasures: 1,
  rebuild: 1,
  snapshot: 1,
  guest: 1,
  identity: 1,
  signingKeys: 1,
  budget: 1,
  hold: 1,
  journal: 1,
  journalEntry: 1,
  round: 1,
  ticket: 1,
  platform: 1,
  pointer: 1,
} as const;

export type ItemType = keyof typeof VERSIONS;

/** The attributes that every item carries. */
export function stamp(type: ItemType): { type: ItemType; version: number } {
  return { type, version: VERSIONS[type] };
}

/** The same, for an update expression. */
export const SET_STAMP = '#type = :type, #version = :version';

export function stampValues(type: ItemType): Attributes {
  return { ':type': type, ':version': VERSIONS[type] };
}

/** Refuses an item from a newer release, as happens briefly during a deployment. The caller's work is retried. */
export function open<Item>(type: ItemType, item: Attributes): Item {
  if (item.type !== type || Number(item.version) > VERSIONS[type]) {
    throw new Error(
      `Cannot read version ${item.version} of a ${item.type} item as a ${type} of version ${VERSIONS[type]}`,
    );
  }
  return item as Item;
}

/**
 * State is stored as JSON text: it is quicker to marshal than a map, and DynamoDB's numbers cannot hold every
 * double. JSON would write NaN as null, so that is refused here.
 */
export function toJson(state: unknown): string {
  return JSON.stringify(state, (name, value) => {
    if (typeof value === 'number' && !Number.isFinite(value))
      throw new Error(`Refusing to store ${name} = ${value}`);
    return value;
  });
}
