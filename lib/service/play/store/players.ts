import { suspicionsOf } from '../../../core/consensus/suspicion.ts';
import type { OutcomeRecord } from '../../../core/outcome.ts';
import { type Player, startPlayer } from '../../../core/player.ts';
import type { Rules } from '../../../core/rules.ts';
import type { Cycle, Overflow } from '../../../core/selection/seen.ts';
import type { Game } from '../../games/store/games.ts';
import { Problem } from '../../http/problem.ts';
import { groupBy, settleAll } from '../../platform/batching.ts';
import type { Entity } from '../../platform/fold.ts';
import { SET_STAMP } from '../../platform/items.ts';
import { HASH_LENGTH, hashId, mainKey, partition } from '../../platform/keys.ts';
import { GROUP_INDEX } from '../../platform/layout.ts';
import { type ListPage, listItems, listPartitions, type PageRequest } from '../../platform/lists.ts';
import { retry } from '../../platform/retry.ts';
import { Store } from '../../platform/store.ts';
import type { Attributes, Key } from '../../platform/table.ts';
import { openEntity, writeEntity } from './entities.ts';
import { PLAY_ITEMS } from './items.ts';
import { playerPartition } from './log-ids.ts';
import { restore, shorten } from './short-player.ts';
import { TermStore } from './terms.ts';

export type PlayerEntity = Entity<Player, OutcomeRecord>;

/** What is read in the place of a player who has a tombstone. */
export const ERASED = Symbol('erased');
export const ERASED_REASON = 'player: this player has been erased, and the id cannot be used again';

export const BANNED_REASON = 'player: this player has been banned from this game';

/** For whatever lets a player play. They can still read and erase what is theirs. */
export function assertNotBanned(player: PlayerEntity | undefined): void {
  if (player?.state.banned) throw new Problem('banned', BANNED_REASON);
}

/** The few players who can be listed on their own. Each is in the first of these that applies. */
export const PLAYER_STATES = ['banned', 'excluded', 'suspect'] as const;
export type PlayerState = (typeof PLAYER_STATES)[number];

function stateOf({ banned, excluded, volunteer }: Player): PlayerState | undefined {
  if (excluded) return banned ? 'banned' : 'excluded';
  return volunteer?.some(([, record]) => suspicionsOf(record).length > 0) ? 'suspect' : undefined;
}

const groupPartition = (uid: string, state: PlayerState): string => `${uid}#${state}`;

/** The player as their next outcome will find them, stored or not. */
export function currentPlayer(rules: Rules, id: string, stored: PlayerEntity | undefined): PlayerEntity {
  return { writes: 0, last: [], ...stored, state: startPlayer(rules, id, stored?.state) };
}

/** A full chunk still fits one write unit. */
const ORDINALS_PER_CHUNK = 256;

function chunkKey(uid: string, player: string, { pool, cycle, ordinal }: Overflow): Key {
  const chunk = Math.floor(ordinal / ORDINALS_PER_CHUNK);
  return { pk: playerPartition(uid, player), sk: `seen#${pool}#${cycle}#${chunk}` };
}

function openPlayer(item: Attributes): PlayerEntity | typeof ERASED {
  return item.erased ? ERASED : restore(openEntity(PLAY_ITEMS.player, item));
}

export class PlayerStore extends Store {
  get(uid: string, id: string): Promise<PlayerEntity | typeof ERASED | undefined> {
    return this.byHash(uid, hashId(uid, id));
  }

  async byHash(uid: string, hash: string): Promise<PlayerEntity | typeof ERASED | undefined> {
    const item = await this.table.get(mainKey(PLAY_ITEMS.player, uid, hash), 'strong');
    return item && openPlayer(item);
  }

  /** For a read: an erased player is as one who never was. */
  async find(uid: string, id: string): Promise<PlayerEntity | undefined> {
    const stored = await this.get(uid, id);
    return stored === ERASED ? undefined : stored;
  }

