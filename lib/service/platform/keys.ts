// How keys are made. A game's items hang on its uid and not its name, so that a game which is deleted and
// made again starts empty at once. Ids appear in keys only as hashes.
import { digest } from './digest.ts';
import type { ItemType } from './items.ts';
import type { Attributes, Key } from './table.ts';

export const HASH_LENGTH = 22;

/** Index partitions are split this many ways, so that no game has a single hot one. */
export const SHARDS = 4;

/** The sort key of a player, level or API key itself. Whatever else belongs to it shares its partition. */
export const MAIN = 'main';

export function hashId(uid: string, id: string): string {
  return digest(HASH_LENGTH, uid, id);
}

export function shardOf(hash: string): number {
  return hash.charCodeAt(0) % SHARDS;
}

export type Listed = { type: string; deletion: 'listed' };

export function partition({ type }: Listed, uid: string, hash: string): string {
  return `${type}#${uid}#${hash}`;
}

export function mainKey(kind: Listed, uid: string, hash: string): Key {
  return { pk: partition(kind, uid, hash), sk: MAIN };
}

export function listPartition(kind: Listed, uid: string, shard: number): string {
  return partition(kind, uid, String(shard));
}

/** What the head of a partition starts with: its key, its stamp and its place in the list index. */
export function listedItem(kind: Listed & ItemType, uid: string, hash: string): Key & Attributes {
  return { ...mainKey(kind, uid, hash), ...kind.stamp, list: listPartition(kind, uid, shardOf(hash)) };
}

export function singletonKey({ type }: { type: string; deletion: 'singleton' }, uid: string): Key {
  return { pk: `${type}#${uid}`, sk: MAIN };
}
