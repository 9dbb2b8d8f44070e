import type { SQSBatchResponse, SQSEvent } from 'aws-lambda';
import { sum } from 'd3-array';
import { applyToPlayer, recycle } from '../../core/engine/steps.ts';
import { rulesFor } from '../../core/experiments/enrolment.ts';
import { describeIssues } from '../../core/input.ts';
import {
  CONFLICT_REASON,
  type OutcomeRecord,
  type QueuedOutcome,
  queuedOutcomeSchema,
  type Receipt,
  sameOutcome,
} from '../../core/outcome.ts';
import { createPlayer, type Player } from '../../core/player.ts';
import type { Rules } from '../../core/rules.ts';
import type { Cycle, Overflow } from '../../core/selection/seen.ts';
import { groupBy, memoize } from '../batching.ts';
import { readEnrolment } from '../enrolments.ts';
import {
  evidenceMessages,
  type FifoMessage,
  fifoMessageSchema,
  type PlayerMessage,
} from '../queues/messages.ts';
import type { Queue } from '../queues/queue.ts';
import type { Game } from '../store/games.ts';
import { logId } from '../store/keys.ts';
import type { LevelEntity } from '../store/levels.ts';
import type { Store } from '../store/store.ts';
import type { Consistency } from '../store/table.ts';
import type { LearnedRules } from '../store/terms.ts';
import { consumeBatch, type Delivery, type Inbox, isolate } from './batch.ts';
import { byGame } from './by-game.ts';
import { fold, type Side } from './fold.ts';
import { watchForLulls } from './lulls.ts';
import { rateLevelAtOnce } from './rate-levels.ts';

export interface RatePlayersServices extends Inbox {
  store: Store;
  evidence: Queue;
}

type PlayerInput = { player: string; delivery: Delivery<PlayerMessage> } & (
  | { id: string; outcome: QueuedOutcome; receipt: Receipt }
  | { id: undefined; cycle: Cycle }
);

/** What all the players of one game in one batch share. */
interface Batch {
  store: Store;
  game: Game;
  learned: Promise<LearnedRules>;
  level(id: string): Promise<LevelEntity>;
  /** The outcomes whose log items have both marks. */
  finished: Set<string>;
}

/** A live player's write holds one record and fits a write unit. An import packs some fifteen to a write. */
const LAST_CAPACITY = 7000;

/** Applies outcomes to their players, and passes the records on for the levels. It also places tickets. */
export function createRatePlayers(
  services: RatePlayersServices,
): (event: SQSEvent) => Promise<SQSBatchResponse> {
  const followsLull = watchForLulls();
  return (event) =>
    consumeBatch(services, event, fifoMessageSchema, async (deliveries) => {
      const { store } = services;
      const quiet = followsLull();
      const [applied] = await Promise.all([
        byGame(store.games, ofType('outcomes', deliveries), (game, own) =>
          rateGame(services, game, own, quiet),
        ),
        byGame(store.games, ofType('match', deliveries), async (game, own) =>
          (await import('./match-tickets.ts')).matchTickets(store, game, own),
        ),
      ]);
      return { OutcomesApplied: applied };
    });
}

function ofType<Type extends FifoMessage['type']>(
  type: Type,
  deliveries: Delivery<FifoMessage>[],
): Delivery<Extract<FifoMessage, { type: Type }>>[] {
  return deliveries.filter(
    (delivery): delivery is Delivery<Extract<FifoMessage, { type: Type }>> => delivery.message.type === type,
  );
}

