import type { OutcomeRecord } from '../../../core/outcome.ts';
import { SET_STAMP } from '../../platform/items.ts';
import type { ListPage, PageRequest } from '../../platform/lists.ts';
import { Store } from '../../platform/store.ts';
import type { Attributes, Consistency } from '../../platform/table.ts';
import { PLAY_ITEMS } from './items.ts';
import { logKey, OUTCOME_PREFIX, orderAttributes, playerHashOf, playerPartition } from './log-ids.ts';
import { ERASED, type PlayerEntity, PlayerStore } from './players.ts';

/** An outcome's two marks. Each is set once, and says that one side has applied it. */
export interface Marks {
  record?: OutcomeRecord | undefined;
  /** The outcome's place in its level's order, from 1. */
  position?: number | undefined;
}

/** What a log item holds. */
export interface LogItem extends Marks {
  /** A rebuild leaves it out. */
  void?: true | undefined;
  /** The generation that was in force when it was made void. */
  voidedIn?: number | undefined;
}

export interface LogEntry extends LogItem {
  record: OutcomeRecord;
}

function openMarks(item: Attributes): LogItem {
  const {
    record,
    position,
    void: isVoid,
    voidedIn,
  } = PLAY_ITEMS.outcome.open<{ record?: string; position?: number; void?: boolean; voidedIn?: number }>(
    item,
  );
  return {
    record: record === undefined ? undefined : JSON.parse(record),
    position,
    void: isVoid || undefined,
    voidedIn,
  };
}

export class LogStore extends Store {
  async get(uid: string, id: string, consistency: Consistency = 'strong'): Promise<LogItem> {
    const item = await this.table.get(logKey(uid, id), consistency);
    return item ? openMarks(item) : {};
  }

  /** An outcome wherever it is, unless its player is erased. It is in their `last` before it is in the log. */
  async find(uid: string, id: string): Promise<LogEntry | undefined> {
    const player = await PlayerStore.of(this.table).byHash(uid, playerHashOf(id));
    if (!player || player === ERASED) return undefined;
    const item = await this.get(uid, id);
    const record = item.record ?? player.last.find(([entry]) => entry === id)?.[1];
    return record && { ...item, record };
  }

  /** A seal on the final outcome of a level's write says that all the others have their positions. */
  async isSealed(uid: string, id: string): Promise<boolean> {
    return (await this.table.get(logKey(uid, id), 'eventual'))?.sealed === true;
  }

  /** Sets the given marks, unless they are set already. */
  async mark(uid: string, id: string, { record, position }: Marks, sealed = false): Promise<void> {
    const key = logKey(uid, id);
    const ofRecord = record && { record: JSON.stringify(record), ...orderAttributes(key, record.sequence) };
    const given = Object.entries({ ...ofRecord, position, sealed }).filter(([, value]) => value);
    await this.table.update(key, {
      text: `SET ${SET_STAMP}${given.map(([name]) => `, #${name} = if_not_exists(#${name}, :${name})`).join('')}`,
      values: {
        ...PLAY_ITEMS.outcome.stampValues,
        ...Object.fromEntries(given.map(([name, value]) => [`:${name}`, value])),
      },
    });
  }

  async setVoid(uid: string, id: string, isVoid: boolean, generation: number): Promise<void> {
    await this.table.update(logKey(uid, id), {
      text: `SET ${SET_STAMP}, #void = :void, #voidedIn = :generation`,
      values: { ...PLAY_ITEMS.outcome.stampValues, ':void': isVoid, ':generation': generation },
    });
  }

  /** A page of a player's log, in no order, with the records that are so far only in the player. */
  async entries(
    uid: string,
    player: PlayerEntity,
    { limit, cursor }: PageRequest,
  ): Promise<ListPage<LogEntry>> {
    const low = `${OUTCOME_PREFIX}${cursor ?? ''}!`;
    const end = `${OUTCOME_PREFIX}~`;
    const pk = playerPartition(uid, player.state.id);
    const { items, after } = await this.table.query({ partition: pk, between: [low, end], limit });
    const high = after ? String(after.sk) : end;

    const entries = new Map(items.map((item) => [String(item.sk), openMarks(item)]));
    for (const [id, record] of player.last) {
      const { sk } = logKey(uid, id);
      if (sk >= low && sk <= high)
        entries.set(sk, { ...entries.get(sk), record: entries.get(sk)?.record ?? record });
    }
    return {
      items: [...entries.values()].filter((entry): entry is LogEntry => entry.record !== undefined),
      cursor: after && high.slice(OUTCOME_PREFIX.length),
    };
  }
}
