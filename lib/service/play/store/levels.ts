import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import DataLoader from 'dataloader';
import { type Revision, revisionsOf } from '../../../core/engine/rebuild.ts';
import { createLevel, editLevel, type Level, type LevelEdit } from '../../../core/level.ts';
import type { Rules } from '../../../core/rules.ts';
import { type Place, placeLevel } from '../../../core/selection/listing.ts';
import { groupBy } from '../../platform/batching.ts';
import { digest } from '../../platform/digest.ts';
import type { Entity } from '../../platform/fold.ts';
import { SET_STAMP } from '../../platform/items.ts';
import { hashId, mainKey, partition, singletonKey } from '../../platform/keys.ts';
import { type ListPage, listItems, type PageRequest } from '../../platform/lists.ts';
import { retry } from '../../platform/retry.ts';
import { Store } from '../../platform/store.ts';
import type { Attributes, Consistency, Key } from '../../platform/table.ts';
import { openEntity, writeEntity } from './entities.ts';
import { LEVEL_DATA_ITEM, LEVEL_EDIT_ITEM, LEVEL_ITEM, ORDINALS_ITEM } from './items.ts';
import { indexAttributes } from './level-index.ts';

export interface StoredLevel {
  level: Level;
  /** The last position given to an outcome. Unlike the tally, it never goes down. */
  position: number;
  /** When the catalogue added it. Absent if its first outcome did. */
  addedAt?: number | undefined;
  /** Absent while the level is not served. */
  place?: Place | undefined;
  /** A hash of its data, if it has any. The data is an item of its own, so that rating writes stay small. */
  dataHash?: string | undefined;
}

/** The mark of a level is an outcome's position. */
export type LevelEntity = Entity<StoredLevel, number>;

function besideLevel(uid: string, id: string, sk: string): Key {
  return { pk: partition(LEVEL_ITEM, uid, hashId(uid, id)), sk };
}

export class LevelStore extends Store {
  /** Takes a uid. Levels created in the same tick share one update of the counter. */
  readonly #ordinals = new DataLoader<string, number>((uids) => this.#allocate(uids), { cache: false });

  async get(uid: string, id: string, consistency: Consistency): Promise<LevelEntity | undefined> {
    const item = await this.table.get(mainKey(LEVEL_ITEM, uid, hashId(uid, id)), consistency);
    return item && openEntity(LEVEL_ITEM, item);
  }

  async data(uid: string, { level, dataHash }: StoredLevel): Promise<unknown> {
    const item = dataHash && (await this.table.get(besideLevel(uid, level.id, 'data'), 'strong'));
    return item ? (JSON.parse(LEVEL_DATA_ITEM.open<{ data: string }>(item).data) ?? undefined) : undefined;
  }

  list(uid: string, request: PageRequest): Promise<ListPage<LevelEntity>> {
    return listItems(this.table, LEVEL_ITEM, uid, request, (item) => openEntity(LEVEL_ITEM, item));
  }

  /** Also moves the level in the indexes, if it has drifted far enough. */
  write(uid: string, entity: LevelEntity): Promise<boolean> {
    const { level } = entity.state;
    const hash = hashId(uid, level.id);
    const place = placeLevel(level, entity.state.place);
    const placed = { ...entity, state: { ...entity.state, place } };
    return writeEntity(
      this.table,
      { type: LEVEL_ITEM, uid, hash },
      placed,
      place && indexAttributes(uid, hash, level, place),
    );
  }

  /** The level, added with the game's defaults if it is new. */
  async ensure(uid: string, rules: Rules, id: string): Promise<LevelEntity> {
    await this.edit(uid, rules, [{ id }], 'outcome');
    const entity = await this.get(uid, id, 'strong');
    if (!entity) throw new Error('A level vanished as it was added');
    return entity;
  }

