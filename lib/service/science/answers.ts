import type { CountedAnswer } from '../../core/science/votes.ts';
import { groupBy, settleAll } from '../platform/batching.ts';
import { digest } from '../platform/digest.ts';
import type { ListPage, PageRequest } from '../platform/lists.ts';
import { Store } from '../platform/store.ts';
import type { Attributes } from '../platform/table.ts';
import { besideLevel, type LevelEntity } from '../play/store/levels.ts';
import { type LogEntry, LogStore } from '../play/store/log.ts';
import { SCIENCE_ITEMS } from './store/items.ts';

export type StoredAnswer = CountedAnswer & LogEntry;

const ANSWER_PREFIX = 'answer#';
const POINTER_HASH_LENGTH = 16;

/** Each task's list of its answers. */
export class AnswerStore extends Store {
  /** Written before the level, so that no answer which the level holds is missing. One that it never takes is passed over. */
  add(uid: string, level: string, logIds: readonly string[]): Promise<void> {
    const pointers = logIds.map((id) => ({
      ...besideLevel(uid, level, ANSWER_PREFIX + digest(POINTER_HASH_LENGTH, id)),
      ...SCIENCE_ITEMS.answer.stamp,
      id,
    }));
    return this.table.putAll(pointers);
  }

  /** All that this copy of the level holds, in its order. */
  async all(uid: string, level: LevelEntity): Promise<StoredAnswer[]> {
    const { pk } = besideLevel(uid, level.state.level.id, '');
    return this.#follow(
      uid,
      level,
      await this.table.queryAll({ partition: pk, between: [ANSWER_PREFIX, `${ANSWER_PREFIX}~`] }),
    );
  }

  async page(
    uid: string,
    level: LevelEntity,
    { limit, cursor = '' }: PageRequest,
  ): Promise<ListPage<StoredAnswer>> {
    const { pk, sk } = besideLevel(uid, level.state.level.id, `${ANSWER_PREFIX}${cursor}!`);
    const { items, after } = await this.table.query({
      partition: pk,
      between: [sk, `${ANSWER_PREFIX}~`],
      limit,
    });
    return {
      items: await this.#follow(uid, level, items),
      cursor: after && String(after.sk).slice(ANSWER_PREFIX.length),
    };
  }

  async #follow(uid: string, { last, state }: LevelEntity, pointers: Attributes[]): Promise<StoredAnswer[]> {
    const unmarked = new Map(last);
    const found = await settleAll(
      pointers.map(async (pointer) => {
        const { id } = SCIENCE_ITEMS.answer.open<{ id: string }>(pointer);
        const entry = await LogStore.of(this.table).find(uid, id);
        const position = entry?.position ?? unmarked.get(id);
        return entry && position && position <= state.position ? [{ ...entry, position }] : [];
      }),
    );
    const answers = found.flat().sort((a, b) => a.position - b.position);
    // A write that lost a race may have left a pointer to a player's second answer.
    return Array.from(
      groupBy(answers, ({ record }) => record.outcome.player).values(),
      (own) => own.find((answer) => !answer.void) ?? own[0],
    ).filter((answer) => answer !== undefined);
  }
}
