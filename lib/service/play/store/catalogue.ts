import { singletonKey } from '../../platform/keys.ts';
import { Store } from '../../platform/store.ts';
import { PLAY_ITEMS } from './items.ts';

/** When a game's levels were last posted. Until the indexes have caught up with that, an empty pool proves nothing. */
export class CatalogueStore extends Store {
  async noteEdit(uid: string): Promise<void> {
    const { catalogue } = PLAY_ITEMS;
    await this.table.put({ ...singletonKey(catalogue, uid), ...catalogue.stamp, editedAt: Date.now() });
  }

  async editedAt(uid: string): Promise<number> {
    const item = await this.table.get(singletonKey(PLAY_ITEMS.catalogue, uid), 'strong');
    return item ? PLAY_ITEMS.catalogue.open<{ editedAt: number }>(item).editedAt : 0;
  }
}
