import { Problem } from '../http/problem.ts';
import { followsWrite } from '../platform/items.ts';
import { MAIN } from '../platform/keys.ts';
import { Store } from '../platform/store.ts';
import type { Attributes } from '../platform/table.ts';
import { MIGRATION_ITEMS } from './items.ts';
import { migrateItems } from './steps.ts';

export interface Progress {
  done: boolean;
  /** How many items have been looked at. */
  items: number;
}

interface Stored extends Progress {
  writes: number;
  /** Where the scan goes on. */
  after?: Attributes | undefined;
}

const KEY = { pk: 'migration', sk: MAIN };
const ITEMS_PER_PAGE = 500;
/** Well within the API's timeout, with a slow page to spare. */
const WORK_MS = 3000;

/**
 * Fills in what format 1 lacks: the list of games, the pools' counts, and the lists of levels, players and long logs.
 * It scans the table once, a page at a time, inside the requests that need the result. Play never waits for it.
 * Every step is safe to repeat, so any request may die, and several may work at once.
 */
export class Migration extends Store {
  #isDone = false;

  async isDone(): Promise<boolean> {
    this.#isDone ||= (await this.#read()).done;
    return this.#isDone;
  }

  /** Carries it on for a moment, and answers 503 if that was not enough. */
  async require(): Promise<void> {
    if (this.#isDone) return;
    const { done, items } = await this.work();
    if (done) return;
    throw new Problem(
      'migrating',
      `The table is being indexed after an upgrade, and ${items} items are done. Ask again, or run \`levelmatch migrate\`.`,
      { 'retry-after': '1' },
    );
  }

  /** Spares a new table the scan. */
  async finishIfEmpty(): Promise<void> {
    if (await this.isDone()) return;
    const { items, after } = await this.table.scan(ITEMS_PER_PAGE, undefined);
    // The budget may have counted the requests that came before the first game.
    if (!after && items.every(({ type }) => type === 'budget')) await this.work();
  }

  async work({ restart = false, deadline = Date.now() + WORK_MS } = {}): Promise<Progress> {
    let stored = await this.#read();
    if (restart) stored = { writes: stored.writes, done: false, items: 0 };
    while (!stored.done) {
      const { items, after } = await this.table.scan(ITEMS_PER_PAGE, stored.after);
      await migrateItems(this.table, items);
      const next = { writes: stored.writes + 1, done: !after, items: stored.items + items.length, after };
      const saved = await this.table.put(
        { ...KEY, ...MIGRATION_ITEMS.migration.stamp, ...next },
        followsWrite(next.writes),
      );
      stored = saved ? next : await this.#read();
      if (Date.now() >= deadline) break;
    }
    this.#isDone = stored.done;
    return { done: stored.done, items: stored.items };
  }

  async #read(): Promise<Stored> {
    const item = await this.table.get(KEY, 'strong');
    return item ? MIGRATION_ITEMS.migration.open<Stored>(item) : { writes: 0, done: false, items: 0 };
  }
}
