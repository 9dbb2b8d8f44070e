import type { Context, SQSBatchResponse, SQSEvent } from 'aws-lambda';
import { restate } from '../../core/engine/rebuild.ts';
import { applyToLevel, learnTerms } from '../../core/engine/steps.ts';
import type { OutcomeRecord } from '../../core/outcome.ts';
import type { Rules } from '../../core/rules.ts';
import { groupBy } from '../batching.ts';
import { type LevelMessage, levelMessageSchema } from '../queues/messages.ts';
import type { Entry } from '../store/entities.ts';
import { type Game, isOfEarlierModel } from '../store/games.ts';
import { logId, playerHashOf } from '../store/keys.ts';
import type { LevelEntity, StoredLevel } from '../store/levels.ts';
import type { Store } from '../store/store.ts';
import type { LearnedRules } from '../store/terms.ts';
import { consumeBatch, type Delivery, type Inbox, isolate } from './batch.ts';
import { byGame } from './by-game.ts';
import { fold, type Side } from './fold.ts';

export interface RateLevelsServices extends Inbox {
  store: Store;
}

interface LevelInput {
  id: string;
  record: OutcomeRecord;
  aliveIn?: number | undefined;
}

/** Some sixty outcomes a write, while the level still fits the one read unit that every player pays for it. */
const LAST_CAPACITY = 3000;

/** Stands in for the mark of an erased player's outcome, so that it is neither applied nor logged. */
const ERASED = 0;

/** Applies players' records to their levels, and completes the log. It also removes deleted games and erased players. */
export function createRateLevels(
  services: RateLevelsServices,
): (event: SQSEvent, context: Pick<Context, 'getRemainingTimeInMillis'>) => Promise<SQSBatchResponse> {
  const { store } = services;
  return (event, context) =>
    consumeBatch(services, event, levelMessageSchema, async (deliveries) => {
      const evidence = deliveries.filter(({ message }) => message.type === 'evidence');
      const removals = deliveries.filter(({ message }) => message.type !== 'evidence');
      const applied = await byGame(store.games, evidence, (game, own) => rateGame(store, game, own));
      const deadline = Date.now() + context.getRemainingTimeInMillis() / 4;
      await Promise.all(
        removals.map((delivery) =>
          isolate([delivery], async () =>
            (await import('./removals.ts')).remove(services, delivery, deadline),
          ),
        ),
      );
      return { OutcomesApplied: applied };
    });
}

async function rateGame(store: Store, game: Game, deliveries: Delivery<LevelMessage>[]): Promise<number> {
  const inputs = deliveries.flatMap((delivery) => {
    if (delivery.message.type !== 'evidence') return [];
    const { records, aliveIn } = delivery.message;
    return records.map((record) => ({ id: logId(game.uid, record.outcome), record, aliveIn, delivery }));
  });
  // A standard queue keeps no order, but within a batch it can be restored.
  inputs.sort((a, b) => a.record.receivedAt - b.record.receivedAt);

  const learned = await store.terms.rulesOf(game, 'strong');
  const applied = await Promise.all(
    Array.from(
      groupBy(inputs, ({ record }) => record.outcome.level),
      ([level, own]) =>
        isolate(
          own.map(({ delivery }) => delivery),
          () => rateLevel(store, game, learned.rules, level, own),
        ),
    ),
  );

  const fresh = new Set(applied.flatMap((ids) => [...(ids ?? [])]));
  const records = inputs.filter(({ id }) => fresh.delete(id)).map(({ record }) => record);
  await learn(store, game, learned, records);
  return records.length;
}

/**
 * Does without the queue what it would do with one record, from the terms and the level as the caller read them.
 * It throws if the level has been written since.
 */
export async function rateLevelAtOnce(
  store: Store,
  game: Game,
  learned: LearnedRules,
  level: LevelEntity,
  record: OutcomeRecord,
): Promise<void> {
  const inputs = [{ id: logId(game.uid, record.outcome), record }];
  const applied = await rateLevel(store, game, learned.rules, record.outcome.level, inputs, level);
  if (applied.size > 0) await learn(store, game, learned, [record]);
}

async function learn(
  store: Store,
  game: Game,
  learned: LearnedRules,
  records: OutcomeRecord[],
): Promise<void> {
  const terms = learnTerms(
    learned.rules,
    records.filter((record) => !isOfEarlierModel(game, record)),
  );
  if (terms !== learned.rules.terms) await store.terms.offer(game.uid, learned, terms);
}

/** The level, without its `last` if one read shows that all of it is marked. */
async function readLevel(store: Store, uid: string, id: string, given?: LevelEntity): Promise<LevelEntity> {
  const entity = given ?? (await store.levels.get(uid, id, 'strong'));
  if (!entity) throw new Error('Evidence names a level that is not stored');
  const seal = sealOf(entity.last);
  return seal && (await store.log.isSealed(uid, seal)) ? { ...entity, last: [] } : entity;
}

/** The entry that is marked after the others of its write, and then answers for them. A lone one needs no seal. */
function sealOf(last: LevelEntity['last']): string | undefined {
  return last.length > 1 ? last.at(-1)?.[0] : undefined;
}

/** Returns the outcomes that were new, and not void. With `given`, it makes one attempt, on that copy of the level. */
async function rateLevel(
  store: Store,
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
    await store.log.mark(uid, entry, { position, record: unlogged.get(entry) }, sealed);
    unlogged.delete(entry);
  };
  let seal: string | undefined;

  const side: Side<StoredLevel, number, LevelInput> = {
    capacity: LAST_CAPACITY,
    read: () => readLevel(store, uid, id, given),
    async readMark(entry, consistency) {
      const { record, position, void: isVoid } = await store.log.get(uid, entry, consistency);
      if (isVoid) voided.add(entry);
      const logged = record && position;
      // Asked after the log: marks are deleted only behind a tombstone, so without one none is missing.
      const erased = !logged && (await store.erasure.isErased(uid, playerHashOf(entry), aliveIn.get(entry)));
      if (logged || erased) unlogged.delete(entry);
      return erased ? ERASED : position;
    },
    writeMark,
    apply(state, { id: entry, record }) {
      const own = isOfEarlierModel(game, record) ? restate(rules, state.level, record) : record;
      const level = voided.has(entry) ? state.level : applyToLevel(rules, state.level, [own]);
      const position = state.position + 1;
      return { state: { ...state, level, position }, mark: position };
    },
    async write(entity) {
      const written = await store.levels.write(uid, entity);
      if (written) seal = sealOf(entity.last);
      else if (given) throw new Error('Someone else wrote the level first');
      return written;
    },
  };

  const { marks, applied } = await fold(side, inputs);
  const due = [...marks].filter(([entry]) => unlogged.has(entry));
  await Promise.all(due.filter(([entry]) => entry !== seal).map((entry) => writeMark(entry)));
  const closing = due.find(([entry]) => entry === seal);
  if (closing) await writeMark(closing, true);
  return new Set([...applied].filter((entry) => !voided.has(entry)));
}
