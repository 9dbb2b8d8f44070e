// Exact counts of each pool, with no transaction and no hot item. See docs/internals/decisions/4-census.md.

import { range } from 'd3-array';
import type { Level } from '../../../core/level.ts';
import { settleAll } from '../../platform/batching.ts';
import { SET_STAMP } from '../../platform/items.ts';
import { listedItem, mainKey, singletonKey } from '../../platform/keys.ts';
import { Store } from '../../platform/store.ts';
import type { Attributes } from '../../platform/table.ts';
import { openEntity } from './entities.ts';
import { PLAY_ITEMS } from './items.ts';
import { addCounts, type Counts, countLevel, describeLevel, type Pace } from './pool-counts.ts';

/** A node with this many tasks still fits one write unit. */
const SLOTS = 24;
/** A count reads this many nodes of each tier. Only those beyond them are summed up in the next. */
const NODES_READ = 256;

interface Node {
  uid: string;
  /** In tier 0 a slot stands for a level, and above that for a node of the tier below. */
  tier: number;
  index: number;
}

/** The entries that wait for a node's running write, and will share its next. */
interface Batch {
  slots: Map<string, string>;
  written: Promise<void>;
}

const idOf = ({ tier, index }: Node): string => `${index}-${tier}`;

/** An entry starts with the count of writes of what it describes, so that a later one sorts higher. */
function toEntry(writes: number, text: string): string {
  const digits = writes.toString(36);
  return `${digits.length}${digits} ${text}`;
}

/** An entry of this many writes holds a level's hash, and stands for that level as it is now. */
const POINTER = toEntry(0, '');

function slotsOf(item: Attributes | undefined): [slot: number, entry: string][] {
  return Object.entries(item ? PLAY_ITEMS.census.open<Record<string, string>>(item) : {})
    .filter(([name]) => /^s\d+$/.test(name))
    .map(([name, entry]) => [Number(name.slice(1)), entry]);
}

export class Census extends Store {
  /**
   * A game's first levels are those that everyone plays. A count reads this many of them afresh, which spares each
   * of those plays a write. The fault tests lower it, to have levels of both kinds.
   */
  static readAfresh = 240;

  readonly #waiting = new Map<string, Batch>();
  readonly #running = new Map<string, Promise<unknown>>();

  /** Has a level counted until it is recorded. Call it before the level is stored, so that no crash can hide it. */
  enlist(uid: string, ordinal: number, hash: string): Promise<void> {
    return this.#post(uid, 0, ordinal, POINTER + hash);
  }

  /** Records a level as it was at its `writes`. Doing so twice, or late, changes nothing. */
  async record(uid: string, ordinal: number, writes: number, description: string): Promise<void> {
    if (ordinal >= Census.readAfresh) await this.#post(uid, 0, ordinal, toEntry(writes, description));
  }

  async count(uid: string): Promise<Map<string, Counts>> {
    const { used = 0 } = (await this.table.get(singletonKey(PLAY_ITEMS.ordinals, uid), 'strong')) ?? {};
    const nodes: Node[] = [];
    for (let tier = 0, first = 0, slots = Number(used); slots > first; tier++, first = NODES_READ) {
      slots = Math.ceil(slots / SLOTS);
      const indexes = range(Math.floor(first / SLOTS), Math.min(slots, NODES_READ));
      nodes.push(...indexes.map((index) => ({ uid, tier, index })));
    }
    const pools = new Map<string, Counts>();
    await settleAll(nodes.map(async (node) => this.#sumInto(pools, node, await this.#read(node))));
    return pools;
  }

  async #sumInto(
    pools: Map<string, Counts>,
    { uid, tier, index }: Node,
    item: Attributes | undefined,
  ): Promise<void> {
    const countsOf = async (slot: number, entry: string): Promise<[string, Partial<Counts>][]> => {
      const text = entry.slice(entry.indexOf(' ') + 1);
      if (tier > 0) return JSON.parse(text);
      if (!entry.startsWith(POINTER)) return [countLevel(text)];
      const stored = await this.table.get(mainKey(PLAY_ITEMS.level, uid, text), 'strong');
      const state =
        stored && openEntity<{ level: Level; pace?: Pace }, number>(PLAY_ITEMS.level, stored).state;
      // It may never have been stored, or someone else may have stored it first under another ordinal.
      return state?.level.ordinal === index * SLOTS + slot
        ? [countLevel(describeLevel(state.level, state.pace))]
        : [];
    };
    for (const counted of await settleAll(slotsOf(item).map((slot) => countsOf(...slot))))
      for (const [pool, counts] of counted) addCounts(pools, pool, counts);
  }

  #read(node: Node): Promise<Attributes | undefined> {
    return this.table.get(mainKey(PLAY_ITEMS.census, node.uid, idOf(node)), 'strong');
  }

  /** An instance writes a node once at a time, so a batch of levels costs a few writes and not one each. */
  #post(uid: string, tier: number, position: number, entry: string): Promise<void> {
    const node = { uid, tier, index: Math.floor(position / SLOTS) };
    const key = `${uid} ${idOf(node)}`;
    let batch = this.#waiting.get(key);
    if (!batch) {
      const slots = new Map<string, string>();
      const written = Promise.resolve(this.#running.get(key)).then(() => {
        this.#waiting.delete(key);
        return this.#write(node, slots);
      });
      const ended: Promise<unknown> = written
        .catch(() => {}) // its callers are told
        .then(() => this.#running.get(key) === ended && this.#running.delete(key));
      batch = { slots, written };
      this.#waiting.set(key, batch);
      this.#running.set(key, ended);
    }
    const slot = `s${position % SLOTS}`;
    if (entry > (batch.slots.get(slot) ?? '')) batch.slots.set(slot, entry);
    return batch.written;
  }

  async #write(node: Node, slots: Map<string, string>): Promise<void> {
    // Each failure shows at least one entry to be out of date, so this ends.
    for (let due = [...slots]; due.length > 0 && !(await this.#setIfLater(node, due)); ) {
      const stored = await this.#read(node);
      due = due.filter(([slot, entry]) => entry > String(stored?.[slot] ?? ''));
    }
    if (node.index < NODES_READ) return;

    const item = await this.#read(node);
    const pools = new Map<string, Counts>();
    await this.#sumInto(pools, node, item);
    const text = JSON.stringify([...pools], (_, value) => value || undefined);
    await this.#post(node.uid, node.tier + 1, node.index, toEntry(Number(item?.writes), text));
  }

  #setIfLater(node: Node, entries: [slot: string, entry: string][]): Promise<boolean> {
    const { pk, sk, list } = listedItem(PLAY_ITEMS.census, node.uid, idOf(node));
    const slots = entries.map(([slot]) => slot);
    const values = Object.fromEntries(entries.map(([slot, entry]) => [`:${slot}`, entry]));
    return this.table.updateIf(
      { pk, sk },
      {
        text: `SET ${SET_STAMP}, #list = :list, ${slots.map((slot) => `#${slot} = :${slot}`).join(', ')} ADD #writes :one`,
        values: { ...PLAY_ITEMS.census.stampValues, ':list': list, ':one': 1, ...values },
      },
      { text: slots.map((slot) => `(attribute_not_exists(#${slot}) OR #${slot} < :${slot})`).join(' AND ') },
    );
  }
}