  /** For a write: it refuses an erased player. */
  async unlessErased(uid: string, id: string): Promise<PlayerEntity | undefined> {
    const stored = await this.get(uid, id);
    if (stored === ERASED) throw new Problem('erased', ERASED_REASON);
    return stored;
  }

  /** Stores a player who is not stored yet. Lists, exports and the purge all find a partition through its player. */
  ensure(game: Game, id: string): Promise<PlayerEntity> {
    return retry('creating a player', async () => {
      const stored = await this.unlessErased(game.uid, id);
      if (stored) return stored;
      const { rules } = await TermStore.of(this.table).rulesOf(game, 'strong');
      const created = { ...currentPlayer(rules, id, undefined), writes: 1 };
      return (await this.write(game.uid, created)) ? created : undefined;
    });
  }

  write(uid: string, entity: PlayerEntity): Promise<boolean> {
    const state = stateOf(entity.state);
    return writeEntity(
      this.table,
      { type: PLAY_ITEMS.player, uid, hash: hashId(uid, entity.state.id) },
      shorten(entity),
      { group: state && groupPartition(uid, state) },
    );
  }

  /** Leaves out tombstones, so a page may be short. */
  async list(uid: string, request: PageRequest): Promise<ListPage<PlayerEntity>> {
    const { items, cursor } = await listItems(this.table, PLAY_ITEMS.player, uid, request, openPlayer);
    return { items: items.filter((item) => item !== ERASED), cursor };
  }

  async listIn(
    uid: string,
    state: PlayerState,
    { limit, cursor = '' }: PageRequest,
  ): Promise<ListPage<PlayerEntity>> {
    const { items, after } = await this.table.query({
      index: GROUP_INDEX,
      partition: groupPartition(uid, state),
      between: [partition(PLAY_ITEMS.player, uid, `${cursor}!`), partition(PLAY_ITEMS.player, uid, '~')],
      limit,
    });
    const hashes = items.map(({ pk }) => String(pk).slice(-HASH_LENGTH));
    const found = await settleAll(hashes.map((hash) => this.byHash(uid, hash)));
    return {
      // An index lags, so the player has the last word.
      items: found.flatMap((player) =>
        player && player !== ERASED && stateOf(player.state) === state ? [player] : [],
      ),
      cursor: after && hashes.at(-1),
    };
  }

  async any(uid: string): Promise<boolean> {
    return (await listPartitions(this.table, PLAY_ITEMS.player, uid, { limit: 1 })).items.length > 0;
  }

  /** Adds to sets, so doing it twice, or for a write that then fails and is retried, is harmless. */
  async addOverflow(uid: string, player: string, overflows: readonly Overflow[]): Promise<void> {
    const chunks = groupBy(overflows, (overflow) => chunkKey(uid, player, overflow).sk);
    const pk = playerPartition(uid, player);
    await settleAll(
      Array.from(chunks, ([sk, chunk]) => {
        const offsets = new Set(chunk.map(({ ordinal }) => ordinal % ORDINALS_PER_CHUNK));
        const values = { ...PLAY_ITEMS.seen.stampValues, ':offsets': offsets };
        return this.table.update({ pk, sk }, { text: `SET ${SET_STAMP} ADD #offsets :offsets`, values });
      }),
    );
  }

  /** Answers whether an ordinal has overflowed. Make one for each request: it reads a chunk only once. */
  overflowReader(uid: string, player: string): (cycle: Cycle, ordinal: number) => Promise<boolean> {
    const chunks = new Map<string, Promise<Set<number> | undefined>>();
    return async ({ pool, cycle }, ordinal) => {
      const key = chunkKey(uid, player, { pool, cycle, ordinal });
      const chunk =
        chunks.get(key.sk) ??
        this.table
          .get(key, 'strong')
          .then((item) => item && PLAY_ITEMS.seen.open<{ offsets: Set<number> }>(item).offsets);
      chunks.set(key.sk, chunk);
      return (await chunk)?.has(ordinal % ORDINALS_PER_CHUNK) ?? false;
    };
  }
}
