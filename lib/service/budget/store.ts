import type { Game } from '../games/store/games.ts';
import { settleAll } from '../platform/batching.ts';
import { SET_STAMP } from '../platform/items.ts';
import { MAIN } from '../platform/keys.ts';
import { Store } from '../platform/store.ts';
import type { Key } from '../platform/table.ts';
import { BUDGET_ITEMS } from './items.ts';
import { Ledger, NO_GAME, type Payer, type Spending } from './ledger.ts';

const SHARES = 'budget#shares';
const GAME_PREFIX = 'game#';

const monthPartition = (month: string): string => `budget#${month}`;

/** `spent` was counted by a release that did not note who spent it. */
type Counter = Key & Partial<Spending> & { spent?: number };

/** One small item for each game and month, and one for each game whose guests have a share. */
export class BudgetStore extends Store {
  /**
   * Adds millionths of a dollar to a payer's spending in a month such as `2027-01`, and gives their total.
   * A lost reply may add twice.
   */
  async add(month: string, { game, callers }: Payer, amount: number): Promise<number> {
    const key = { pk: monthPartition(month), sk: game === NO_GAME ? MAIN : GAME_PREFIX + game };
    const update = {
      text: `SET ${SET_STAMP} ADD #${callers} :amount`,
      values: { ...BUDGET_ITEMS.budget.stampValues, ':amount': amount },
    };
    return Number((await this.table.update(key, update, true))[callers]);
  }

  async read(month: string): Promise<Ledger> {
    const [counters, shares] = await settleAll([
      this.#all<Counter>(monthPartition(month)),
      this.#all<Key & { game: string }>(SHARES),
    ]);
    const spending = counters.map(({ sk, trusted = 0, guests = 0, spent = 0 }): [string, Spending] => [
      sk === MAIN ? NO_GAME : sk.slice(GAME_PREFIX.length),
      // What may have been guests' counts as theirs, so that the reserve is whole.
      { trusted, guests: guests + spent },
    ]);
    return new Ledger(new Map(spending), new Map(shares.map(({ sk, game }) => [sk, game])));
  }

  async giveShare({ name, uid }: Pick<Game, 'name' | 'uid'>): Promise<void> {
    await this.table.put({ pk: SHARES, sk: uid, ...BUDGET_ITEMS.budget.stamp, game: name });
  }

  endShare(uid: string): Promise<void> {
    return this.table.deleteAll([{ pk: SHARES, sk: uid }]);
  }

  async #all<Item>(partition: string): Promise<Item[]> {
    return (await this.table.queryAll({ partition })).map((item) => BUDGET_ITEMS.budget.open<Item>(item));
  }
}
