// What the migration does with each type of item.

import type { OutcomeRecord } from '../../core/outcome.ts';
import { GameStore } from '../games/store/games.ts';
import { groupBy, settleAll } from '../platform/batching.ts';
import { hashId } from '../platform/keys.ts';
import { retry } from '../platform/retry.ts';
import type { Attributes, Key, Table } from '../platform/table.ts';
import { Census } from '../play/store/census.ts';
import { openEntity } from '../play/store/entities.ts';
import { PLAY_ITEMS } from '../play/store/items.ts';
import { type LevelEntity, LevelStore } from '../play/store/levels.ts';
import { SHORT_LOG } from '../play/store/log-ids.ts';
import { LogOrder } from '../play/store/log-order.ts';
import { ERASED, PlayerStore } from '../play/store/players.ts';

type Item = Key & Attributes;

/** Writing a level gives it its group and counts it. If someone else writes first, they do both. */
async function migrateLevel(table: Table, uid: string, item: Item): Promise<void> {
  const entity: LevelEntity = openEntity(PLAY_ITEMS.level, item);
  const { id, ordinal } = entity.state.level;
  if (ordinal < Census.readAfresh) await Census.of(table).enlist(uid, ordinal, hashId(uid, id));
  if (item.group) await LevelStore.of(table).count(uid, entity);
  else await LevelStore.of(table).write(uid, { ...entity, writes: entity.writes + 1 });
}

/** `items` are those of the player's partition that are in this page. */
function migratePlayer(table: Table, uid: string, hash: string, items: Item[]): Promise<unknown> {
  const players = PlayerStore.of(table);
  return retry('migrating a player', async () => {
    const player = await players.byHash(uid, hash);
    if (!player || player === ERASED) return true;
    const { state, last, writes } = player;
    if (state.sequence > SHORT_LOG) {
      const logged = items.flatMap(({ type, record }): OutcomeRecord[] =>
        type === PLAY_ITEMS.outcome.type && record ? [JSON.parse(String(record))] : [],
      );
      await LogOrder.of(table).index(uid, state.id, [...logged, ...last.map(([, record]) => record)]);
    }
    const isUnlisted =
      state.excluded && items.some(({ type, group }) => type === PLAY_ITEMS.player.type && !group);
    return !isUnlisted || (await players.write(uid, { ...player, writes: writes + 1 })) || undefined;
  });
}

export async function migrateItems(table: Table, page: Attributes[]): Promise<void> {
  const partitions = groupBy(page as Item[], ({ pk }) => pk);
  await settleAll(
    [...partitions].flatMap(([pk, items]) => {
      const [kind, uid = '', hash = ''] = pk.split('#');
      if (kind === PLAY_ITEMS.player.type) return [migratePlayer(table, uid, hash, items)];
      return items.flatMap((item) => {
        if (item.type === 'settings') return [GameStore.of(table).enlist(item)];
        return item.type === PLAY_ITEMS.level.type ? [migrateLevel(table, uid, item)] : [];
      });
    }),
  );
}
