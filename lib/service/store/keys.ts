// Every key in the table. A game's items hang on its uid and not its name, so that a game which is deleted and
// made again starts empty at once. Ids appear in keys only as hashes.
import { digest } from '../digest.ts';
import type { Key } from './table.ts';

const HASH_LENGTH = 22;
const OUTCOME_HASH_LENGTH = 16;

/** Index partitions are split this many ways, so that no game has a single hot one. */
export const SHARDS = 4;

export type ListKind = 'player' | 'level' | 'key' | 'guest' | 'identity' | 'round' | 'platform';

/** What a player can have a journal of, besides their outcomes. */
export const JOURNAL_KINDS = ['enrolment', 'wave', 'survey', 'round', 'group'] as const;

/** The sort key of a player, level or API key itself. Whatever else belongs to it shares its partition. */
export const MAIN = 'main';
export const OUTCOME_PREFIX = 'outcome#';

export function hashId(uid: string, id: string): string {
  return digest(HASH_LENGTH, uid, id);
}

export function shardOf(hash: string): number {
  return hash.charCodeAt(0) % SHARDS;
}

export function partition(kind: ListKind, uid: string, hash: string): string {
  return `${kind}#${uid}#${hash}`;
}

export function mainKey(kind: ListKind, uid: string, hash: string): Key {
  return { pk: partition(kind, uid, hash), sk: MAIN };
}

export function listPartition(kind: ListKind, uid: string, shard: number): string {
  return `${kind}#${uid}#${shard}`;
}

export function poolPartition(uid: string, pool: string, shard: number): string {
  return `${uid}#${pool}#${shard}`;
}

export function gamePartition(name: string): string {
  return `game#${name}`;
}

export function settingsKey(name: string, version: number): Key {
  return { pk: gamePartition(name), sk: `settings#${String(version).padStart(10, '0')}` };
}

export function singletonKey(
  type: 'ordinals' | 'terms' | 'erasures' | 'rebuild' | 'signingKeys',
  uid: string,
): Key {
  return { pk: `${type}#${uid}`, sk: MAIN };
}

/** Names an outcome within its game, without naming its player. */
export function logId(uid: string, { player, id }: { player: string; id: string }): string {
  return hashId(uid, player) + digest(OUTCOME_HASH_LENGTH, uid, id);
}

export function playerHashOf(logId: string): string {
  return logId.slice(0, HASH_LENGTH);
}

export function logKey(uid: string, id: string): Key {
  return {
    pk: partition('player', uid, playerHashOf(id)),
    sk: OUTCOME_PREFIX + id.slice(HASH_LENGTH),
  };
}
