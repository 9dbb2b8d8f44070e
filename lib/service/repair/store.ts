import type { GenerationStart } from '../games/store/games.ts';
import { followsWrite, toJson } from '../platform/items.ts';
import { hashId, partition, singletonKey } from '../platform/keys.ts';
import { Store } from '../platform/store.ts';
import type { Key } from '../platform/table.ts';
import type { EntityType } from '../play/store/entities.ts';
import { PLAY_ITEMS } from '../play/store/items.ts';
import { REPAIR_ITEMS } from './items.ts';

/** A game's latest rebuild or undo. */
export interface Run extends GenerationStart {
  /** The generation that it makes. One that is given up leaves a gap in the numbers. */
  generation: number;
  /** Nothing that players see has changed while it is `staging`. */
  phase: 'staging' | 'switching' | 'done';
  undo: boolean;
  /** An undo that rates the log again, because the ratings that were kept hold a player who has since been erased. */
  replays?: boolean | undefined;
  /** Outcomes received up to this time are replayed. */
  cutOff: number;
}

/** Ratings, and the outcomes that they hold. */
export interface Snapshot<Ratings> {
  ratings: Ratings;
  /** How many it has taken account of, void ones included. */
  count: number;
  /** It has taken account of all up to this sequence number or position. */
  through: number;
}

export interface SnapshotAddress {
  type: EntityType;
  uid: string;
  id: string;
  /** `staged` is what the entity gets on entering `generation`, and `kept` is what it had until then. */
  slot: 'staged' | 'kept';
  generation: number;
}

function snapshotKey({ type, uid, id, slot }: SnapshotAddress): Key {
  return {
    pk: partition(type === 'player' ? PLAY_ITEMS.player : PLAY_ITEMS.level, uid, hashId(uid, id)),
    sk: `snapshot#${slot}`,
  };
}

export class RebuildStore extends Store {
  async run(uid: string): Promise<{ run: Run | undefined; writes: number }> {
    const item = await this.table.get(singletonKey(REPAIR_ITEMS.rebuild, uid), 'strong');
    if (!item) return { run: undefined, writes: 0 };
    const { run, writes } = REPAIR_ITEMS.rebuild.open<{ run: string; writes: number }>(item);
    return { run: JSON.parse(run), writes };
  }

  /** False if someone else wrote first. */
  writeRun(uid: string, run: Run, writes: number): Promise<boolean> {
    const item = {
      ...singletonKey(REPAIR_ITEMS.rebuild, uid),
      ...REPAIR_ITEMS.rebuild.stamp,
      run: toJson(run),
      writes,
    };
    return this.table.put(item, followsWrite(writes));
  }

  async snapshot<Ratings>(address: SnapshotAddress): Promise<Snapshot<Ratings> | undefined> {
    const item = await this.table.get(snapshotKey(address), 'strong');
    if (item?.gen !== address.generation) return undefined;
    // `standing` is the stored name of the ratings.
    const { standing: ratings, ...rest } = JSON.parse(
      REPAIR_ITEMS.snapshot.open<{ snapshot: string }>(item).snapshot,
    );
    return { ratings, ...rest };
  }

  /** A late write for an earlier generation changes nothing. */
  async writeSnapshot(address: SnapshotAddress, { ratings, ...rest }: Snapshot<unknown>): Promise<void> {
    const gen = address.generation;
    await this.table.put(
      {
        ...snapshotKey(address),
        ...REPAIR_ITEMS.snapshot.stamp,
        gen,
        snapshot: toJson({ standing: ratings, ...rest }),
      },
      { text: 'attribute_not_exists(#gen) OR #gen <= :gen', values: { ':gen': gen } },
    );
  }
}
