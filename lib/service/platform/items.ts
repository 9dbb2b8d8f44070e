import type { Attributes, Expression } from './table.ts';

/** What a feature must say about each type of item that it stores. */
export interface ItemPolicy {
  /** Its format. An item of a higher one is refused, as happens briefly during a deployment. */
  version: number;
  /**
   * How deleting a game finds it. A `listed` item heads a partition that the list index leads to, and a `child`
   * lies in such a partition. A `singleton` is the game's only one, and a `named` one lies under the game's name.
   */
  deletion: 'listed' | 'child' | 'singleton' | 'named' | 'outlives-games';
  /** What erasing a player does with it: sweep it out of their partition, take a step of its own, or nothing. */
  erasure: 'swept' | 'own-step' | 'names-no-player';
  /** Whether the views of an export read it. */
  exported: boolean;
}

export interface ItemType<Type = string> {
  type: Type;
  /** The attributes that every item carries. */
  stamp: Attributes;
  /** The same, as the values of `SET_STAMP`. */
  stampValues: Attributes;
  open<Item>(item: Attributes): Item;
}

export const SET_STAMP = '#type = :type, #version = :version';

function defineItem(type: string, policy: ItemPolicy): ItemPolicy & ItemType {
  const { version } = policy;
  return {
    ...policy,
    type,
    stamp: { type, version },
    stampValues: { ':type': type, ':version': version },
    open<Item>(item: Attributes): Item {
      if (item.type === type && Number(item.version) <= version) return item as Item;
      throw new Error(
        `Cannot read version ${item.version} of a ${item.type} item as a ${type} of version ${version}`,
      );
    },
  };
}

/** Takes a feature's policies, by the `type` that each kind of item is stored with. */
export function defineItems<const Policies extends Record<string, ItemPolicy>>(
  policies: Policies,
): { [Type in keyof Policies]: Policies[Type] & ItemType<Type> } {
  const items = Object.entries(policies).map(([type, policy]) => [type, defineItem(type, policy)]);
  return Object.fromEntries(items);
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

/** Holds if nothing was written between reading the item and making `writes` its next write. */
export function followsWrite(writes: number): Expression {
  return writes === 1
    ? { text: 'attribute_not_exists(#writes)' }
    : { text: '#writes = :previous', values: { ':previous': writes - 1 } };
}
