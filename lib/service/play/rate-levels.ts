import { restate } from '../../core/engine/rebuild.ts';
import { applyToLevel, learnTerms } from '../../core/engine/steps.ts';
import type { OutcomeRecord } from '../../core/outcome.ts';
import type { Rules } from '../../core/rules.ts';
import { byGame } from '../games/by-game.ts';
import { type Game, isOfEarlierModel } from '../games/store/games.ts';
import { groupBy } from '../platform/batching.ts';
import type { Consumer } from '../platform/consumer.ts';
import { type Delivery, isolate } from '../platform/consumer.ts';
import type { Entry } from '../platform/fold.ts';
import { fold, type Side } from '../platform/fold.ts';
import type { Table } from '../platform/table.ts';
import { createSeals } from './seal.ts';
import type { LevelEntity, StoredLevel } from './store/levels.ts';
import { LevelStore } from './store/levels.ts';
import { LogStore } from './store/log.ts';
import { logId, playerHashOf } from './store/log-ids.ts';
import type { EvidenceMessage } from './store/messages.ts';
import { evidenceMessageSchema } from './store/messages.ts';
import type { LearnedRules } from './store/terms.ts';
import { TermStore } from './store/terms.ts';
import { TombstoneStore } from './store/tombstones.ts';

interface LevelInput {
  id: string;
  record: OutcomeRecord;
  aliveIn?: number | undefined;
}

/** Some sixty outcomes a write, while the level still fits the one read unit that every player pays for it. */
const LAST_CAPACITY = 3000;

/** Stands in for the mark of an erased player's outcome, so that it is neither applied nor logged. */
const NO_POSITION = 0;

/** Applies players' records to their levels, and completes the log. */
export const levelConsumer: Consumer<EvidenceMessage> = {
  schema: evidenceMessageSchema,
  consume: ({ table }, deliveries) => byGame(table, deliveries, (game, own) => rateGame(table, game, own)),
};

async function rateGame(table: Table, game: Game, deliveries: Delivery<EvidenceMessage>[]): Promise<number> {
  const inputs = deliveries.flatMap((delivery) => {
    const { records, aliveIn } = delivery.message;
    return records.map((record) => ({ id: logId(game.uid, record.outcome), record, aliveIn, delivery }));
  });
  // A standard queue keeps no order, but within a batch it can be restored.
  inputs.sort((a, b) => a.record.receivedAt - b.record.receivedAt);

  const learned = await TermStore.of(table).rulesOf(game, 'strong');
  const applied = await Promise.all(
    Array.from(
      groupBy(inputs, ({ record }) => record.outcome.level),
      ([level, own]) =>
        isolate(
          own.map(({ delivery }) => delivery),
          () => rateLevel(table, game, learned.rules, level, own),
        ),
    ),
  );

  const fresh = new Set(applied.flatMap((ids) => [...(ids ?? [])]));
  const records = inputs.filter(({ id }) => fresh.delete(id)).map(({ record }) => record);
  await learn(table, game, learned, records);
  return records.length;
}

/**
 * Does without the queue what it would do with one record, from the terms and the level as the caller read them.
 * It throws if the level has been written since.
 */
export async function rateLevelAtOnce(
  table: Table,
  game: Game,
  learned: LearnedRules,
  level: LevelEntity,
  record: OutcomeRecord,
): Promise<void> {
  const inputs = [{ id: logId(game.uid, record.outcome), record }];
  const applied = await rateLevel(table, game, learned.rules, record.outcome.level, inputs, level);
  if (applied.size > 0) await learn(table, game, learned, [record]);
}

async function learn(
  table: Table,
  game: Game,
  learned: LearnedRules,
  records: OutcomeRecord[],
): Promise<void> {
  const terms = learnTerms(
    learned.rules,
    records.filter((record) => !isOfEarlierModel(game, record)),
  );
  if (terms !== learned.rules.terms) await TermStore.of(table).offer(game.uid, learned, terms);
}

/** Returns the outcomes that were new, and not void. With `given`, it makes one attempt, on that copy of the level. */
async function rateLevel(
  table: Table,
  game: Game,
  rules: Rules,
  id: string,
  inputs: LevelInput[],
  given?: LevelEntity,
): Promise<Set<string>> {
  const { uid } = game;
  const voided = new Set<string>();
  /** The records that the log is not known to hold beside a position. */
  const unlogged = new Map(inputs.map((input) => [input.id, input.record]));
  const aliveIn = new Map(inputs.map((input) => [input.id, input.aliveIn]));
  const writeMark = async ([entry, position]: Entry<number>, sealed = false): Promise<void> => {
    await LogStore.of(table).mark(uid, entry, { position, record: unlogged.get(entry) }, sealed);
    unlogged.delete(entry);
  };
  const seals = createSeals(table, uid);

  const side: Side<StoredLevel, number, LevelInput> = {
    capacity: LAST_CAPACITY,
    async read() {
      const entity = given ?? (await LevelStore.of(table).get(uid, id, 'strong'));
      if (!entity) throw new Error('Evidence names a level that is not stored');
      return seals.withoutMarked(entity);
    },
    async readMark(entry, consistency) {
      const { record, position, void: isVoid } = await LogStore.of(table).get(uid, entry, consistency);
      if (isVoid) voided.add(entry);
      const logged = record && position;
      // Asked after the log: marks are deleted only behind a tombstone, so without one none is missing.
      const erased =
        !logged && (await TombstoneStore.of(table).isErased(uid, playerHashOf(entry), aliveIn.get(entry)));
      if (logged || erased) unlogged.delete(entry);
      return erased ? NO_POSITION : position;
    },
    writeMark,
    apply(state, { id: entry, record }) {
      const own = isOfEarlierModel(game, record) ? restate(rules, state.level, record) : record;
      const level = voided.has(entry) ? state.level : applyToLevel(rules, state.level, [own]);
      const position = state.position + 1;
      return { state: { ...state, level, position }, mark: position };
    },
    async write(entity) {
      const written = await LevelStore.of(table).write(uid, entity);
      if (written) seals.noteWrite(entity);
      else if (given) throw new Error('Someone else wrote the level first');
      return written;
    },
  };

  const { marks, applied } = await fold(side, inputs);
  await seals.markAll(
    [...marks].filter(([entry]) => unlogged.has(entry)),
    writeMark,
  );
  return new Set([...applied].filter((entry) => !voided.has(entry)));
}
