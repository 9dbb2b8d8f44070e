import type { Entity, Owed } from '../../platform/fold.ts';
import { followsWrite, toJson } from '../../platform/items.ts';
import { listedItem } from '../../platform/keys.ts';
import type { Attributes, Table } from '../../platform/table.ts';
import type { PLAY_ITEMS } from './items.ts';

interface EntityItem {
  writes: number;
  state: string;
  last: string;
  /** Short, because a live player only just fits one write unit. */
  gen?: number;
  owed?: Owed;
}

type EntityItemType = typeof PLAY_ITEMS.player | typeof PLAY_ITEMS.level;
export type EntityType = EntityItemType['type'];

export function openEntity<State, Mark>(type: EntityItemType, item: Attributes): Entity<State, Mark> {
  const { writes, state, last, gen, owed } = type.open<EntityItem>(item);
  return { writes, state: JSON.parse(state), last: JSON.parse(last), generation: gen, owed };
}

export interface EntityAddress {
  type: EntityItemType;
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
    ...listedItem(type, uid, hash),
    writes,
    state: toJson(state),
    last: JSON.stringify(last),
    gen: generation,
    owed,
    ...extra,
  };
  return table.put(item, followsWrite(writes));
}
