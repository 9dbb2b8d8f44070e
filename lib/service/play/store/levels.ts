import { randomUUID } from 'node:crypto';
import { isDeepStrictEqual } from 'node:util';
import DataLoader from 'dataloader';
import { type Revision, revisionsOf } from '../../../core/engine/rebuild.ts';
import { createLevel, editLevel, type Level, type LevelEdit } from '../../../core/level.ts';
import type { Rules } from '../../../core/rules.ts';
import { type Place, placeLevel } from '../../../core/selection/listing.ts';
import { groupBy, settleAll } from '../../platform/batching.ts';
import { digest } from '../../platform/digest.ts';
import type { Entity } from '../../platform/fold.ts';
import { SET_STAMP } from '../../platform/items.ts';
import { hashId, mainKey, partition, singletonKey } from '../../platform/keys.ts';
import { type ListPage, listItems, type PageRequest } from '../../platform/lists.ts';
import { retry } from '../../platform/retry.ts';
import { Store } from '../../platform/store.ts';
import type { Consistency, Key } from '../../platform/table.ts';
import { Census } from './census.ts';
import { openEntity, writeEntity } from './entities.ts';
import { PLAY_ITEMS } from './items.ts';
import { indexAttributes } from './level-index.ts';
import { describeLevel, type Pace } from './pool-counts.ts';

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
  /** The last generation whose rebuild counted its task again. */
  recounted?: number | undefined;
  /** Its task as it was before then, for an undo. */
  formerTask?: Level['consensus'];
  /** How fast its results come in. Only a task keeps it. */
  pace?: Pace | undefined;
}

/** The mark of a level is an outcome's position. */
export type LevelEntity = Entity<StoredLevel, number>;

export function besideLevel(uid: string, id: string, sk: string): Key {
  return { pk: partition(PLAY_ITEMS.level, uid, hashId(uid, id)), sk };
}

export class LevelStore extends Store {
  /** Takes a uid. Levels created in the same tick share one update of the counter. */
  readonly #ordinals = new DataLoader<string, number>((uids) => this.#allocate(uids), { cache: false });

  async get(uid: string, id: string, consistency: Consistency): Promise<LevelEntity | undefined> {
    const item = await this.table.get(mainKey(PLAY_ITEMS.level, uid, hashId(uid, id)), consistency);
    return item && openEntity(PLAY_ITEMS.level, item);
  }

  async data(uid: string, { level, dataHash }: StoredLevel): Promise<unknown> {
    const item = dataHash && (await this.table.get(besideLevel(uid, level.id, 'data'), 'strong'));
    return item
      ? (JSON.parse(PLAY_ITEMS.levelData.open<{ data: string }>(item).data) ?? undefined)
      : undefined;
  }

  list(uid: string, request: PageRequest): Promise<ListPage<LevelEntity>> {
    return listItems(this.table, PLAY_ITEMS.level, uid, request, (item) =>
      openEntity(PLAY_ITEMS.level, item),
    );
  }

  /** Also counts the level in its pool, and moves it in the indexes if it has drifted far enough. */
  async write(uid: string, entity: LevelEntity): Promise<boolean> {
    const { level } = entity.state;
    const hash = hashId(uid, level.id);
    const place = placeLevel(level, entity.state.place);
    const placed = { ...entity, state: { ...entity.state, place } };
    const address = { type: PLAY_ITEMS.level, uid, hash };
    const written = await writeEntity(this.table, address, placed, indexAttributes(uid, hash, level, place));
    if (written) await this.count(uid, entity);
    return written;
  }

  /** For a caller who finds their change already made: whoever made it may have died before counting it. */
  count(uid: string, { writes, state: { level, pace } }: LevelEntity): Promise<void> {
    return Census.of(this.table).record(uid, level.ordinal, writes, describeLevel(level, pace));
  }

  /** The level, added with the game's defaults if it is new. */
  async ensure(uid: string, rules: Rules, id: string): Promise<LevelEntity> {
    await this.edit(uid, rules, [{ id }]);
    const entity = await this.get(uid, id, 'strong');
    if (!entity) throw new Error('A level vanished as it was added');
    return entity;
  }

