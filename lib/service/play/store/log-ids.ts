import { digest } from '../../platform/digest.ts';
import { HASH_LENGTH, hashId, partition } from '../../platform/keys.ts';
import type { Key } from '../../platform/table.ts';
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
