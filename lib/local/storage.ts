import type { AbstractBatchOperation, AbstractLevel } from 'abstract-level';
import { ClassicLevel } from 'classic-level';
import { MemoryLevel } from 'memory-level';

type Database = AbstractLevel<string | Buffer | Uint8Array, string, string>;
type Change = AbstractBatchOperation<Database, string, string>;

export interface KeyRange {
  gt?: string;
  gte?: string;
  lt?: string;
  lte?: string;
  reverse?: boolean;
  limit?: number;
}

/** Raise this, with a migration, when a key or value of the database changes shape. */
const FORMAT = '1';
const AFTER_EVERY_KEY = '\uffff';
/** Even for changes that nobody waits for: LevelDB may otherwise keep a later change and lose an earlier one. */
const SYNCED: object = { sync: true };

/**
 * The one LevelDB that holds the table and the queues. Changes land in the order they were staged, and
 * those staged in one synchronous run land together, so a kill or a power cut leaves a state that really existed.
 * Each batch is synced to the disk, and whatever is staged meanwhile shares the next sync.
 */
export class Storage {
  readonly #database: Database;
  #staged: Change[] = [];
  #follower: ((change: Change) => void) | undefined;
  #written: Promise<void> = Promise.resolve();

  private constructor(database: Database) {
    this.#database = database;
  }

  /** Opens or creates the database in `folder`; without one, it lives in memory. */
  static async open(folder?: string): Promise<Storage> {
    const database = (
      folder === undefined ? new MemoryLevel({ storeEncoding: 'utf8' }) : new ClassicLevel(folder)
    ) as Database;
    await database.open();
    const format = await database.get('format');
    if (format === undefined) await database.put('format', FORMAT, SYNCED);
    else if (format !== FORMAT) {
      await database.close();
      throw new Error(`${folder} was written by a newer levelmatch (format ${format}). Upgrade to open it.`);
    }
    return new Storage(database);
  }

  shelf<Value>(...path: string[]): Shelf<Value> {
    return new Shelf(this.#database, `${path.join('/')}/`, (change) => this.stage(change));
  }

  /** Settles once all that was staged so far is on the disk. After one write has failed, it always rejects. */
  written(): Promise<void> {
    return this.#written;
  }

  async close(): Promise<void> {
    await this.#written.finally(() => this.#database.close());
  }

  /** Tells `follower` of all that is stored, and from then on of each change. Call it while nothing is written. */
  async follow(follower: (change: Change) => void): Promise<void> {
    await this.#written;
    for await (const [key, value] of this.#database.iterator()) follower({ type: 'put', key, value });
    this.#follower = follower;
  }

  stage(change: Change): void {
    this.#follower?.(change);
    if (this.#staged.push(change) > 1) return;
    this.#written = this.#written.then(() => this.#database.batch(this.#staged.splice(0), SYNCED));
    this.#written.catch(() => {}); // reported to whoever awaits `written`
  }
}

/** JSON values under one key prefix. Reads see a change only once it is written. */
export class Shelf<Value> {
  readonly #database: Database;
  readonly #prefix: string;
  readonly #stage: (change: Change) => void;

  constructor(database: Database, prefix: string, stage: (change: Change) => void) {
    this.#database = database;
    this.#prefix = prefix;
    this.#stage = stage;
  }

  get(key: string): Value | undefined {
    const json = this.#database.getSync(this.#prefix + key);
    return json === undefined ? undefined : JSON.parse(json);
  }

  put(key: string, value: Value): void {
    this.#stage({ type: 'put', key: this.#prefix + key, value: JSON.stringify(value) });
  }

  delete(key: string): void {
    this.#stage({ type: 'del', key: this.#prefix + key });
  }

  async *values({ gt, gte, lt, lte, reverse = false, limit = -1 }: KeyRange = {}): AsyncGenerator<Value> {
    const prefix = this.#prefix;
    const from = gte === undefined ? { gt: prefix + (gt ?? '') } : { gte: prefix + gte };
    const to = lte === undefined ? { lt: prefix + (lt ?? AFTER_EVERY_KEY) } : { lte: prefix + lte };
    for await (const json of this.#database.values({ ...from, ...to, reverse, limit }))
      yield JSON.parse(json);
  }
}