  /** Applies edits of one level, in order. `read` is the level as the catalogue's route read it; without it, an outcome is adding the level. */
  edit(
    uid: string,
    rules: Rules,
    edits: readonly [LevelEdit, ...LevelEdit[]],
    read?: { stored: LevelEntity | undefined },
  ): Promise<'added' | 'edited' | 'unchanged'> {
    const { id } = edits[0];
    const data = edits.findLast((edit) => edit.data !== undefined)?.data;
    const json = data === undefined ? undefined : JSON.stringify(data);
    let ordinal: number | undefined;
    let unused = read;

    return retry('editing a level', async () => {
      const stored = unused ? unused.stored : await this.get(uid, id, 'strong');
      unused = undefined;
      ordinal ??= stored?.state.level.ordinal ?? (await this.#ordinals.load(uid));
      const { writes, state, last } = stored ?? {
        writes: 0,
        state: {
          level: createLevel(rules, id, ordinal),
          position: 0,
          addedAt: read && Date.now(),
        },
        last: [],
      };
      const level = edits.reduce((edited, edit) => editLevel(rules, edited, edit), state.level);
      const dataHash = json === undefined ? state.dataHash : digest(16, json);
      const newData = dataHash !== state.dataHash;
      if (stored && !newData && sameLevel(level, state.level)) {
        await this.count(uid, stored);
        return 'unchanged';
      }

      // The edit is logged before it is made, so none goes unlogged. A retry logs it again.
      const editKey = besideLevel(uid, id, `edit#${new Date().toISOString()}#${randomUUID()}`);
      const logged = JSON.stringify(edits.map((edit) => ({ ...edit, data: undefined })));
      // A later level of a catalogue need not be enlisted: whoever posts it does so again until it is counted.
      const enlists = !stored && (!read || ordinal < Census.readAfresh);
      const besides = [
        {
          ...editKey,
          ...PLAY_ITEMS.levelEdit.stamp,
          edits: logged,
          unplayed: !state.level.learned,
          writes: writes + 1,
          receivedAt: Date.now(),
        },
        ...(newData ? [{ ...besideLevel(uid, id, 'data'), ...PLAY_ITEMS.levelData.stamp, data: json }] : []),
      ];
      await settleAll([
        this.table.putAll(besides),
        enlists && Census.of(this.table).enlist(uid, ordinal, hashId(uid, id)),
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

  /** What a rebuild needs of the level's edits. One with no guess and no revision has none that matter. */
  async revisions(uid: string, { level: { id, seed, revision }, addedAt }: StoredLevel): Promise<Revision[]> {
    const isPlain = (seed.rating ?? seed.deviation ?? revision) === undefined;
    const items = isPlain
      ? []
      : await this.table.queryAll({ partition: besideLevel(uid, id, '').pk, between: ['edit#', 'edit#~'] });
    const logged = items
      .map((item) =>
        PLAY_ITEMS.levelEdit.open<{ edits: string; receivedAt: number; writes: number; unplayed?: boolean }>(
          item,
        ),
      )
      // Edits of one millisecond are in no order by their keys.
      .sort((a, b) => a.writes - b.writes)
      .flatMap(({ edits, receivedAt: at, unplayed }) =>
        JSON.parse(edits).map((edit: LevelEdit) => ({ at, edit, unplayed })),
      );
    return revisionsOf(logged, addedAt);
  }

  /** A lost reply or a lost race leaves a gap in the numbers, which costs a few unused bits. */
  async #allocate(uids: readonly string[]): Promise<number[]> {
    const next = new Map<string, number>();
    for (const [uid, { length }] of groupBy(uids, String)) {
      const update = {
        text: `SET ${SET_STAMP} ADD #used :count`,
        values: { ...PLAY_ITEMS.ordinals.stampValues, ':count': length },
      };
      const { used } = await this.table.update(singletonKey(PLAY_ITEMS.ordinals, uid), update, true);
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
