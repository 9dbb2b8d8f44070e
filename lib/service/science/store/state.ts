import { type Gold, NO_SCIENCE, noteGold, type ScienceState } from '../../../core/science/state.ts';
import { followsWrite, toJson } from '../../platform/items.ts';
import { singletonKey } from '../../platform/keys.ts';
import { retry } from '../../platform/retry.ts';
import { Store } from '../../platform/store.ts';
import type { Consistency } from '../../platform/table.ts';
import { SCIENCE_ITEMS } from './items.ts';

export interface StoredScience {
  science: ScienceState;
  writes: number;
}

export class ScienceStore extends Store {
  async get(uid: string, consistency: Consistency): Promise<StoredScience> {
    const item = await this.table.get(singletonKey(SCIENCE_ITEMS.science, uid), consistency);
    if (!item) return { science: NO_SCIENCE, writes: 0 };
    const { state, writes } = SCIENCE_ITEMS.science.open<{ state: string; writes: number }>(item);
    return { science: JSON.parse(state), writes };
  }

  /** `writes` is that of the item as it was read. False if someone else wrote first. */
  write(uid: string, { science, writes }: StoredScience): Promise<boolean> {
    const item = {
      ...singletonKey(SCIENCE_ITEMS.science, uid),
      ...SCIENCE_ITEMS.science.stamp,
      state: toJson(science),
      writes: writes + 1,
    };
    return this.table.put(item, followsWrite(item.writes));
  }

  /** Unlike a pool's statistics, this must not be lost. Call it before storing the levels. */
  async noteGold(uid: string, levels: readonly Gold[]): Promise<void> {
    if (!levels.some(({ gold }) => typeof gold === 'string')) return;
    await retry('noting gold labels', async () => {
      const { science: before, writes } = await this.get(uid, 'strong');
      const science = levels.reduce(noteGold, before);
      return science === before || (await this.write(uid, { science, writes })) || undefined;
    });
  }
}
