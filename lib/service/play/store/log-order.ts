// Finds a player's outcomes by sequence number, though the log is stored by id. Most logs are short, and are simply
// read whole. So only an outcome past the first 500 pays for a place in an index, and those 500 share one item.

import type { OutcomeRecord } from '../../../core/outcome.ts';
import { settleAll } from '../../platform/batching.ts';
import { SET_STAMP } from '../../platform/items.ts';
import { hashId } from '../../platform/keys.ts';
import { retry } from '../../platform/retry.ts';
import { Store } from '../../platform/store.ts';
import type { Key } from '../../platform/table.ts';
import { PLAY_ITEMS } from './items.ts';
import { type LogEntry, LogStore } from './log.ts';
import {
  logId,
  logKey,
  ORDER_INDEX,
  OUTCOME_PREFIX,
  orderKey,
  playerPartition,
  SHORT_LOG,
} from './log-ids.ts';
import type { PlayerEntity } from './players.ts';

/** `hash` is that of the outcome's id. */
type Place = [sequence: number, hash: string];

const firstOutcomesKey = (uid: string, player: string): Key => ({
  pk: playerPartition(uid, player),
  sk: 'firstOutcomes',
});

export class LogOrder extends Store {
  /** The outcomes from one sequence number to another, both included, in order. */
  async between(uid: string, player: PlayerEntity, low: number, high: number): Promise<LogEntry[]> {
    const found = await (player.state.sequence <= SHORT_LOG
      ? this.#whole(uid, player)
      : this.#indexed(uid, player, low, high));
    return found
      .filter(({ record: { sequence } }) => sequence >= low && sequence <= high)
      .sort((a, b) => a.record.sequence - b.record.sequence);
  }

  /** For a log that has just outgrown being read whole. It is safe to repeat. */
  async outgrow(uid: string, player: PlayerEntity): Promise<void> {
    const records = (await this.#whole(uid, player)).map(({ record }) => record);
    await this.#noteFirst(uid, player.state.id, records);
  }

  /** For the records of a long log that format 1 stored. */
  async index(uid: string, player: string, records: readonly OutcomeRecord[]): Promise<void> {
    await this.#noteFirst(uid, player, records);
    await settleAll(
      records
        .filter(({ sequence }) => sequence > SHORT_LOG)
        .map((record) => LogStore.of(this.table).mark(uid, logId(uid, record.outcome), { record })),
    );
  }

  async #noteFirst(uid: string, player: string, records: readonly OutcomeRecord[]): Promise<void> {
    const places = records
      .filter(({ sequence }) => sequence <= SHORT_LOG)
      .map(
        ({ sequence, outcome }) =>
          `${sequence} ${logKey(uid, logId(uid, outcome)).sk.slice(OUTCOME_PREFIX.length)}`,
      );
    if (places.length === 0) return;
    await this.table.update(firstOutcomesKey(uid, player), {
      text: `SET ${SET_STAMP} ADD #places :places`,
      values: { ...PLAY_ITEMS.firstOutcomes.stampValues, ':places': new Set(places) },
    });
  }

  async #whole(uid: string, player: PlayerEntity): Promise<LogEntry[]> {
    const all: LogEntry[] = [];
    let cursor: string | undefined;
    do {
      const page = await LogStore.of(this.table).entries(uid, player, { limit: 2 * SHORT_LOG, cursor });
      all.push(...page.items);
      cursor = page.cursor;
    } while (cursor);
    return all;
  }

  /** An index lags, and sequence numbers have no gaps, so a short answer is asked for again. */
  async #indexed(uid: string, player: PlayerEntity, low: number, high: number): Promise<LogEntry[]> {
    const unmarked = new Map(player.last);
    const ids = await retry("reading a log's order", async () => {
      const places = await settleAll([
        this.#firstPlaces(uid, player, low),
        this.#laterPlaces(uid, player, low, high),
      ]);
      const bySequence = new Map(
        places.flat().map(([sequence, hash]) => [sequence, hashId(uid, player.state.id) + hash]),
      );
      for (const [id, { sequence }] of unmarked) bySequence.set(sequence, id);
      const wanted = [...bySequence].filter(([sequence]) => sequence >= low && sequence <= high);
      return wanted.length > high - low ? wanted.map(([, id]) => id) : undefined;
    });
    const entries = await settleAll(
      ids.map(async (id) => {
        const item = await LogStore.of(this.table).get(uid, id);
        const record = item.record ?? unmarked.get(id);
        return record ? [{ ...item, record }] : [];
      }),
    );
    return entries.flat();
  }

  async #firstPlaces(uid: string, { state }: PlayerEntity, low: number): Promise<Place[]> {
    const item = low <= SHORT_LOG && (await this.table.get(firstOutcomesKey(uid, state.id), 'strong'));
    const places = item ? PLAY_ITEMS.firstOutcomes.open<{ places: Set<string> }>(item).places : [];
    return Array.from(places, (place) => place.split(' ')).map(([sequence, hash = '']) => [
      Number(sequence),
      hash,
    ]);
  }

  async #laterPlaces(uid: string, { state }: PlayerEntity, low: number, high: number): Promise<Place[]> {
    const items = await this.table.queryAll({
      index: ORDER_INDEX,
      partition: playerPartition(uid, state.id),
      between: [orderKey(low), orderKey(high)],
    });
    return items.map((item) => [
      Number(item[ORDER_INDEX.sortKey]),
      String(item.sk).slice(OUTCOME_PREFIX.length),
    ]);
  }
}
