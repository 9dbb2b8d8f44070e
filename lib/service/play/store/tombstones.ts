import { listedItem, MAIN, mainKey, partition } from '../../platform/keys.ts';
import { sweep } from '../../platform/lists.ts';
import { Store } from '../../platform/store.ts';
import { ErasureEpoch } from './epoch.ts';
import { PLAY_ITEMS } from './items.ts';

/** No conditional write follows this count, so nothing can replace a tombstone. */
const TOMBSTONE_WRITES = -1;

/** What stands in the place of an erased player. Players go by their hash here. */
export class TombstoneStore extends Store {
  /** The tombstone stays listed, so that deleting the game finds it. */
  async bury(uid: string, hash: string): Promise<void> {
    await this.table.put({
      ...listedItem(PLAY_ITEMS.player, uid, hash),
      writes: TOMBSTONE_WRITES,
      erased: true,
    });
    await ErasureEpoch.of(this.table).raise(uid);
  }

  /** `aliveIn` is an epoch that had begun when the player was last found alive. */
  async isErased(uid: string, hash: string, aliveIn?: number): Promise<boolean> {
    if (await ErasureEpoch.of(this.table).nobodyErasedSince(uid, aliveIn)) return false;
    return (await this.table.get(mainKey(PLAY_ITEMS.player, uid, hash), 'strong'))?.erased === true;
  }

  /** Deletes all but the tombstone, whatever its type. False if time ran out; calling it again carries on. */
  sweep(uid: string, hash: string, deadline: number): Promise<boolean> {
    return sweep(this.table, partition(PLAY_ITEMS.player, uid, hash), deadline, ({ sk }) => sk !== MAIN);
  }
}