  /** Applies edits of one level, in order. */
  edit(
    uid: string,
    rules: Rules,
    edits: readonly [LevelEdit, ...LevelEdit[]],
    source: 'catalogue' | 'outcome' = 'catalogue',
  ): Promise<'added' | 'edited' | 'unchanged'> {
    const { id } = edits[0];
    const data = edits.findLast((edit) => edit.data !== undefined)?.data;
    const json = data === undefined ? undefined : JSON.stringify(data);
    let ordinal: number | undefined;

    return retry('editing a level', async () => {
      const stored = await this.get(uid, id, 'strong');
      ordinal ??= stored?.state.level.ordinal ?? (await this.#ordinals.load(uid));
      const { writes, state, last } = stored ?? {
        writes: 0,
        state: {
          level: createLevel(rules, id, ordinal),
          position: 0,
          addedAt: source === 'catalogue' ? Date.now() : undefined,
        },
        last: [],
      };
      const level = edits.reduce((edited, edit) => editLevel(rules, edited, edit), state.level);
      const dataHash = json === undefined ? state.dataHash : digest(16, json);
      const newData = dataHash !== state.dataHash;
      if (stored && !newData && sameLevel(level, state.level)) return 'unchanged';

      // The edit is logged before it is made, so none goes unlogged. A retry logs it again.
      const editKey = besideLevel(uid, id, `edit#${new Date().toISOString()}#${randomUUID()}`);
      const logged = JSON.stringify(edits.map((edit) => ({ ...edit, data: undefined })));
      await this.table.putAll([
        { ...editKey, ...LEVEL_EDIT_ITEM.stamp, edits: logged, writes: writes + 1, receivedAt: Date.now() },
        ...(newData ? [{ ...besideLevel(uid, id, 'data'), ...LEVEL_DATA_ITEM.stamp, data: json }] : []),
      ]);
      const written = await this.write(uid, {
        ...stored,
        writes: writes + 1,
        state: { ...state, level, dataHash },
        last,
      });
      return written ? (stored ? 'edited' : 'added') : undefined;
    });
  }

  /** What a rebuild needs of the level's edits. Only a level with a revision has any that its seed does not sum up. */
  async revisions(uid: string, { level: { id, seed, revision }, addedAt }: StoredLevel): Promise<Revision[]> {
    if (revision === undefined) return [{ at: addedAt, ...seed }];
    const logged: { at: number; edit: LevelEdit }[] = [];
    const { pk } = besideLevel(uid, id, '');
    let after: Attributes | undefined;
    do {
      const page = await this.table.query({
        partition: pk,
        between: ['edit#', 'edit#~'],
        limit: 1000,
        after,
      });
      for (const item of page.items) {
        const { edits, receivedAt } = LEVEL_EDIT_ITEM.open<{ edits: string; receivedAt: number }>(item);
        for (const edit of JSON.parse(edits)) logged.push({ at: receivedAt, edit });
      }
      after = page.after;
    } while (after);
    return revisionsOf(logged, addedAt);
  }

  /** A lost reply or a lost race leaves a gap in the numbers, which costs a few unused bits. */
  async #allocate(uids: readonly string[]): Promise<number[]> {
    const next = new Map<string, number>();
    for (const [uid, { length }] of groupBy(uids, String)) {
      const update = {
        text: `SET ${SET_STAMP} ADD #used :count`,
        values: { ...ORDINALS_ITEM.stampValues, ':count': length },
      };
      const { used } = await this.table.update(singletonKey(ORDINALS_ITEM, uid), update, true);
      next.set(uid, Number(used) - length);
    }
    return uids.map((uid) => {
      const ordinal = next.get(uid) ?? 0;
      next.set(uid, ordinal + 1);
      return ordinal;
    });
  }
}

/** Compared through JSON, where an undefined field and a missing one are the same. */
function sameLevel(a: Level, b: Level): boolean {
  return isDeepStrictEqual(JSON.parse(JSON.stringify(a)), JSON.parse(JSON.stringify(b)));
}
