// The bounded reads behind the console's figures. Lists and logs are in the order of a hash, so the first page of
// each is a fair sample.

import type { Level } from '../../core/level.ts';
import type { OutcomeRecord } from '../../core/outcome.ts';
import type { Game } from '../games/store/games.ts';
import { settleAll } from '../platform/batching.ts';
import type { Table } from '../platform/table.ts';
import { listLevels } from '../play/store/level-lists.ts';
import { LevelStore } from '../play/store/levels.ts';
import { type LogEntry, LogStore } from '../play/store/log.ts';
import { logId } from '../play/store/log-ids.ts';
import type { PlayerEntity } from '../play/store/players.ts';
import type { PoolView } from './pools.ts';

export const PLAYERS = 300;
/** The players whose next level and log are read too. */
export const FOLLOWED_PLAYERS = 60;
export const RECORDS_PER_PLAYER = 40;
const LEVELS = 500;
const CHANGED_LEVELS = 50;

export interface Sample<Item> {
  items: Item[];
  complete: boolean;
}

/** Pools share the sample equally, and a small one leaves the rest of its share to the others. So none is crowded out. */
function shareOut(pools: readonly PoolView[]): { pool: string; limit: number }[] {
  let left = LEVELS;
  return pools
    .filter(({ levels }) => levels > 0)
    .sort((a, b) => a.levels - b.levels)
    .map(({ pool, levels }, index, { length }) => {
      const limit = Math.max(1, Math.min(levels, Math.floor(left / (length - index))));
      left -= limit;
      return { pool, limit };
    });
}

/** The tutorial and the levels that have changed are read too, since they matter more than their share. */
export async function sampleLevels(
  table: Table,
  { uid, rules }: Game,
  pools: readonly PoolView[],
): Promise<Sample<Level>> {
  const shares = shareOut(pools);
  const [pages, changed, tutorial] = await settleAll([
    settleAll(shares.map(({ pool, limit }) => listLevels(table, uid, [pool], undefined, { limit }))),
    listLevels(
      table,
      uid,
      shares.map(({ pool }) => pool),
      'changed',
      { limit: CHANGED_LEVELS },
    ),
    settleAll(rules.settings.tutorial.map((id) => LevelStore.of(table).get(uid, id, 'eventual'))),
  ]);
  const found = [...pages.flatMap(({ items }) => items), ...changed.items, ...tutorial];
  const items = [
    ...new Map(
      found.flatMap((entity) => (entity ? [[entity.state.level.id, entity.state.level]] : [])),
    ).values(),
  ];
  return { items, complete: items.length >= pools.reduce((total, { levels }) => total + levels, 0) };
}

/** Leaves out what a rebuild would: void outcomes, and the grades of void answers. */
export async function withoutVoid(
  table: Table,
  uid: string,
  entries: readonly LogEntry[],
): Promise<OutcomeRecord[]> {
  const kept = await settleAll(
    entries.map(async ({ record, void: isVoid }) => {
      const { player, grades } = record.outcome;
      const graded =
        grades === undefined
          ? undefined
          : await LogStore.of(table).get(uid, logId(uid, { player, id: grades }), 'eventual');
      return isVoid || graded?.void ? [] : [record];
    }),
  );
  return kept.flat();
}

export async function sampleRecords(
  table: Table,
  uid: string,
  players: readonly PlayerEntity[],
): Promise<Sample<OutcomeRecord>> {
  const logs = await settleAll(
    players.map((player) => LogStore.of(table).entries(uid, player, { limit: RECORDS_PER_PLAYER })),
  );
  return {
    items: await withoutVoid(
      table,
      uid,
      logs.flatMap(({ items }) => items),
    ),
    complete: logs.every(({ cursor }) => !cursor),
  };
}
