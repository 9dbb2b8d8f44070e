import { digest } from '../../platform/digest.ts';
import { HASH_LENGTH, hashId, partition } from '../../platform/keys.ts';
import { type IndexLayout, LEVEL_INDEXES } from '../../platform/layout.ts';
import type { Attributes, Key } from '../../platform/table.ts';
import { PLAY_ITEMS } from './items.ts';

const OUTCOME_HASH_LENGTH = 16;
export const OUTCOME_PREFIX = 'outcome#';

/** Names an outcome within its game, without naming its player. */
export function logId(uid: string, { player, id }: { player: string; id: string }): string {
  return hashId(uid, player) + digest(OUTCOME_HASH_LENGTH, uid, id);
}

export function playerHashOf(logId: string): string {
  return logId.slice(0, HASH_LENGTH);
}

export function logKey(uid: string, id: string): Key {
  return {
    pk: partition(PLAY_ITEMS.player, uid, playerHashOf(id)),
    sk: OUTCOME_PREFIX + id.slice(HASH_LENGTH),
  };
}

export function playerPartition(uid: string, player: string): string {
  return partition(PLAY_ITEMS.player, uid, hashId(uid, player));
}

/** A log of up to this many outcomes is read whole. See `log-order.ts`. */
export const SHORT_LOG = 500;

/** A deployment can add only one index, so long logs share one with the levels, in partitions of their own. */
export const ORDER_INDEX: IndexLayout = LEVEL_INDEXES.chance;

export function orderKey(sequence: number): string {
  return String(sequence).padStart(10, '0');
}

/** What puts a log item in that index, if it belongs there. */
export function orderAttributes({ pk }: Key, sequence: number): Attributes {
  return sequence > SHORT_LOG
    ? { [ORDER_INDEX.partitionKey]: pk, [ORDER_INDEX.sortKey]: orderKey(sequence) }
    : {};
}
