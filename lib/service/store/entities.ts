import { type ItemType, open, stamp, toJson } from './items.ts';
import { listPartition, mainKey, shardOf } from './keys.ts';
import type { Attributes, Expression, Table } from './table.ts';

/** An outcome's log id, and what its log item is to be marked with. */
export type Entry<Mark> = readonly [id: string, mark: Mark];

/** The sequence numbers or positions among which are outcomes that rebuilt ratings still lack. */
export interface Owed {
  after: number;
  upTo: number;
}

/** A player or a level, as the fold sees it. */
export interface Entity<State, Mark> {
  /** Counts the item's writes; 0 if it is not stored yet. */
  writes: number;
  state: State;
  /** The outcomes of the latest write, which the log may not show yet. */
  last: readonly Entry<Mark>[];
  /** The last generation that a rebuild moved it into. */
  generation?: number | undefined;
  owed?: Owed | undefined;
}

interface EntityItem {
  writes: number;
  state: string;
  last: string;
  /** Short, because a live player only just fits one write unit. */
  gen?: number;
  owed?: Owed;
}

export type EntityType = Extract<ItemType, 'player' | 'level'>;

export function openEntity<State, Mark>(type: EntityType, item: Attributes): Entity<State, Mark> {
  const { writes, state, last, gen, owed } = open<EntityItem>(type, item);
  return { writes, state: JSON.parse(state), last: JSON.parse(last), generation: gen, owed };
}

/** Holds if nothing was written between reading the item and making `writes` its next write. */
export function followsWrite(writes: number): Expression {
  return writes === 1
    ? { text: 'attribute_not_exists(#writes)' }
    : { text: '#writes = :previous', values: { ':previous': writes - 1 } };
}

export interface EntityAddress {
  type: EntityType;
  uid: string;
  hash: string;
}

/** False if someone else wrote first. */
export function writeEntity(
  table: Table,
  { type, uid, hash }: EntityAddress,
  { writes, state, last, generation, owed }: Entity<unknown, unknown>,
  extra: Attributes = {},
): Promise<boolean> {
  const item = {
    ...mainKey(type, uid, hash),
    ...stamp(type),
    list: listPartition(type, uid, shardOf(hash)),
    writes,
    state: toJson(state),
    last: JSON.stringify(last),
    gen: generation,
    owed,
    ...extra,
  };
  return table.put(item, followsWrite(writes));
}
