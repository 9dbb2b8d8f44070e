import { SET_STAMP } from '../platform/items.ts';
import { MAIN } from '../platform/keys.ts';
import { Store } from '../platform/store.ts';
import { BUDGET_ITEM } from './items.ts';

/** One counter a month, for all games together. */
export class BudgetStore extends Store {
  /** Adds millionths of a dollar to a month such as `2027-01`, and gives its total. A lost reply may add twice. */
  async add(month: string, amount: number): Promise<number> {
    const update = {
      text: `SET ${SET_STAMP} ADD #spent :amount`,
      values: { ...BUDGET_ITEM.stampValues, ':amount': amount },
    };
    const { spent } = await this.table.update({ pk: `budget#${month}`, sk: MAIN }, update, true);
    return Number(spent);
  }
}
