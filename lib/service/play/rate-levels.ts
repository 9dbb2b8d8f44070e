import { restate } from '../../core/engine/rebuild.ts';
import { applyToLevel, isCountedAnswer, learnTerms } from '../../core/engine/steps.ts';
import { countedResults, type Level } from '../../core/level.ts';
import type { OutcomeRecord } from '../../core/outcome.ts';
import type { Rules } from '../../core/rules.ts';
import { learnScience } from '../../core/science/votes.ts';
import { byGame } from '../games/by-game.ts';
import { type Game, isOfEarlierModel } from '../games/store/games.ts';
import { groupBy, settleAll } from '../platform/batching.ts';
import { type Consumer, type Delivery, isolate } from '../platform/consumer.ts';
import { type Entry, fold, type Side } from '../platform/fold.ts';
import type { Services } from '../platform/services.ts';
import type { Table } from '../platform/table.ts';
import { AnswerStore } from '../science/answers.ts';
import { mayOweGrades, sendGrades } from '../science/grading.ts';
import { ScienceStore } from '../science/store/state.ts';
import { createSeals } from './seal.ts';
import { type LevelEntity, LevelStore, type StoredLevel } from './store/levels.ts';
import { LogStore } from './store/log.ts';
import { logId, playerHashOf } from './store/log-ids.ts';
import { type EvidenceMessage, evidenceMessageSchema } from './store/messages.ts';
import { withResults } from './store/pool-counts.ts';
import { type LearnedRules, TermStore } from './store/terms.ts';
import { TombstoneStore } from './store/tombstones.ts';

interface LevelInput {
  id: string;
  record: OutcomeRecord;
  aliveIn?: number | undefined;
}

/** The level as each new outcome found it, by log id. Void outcomes are left out. */
type Applied = Map<string, Level>;

/** Some sixty outcomes a write, while the level still fits the one read unit that every player pays for it. */
const LAST_CAPACITY = 3000;

/** Stands in for the mark of an erased player's outcome, so that it is neither applied nor logged. */
const NO_POSITION = 0;

/** Applies players' records to their levels, completes the log, and has settled tasks' answers graded. */
export const levelConsumer: Consumer<EvidenceMessage> = {
  schema: evidenceMessageSchema,
  consume: (services, deliveries) =>
    byGame(services.table, deliveries, (game, own) => rateGame(services, game, own)),
};

async function rateGame(
  services: Services,
  game: Game,
  deliveries: Delivery<EvidenceMessage>[],
): Promise<number> {
  const inputs = deliveries.flatMap((delivery) => {
    const { records, aliveIn } = delivery.message;
    return records.map((record) => ({ id: logId(game.uid, record.outcome), record, aliveIn, delivery }));
  });
  // A standard queue keeps no order, but within a batch it can be restored.
  inputs.sort((a, b) => a.record.receivedAt - b.record.receivedAt);

  const learned = await TermStore.of(services.table).rulesOf(game, 'strong');
  const applied = await settleAll(
    Array.from(
      groupBy(inputs, ({ record }) => record.outcome.level),
      ([level, own]) =>
        isolate(
          own.map(({ delivery }) => delivery),
          () => rateLevel(services, game, learned.rules, level, own),
        ),
    ),
  );
  const all: Applied = new Map(applied.flatMap((own) => [...(own ?? [])]));
  await learn(services.table, game, learned, inputs, all);
  return all.size;
}

/**
 * Does without the queue what it would do with one record, from the terms and the level as the caller read them.
 * The caller must have read those, and then applied the record to its player. It throws if the level has been written since.
 */
export async function rateLevelAtOnce(
  services: Services,
  game: Game,
  learned: LearnedRules,
  level: LevelEntity,
  record: OutcomeRecord,
): Promise<void> {
  const inputs = [{ id: logId(game.uid, record.outcome), record }];
  await learn(
    services.table,
    game,
    learned,
    inputs,
    await rateLevel(services, game, learned.rules, record.outcome.level, inputs, level),
  );
}