async function rateGame(
  services: RatePlayersServices,
  game: Game,
  deliveries: Delivery<PlayerMessage>[],
  quiet: boolean,
): Promise<number> {
  const inputs = deliveries.flatMap((delivery) => inputsOf(game, delivery));
  // Outcomes that come together cannot all meet the levels as the one before left them, so cheaper reads will do.
  const crowded = deliveries.length > 1;
  const aliveIn = crowded ? await services.store.erasure.recentEpoch(game.uid) : undefined;
  const batch = openBatch(services.store, game, inputs, crowded ? 'eventual' : 'strong');
  const toSend = new Map<string, OutcomeRecord>();
  const counts = await Promise.all(
    Array.from(
      groupBy(inputs, ({ player }) => player),
      ([player, own]) =>
        isolate(
          own.map(({ delivery }) => delivery),
          async () => {
            const { marks, applied } = await fold(playerSide(batch, player), own);
            for (const input of own) {
              const record = input.id === undefined ? undefined : marks.get(input.id);
              if (input.id === undefined || !record) continue;
              // The stored record goes on even if it is not new: whoever stored it may have died before sending it.
              if (!batch.finished.has(input.id)) toSend.set(input.id, record);
              if (!sameOutcome(record.outcome, input.outcome))
                rejectOutcome(input.delivery, input.outcome, CONFLICT_REASON);
            }
            return applied.size;
          },
        ),
    ),
  );

  const records = [...toSend.values()];
  const send = (): Promise<void> => services.evidence.send(evidenceMessages(game, records, aliveIn));
  const [only] = records;
  // The level's fold applies a record once, however far a failed attempt got.
  await (quiet && only && records.length === 1 ? skipQueue(batch, only).catch(send) : send());
  return sum(counts);
}

/** The evidence queue is there to gather batches. In a quiet game it has none to gather, and is a fifth of the bill. */
async function skipQueue({ store, game, learned, level }: Batch, record: OutcomeRecord): Promise<void> {
  await rateLevelAtOnce(store, game, await learned, await level(record.outcome.level), record);
}

function rejectOutcome(delivery: Delivery<PlayerMessage>, outcome: unknown, reason: string): void {
  delivery.reject(reason, { ...delivery.message, outcomes: [outcome], cycles: undefined });
}

function inputsOf(game: Game, delivery: Delivery<PlayerMessage>): PlayerInput[] {
  const {
    outcomes,
    cycles = [],
    key,
    receivedAt = Number(delivery.record.attributes.SentTimestamp),
  } = delivery.message;
  const inputs: PlayerInput[] = [];
  for (const given of outcomes) {
    const { data: outcome, error } = queuedOutcomeSchema.safeParse(given);
    if (error) rejectOutcome(delivery, given, describeIssues(error));
    else
      inputs.push({
        id: logId(game.uid, outcome),
        player: outcome.player,
        outcome,
        receipt: { receivedAt, key },
        delivery,
      });
  }
  return [...inputs, ...cycles.map(({ player, ...cycle }) => ({ id: undefined, player, cycle, delivery }))];
}

function openBatch(
  store: Store,
  game: Game,
  inputs: readonly PlayerInput[],
  consistency: Consistency,
): Batch {
  const { uid } = game;
  const learned = store.terms.rulesOf(game, consistency);
  const stored = memoize((id) => store.levels.get(uid, id, consistency));
  // Asked for now, these travel in the same call as the players. A failure surfaces where one is awaited.
  void Promise.allSettled([learned, ...inputs.map((input) => input.id && stored(input.outcome.level))]);
  const level = memoize(
    async (id) => (await stored(id)) ?? store.levels.ensure(uid, (await learned).rules, id),
  );
  return { store, game, learned, level, finished: new Set() };
}

function playerSide(
  { store, game, learned, level, finished }: Batch,
  id: string,
): Side<Player, OutcomeRecord, PlayerInput> {
  const { uid } = game;
  const overflows: Overflow[] = [];
  let rules: Rules;
  return {
    capacity: LAST_CAPACITY,
    async read() {
      const [stored, { rules: gameRules }, enrolment] = await Promise.all([
        store.players.get(uid, id),
        learned,
        readEnrolment(store, game, id),
      ]);
      rules = rulesFor(gameRules, enrolment);
      if (stored?.erased) return undefined;
      return stored ?? { writes: 0, state: createPlayer(rules, id), last: [] };
    },
    async readMark(entry, consistency) {
      const { record, position } = await store.log.get(uid, entry, consistency);
      if (record && position) finished.add(entry);
      return record;
    },
    writeMark: ([entry, record]) => store.log.mark(uid, entry, { record }),
    async apply(player, input) {
      if (input.id === undefined) return { state: recycle(player, input.cycle) };
      const { outcome, receipt } = input;
      const step = applyToPlayer(rules, player, (await level(outcome.level)).state.level, outcome, receipt);
      if (step.overflow) overflows.push(step.overflow);
      return { state: step.player, mark: step.record };
    },
    async write(entity) {
      // First, so that whoever sees the outcome in the player also sees its level as seen.
      await store.players.addOverflow(uid, id, overflows.splice(0));
      return store.players.write(uid, entity);
    },
  };
}
