import { hashText } from '../../core/random.ts';
import { settleAll } from '../platform/batching.ts';
import { hashId, listedItem, MAIN } from '../platform/keys.ts';
import type { Attributes, Key, Table } from '../platform/table.ts';
import { MATCHING_ITEMS } from './items.ts';

export interface Pointer {
  key: string;
  /** What a reader may want to know without following it. */
  note?: string | undefined;
}

export type Range = [low: string, high: string, limit: number, descending?: boolean];

/** A label's place in a key. A collision costs a search a few wasted reads, and nothing else. */
export const tag = (label = ''): string => hashText(label).toString(36);
export const timeKey = (time: number): string => String(Math.ceil(time)).padStart(15, '0');
export const lastPart = (key: string): string => key.slice(key.lastIndexOf('#') + 1);
export const within = (prefix: string, limit: number): Range => [`${prefix}#`, `${prefix}#~`, limit];

/**
 * A sorted partition of pointers to one platform's rounds and tickets. They are only hints: whoever acts on one
 * reads the round or the ticket itself.
 */
export class Board {
  readonly #table: Table;
  readonly #head: Key & Attributes;
  #isListed = false;

  constructor(table: Table, uid: string, platform: string) {
    this.#table = table;
    this.#head = listedItem(MATCHING_ITEMS.platform, uid, hashId(uid, platform));
  }

  async read([low, high, limit, descending = false]: Range): Promise<Pointer[]> {
    const pointers: Pointer[] = [];
    let after: Attributes | undefined;
    do {
      const page = await this.#table.query({
        partition: this.#head.pk,
        between: [low, high],
        limit: limit - pointers.length,
        descending,
        after,
      });
      for (const { sk, note } of page.items)
        pointers.push({ key: String(sk), note: note as string | undefined });
      after = page.after;
    } while (after && pointers.length < limit);
    return pointers;
  }

  async has(key: string): Promise<boolean> {
    return (await this.#table.get(this.#key(key), 'strong')) !== undefined;
  }

  async add(pointers: readonly Pointer[]): Promise<void> {
    if (pointers.length === 0) return;
    // First, because deleting the game finds the partition through its main item.
    if (!this.#isListed && !(await this.has(MAIN))) await this.#table.put(this.#head);
    this.#isListed = true;
    const items = pointers.map(({ key, note }) => ({
      ...this.#key(key),
      ...MATCHING_ITEMS.pointer.stamp,
      note,
    }));
    await this.#table.putAll([...new Map(items.map((item) => [item.sk, item])).values()]);
  }

  /** For pointers that are nearly always there already, since a read costs a fifth of a write. */
  async ensure(pointers: readonly Pointer[]): Promise<void> {
    const held = await settleAll(pointers.map(({ key }) => this.has(key)));
    await this.add(pointers.filter((_, index) => !held[index]));
  }

  remove(keys: readonly string[]): Promise<void> {
    return this.#table.deleteAll(Array.from(new Set(keys), (key) => this.#key(key)));
  }

  /** For pointers that are seldom there. */
  async removeAny(keys: readonly string[]): Promise<void> {
    const held = await settleAll(keys.map((key) => this.has(key)));
    await this.remove(keys.filter((_, index) => held[index]));
  }

  #key(sk: string): Key {
    return { pk: this.#head.pk, sk };
  }
}