/** The game-wide side. Each write is tried once: losing a batch of a sample is cheaper than queueing on a hot item. */
async function learn(
  table: Table,
  game: Game,
  learned: LearnedRules,
  inputs: LevelInput[],
  applied: Applied,
): Promise<void> {
  const rules = { ...learned.rules };
  for (const [id, record] of new Map(inputs.map((input) => [input.id, input.record]))) {
    const level = applied.get(id);
    if (!level) continue;
    if (!isOfEarlierModel(game, record)) rules.terms = learnTerms(rules, [record]);
    rules.science = learnScience(rules, level, record);
  }
  const { terms, science } = rules;
  await settleAll([
    ...(terms === learned.rules.terms ? [] : [TermStore.of(table).offer(game.uid, learned, terms)]),
    ...(science === learned.rules.science
      ? []
      : [ScienceStore.of(table).write(game.uid, { science, writes: learned.scienceWrites })]),
  ]);
}

/** With `given`, it makes one attempt, on that copy of the level. */
async function rateLevel(
  services: Services,
  game: Game,
  rules: Rules,
  id: string,
  inputs: LevelInput[],
  given?: LevelEntity,
): Promise<Applied> {
  const { table } = services;
  const { uid } = game;
  const log = LogStore.of(table);
  const voided = new Set<string>();
  const found: Applied = new Map();
  const answers: string[] = [];
  /** The records that the log is not known to hold beside a position. */
  const unlogged = new Map(inputs.map((input) => [input.id, input.record]));
  const aliveIn = new Map(inputs.map((input) => [input.id, input.aliveIn]));
  const writeMark = async ([entry, position]: Entry<number>, sealed = false): Promise<void> => {
    await log.mark(uid, entry, { position, record: unlogged.get(entry) }, sealed);
    unlogged.delete(entry);
  };
  const seals = createSeals(table, uid);
  let latest = given;
  let counted: LevelEntity | undefined;

  const side: Side<StoredLevel, number, LevelInput> = {
    capacity: LAST_CAPACITY,
    async read() {
      latest = given ?? (await LevelStore.of(table).get(uid, id, 'strong'));
      if (!latest) throw new Error('Evidence names a level that is not stored');
      return seals.withoutMarked(latest);
    },
    async readMark(entry, consistency) {
      // The record is newer than this copy of the level, and its player was alive to take it.
      if (given && unlogged.has(entry)) return undefined;
      const { record, position, void: isVoid } = await log.get(uid, entry, consistency);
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
      let { level } = state;
      // Even a void one, which may be restored.
      if (isCountedAnswer(level, record)) answers.push(entry);
      if (!voided.has(entry)) {
        found.set(entry, level);
        level = applyToLevel(
          rules,
          level,
          isOfEarlierModel(game, record) ? restate(rules, level, record) : record,
          entry,
        );
      }
      const position = state.position + 1;
      const isTask = level.gold === undefined && (level.consensus ?? level.retireAfter) !== undefined;
      const gained = isTask ? countedResults(level) - countedResults(state.level) : 0;
      const pace = withResults(state.pace, gained, record.receivedAt);
      return { state: { ...state, level, position, pace }, mark: position };
    },
    async write(entity) {
      await AnswerStore.of(table).add(uid, id, answers.splice(0));
      const written = await LevelStore.of(table).write(uid, entity);
      if (!written && given) throw new Error('Someone else wrote the level first');
      if (!written) return false;
      seals.noteWrite(entity);
      latest = counted = entity;
      return true;
    },
  };

  const { marks, applied } = await fold(side, inputs);
  if (latest && latest !== counted) await LevelStore.of(table).count(uid, latest);
  await seals.markAll(
    [...marks].filter(([entry]) => unlogged.has(entry)),
    writeMark,
  );
  if (latest && inputs.some(({ record }) => mayOweGrades(record)))
    await sendGrades(services, game, rules, latest);
  return new Map([...found].filter(([entry]) => applied.has(entry)));
}
