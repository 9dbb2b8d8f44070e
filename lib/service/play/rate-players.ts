import { sum } from 'd3-array';
import type { Arrival } from '../../core/engine/judge.ts';
import { applyToPlayer, recycle } from '../../core/engine/steps.ts';
import { type Enrolment, enrolmentAt, rulesFor } from '../../core/experiments/enrolment.ts';
import { describeIssues } from '../../core/input.ts';
import {
  CONFLICT_REASON,
  type OutcomeRecord,
  type QueuedOutcome,
  queuedOutcomeSchema,
  sameOutcome,
} from '../../core/outcome.ts';
import type { Player } from '../../core/player.ts';
import type { Rules } from '../../core/rules.ts';
import type { Cycle, Overflow } from '../../core/selection/seen.ts';
import { readEnrolment } from '../experiments/enrolments.ts';
import { byGame } from '../games/by-game.ts';
import type { Game } from '../games/store/games.ts';
import { groupBy, memoize, settleAll } from '../platform/batching.ts';
import { type Consumer, type Delivery, isolate } from '../platform/consumer.ts';
import { fold, type Side } from '../platform/fold.ts';
import type { Services } from '../platform/services.ts';
import type { Consistency, Table } from '../platform/table.ts';
import { mayOweGrades } from '../science/grading.ts';
import { type Shortcut, watchForQuiet } from './quiet-game.ts';
import { rateLevelAtOnce } from './rate-levels.ts';
import { ErasureEpoch } from './store/epoch.ts';
import { type LevelEntity, LevelStore } from './store/levels.ts';
import { LogStore } from './store/log.ts';
import { logId, SHORT_LOG } from './store/log-ids.ts';
import { LogOrder } from './store/log-order.ts';
import { evidenceMessages, type PlayerMessage, playerMessageSchema } from './store/messages.ts';
import { currentPlayer, ERASED, PlayerStore } from './store/players.ts';
import { type LearnedRules, TermStore } from './store/terms.ts';

type PlayerInput = { player: string; delivery: Delivery<PlayerMessage> } & (
  | { id: string; outcome: QueuedOutcome; arrival: Arrival }
  | { id: undefined; cycle: Cycle }
);

/** What all the players of one game in one batch share. */
interface Batch {
  table: Table;
  game: Game;
  learned: Promise<LearnedRules>;
  level(id: string): Promise<LevelEntity>;
  /** The terms and levels, asked for early to travel with the players. A failure surfaces where one is used. */
  readAhead: Promise<unknown>;
  /** The outcomes whose log items have both marks. */
  finished: Set<string>;
}

/** A live player's write holds one record and fits a write unit. An import packs some fifteen to a write. */
const LAST_CAPACITY = 7000;

/** Applies outcomes to their players, and passes the records on for the levels. */
export function createPlayerConsumer(): Consumer<PlayerMessage> {
  const beginBatch = watchForQuiet();
  return {
    schema: playerMessageSchema,
    consume(services, deliveries) {
      const shortcut = beginBatch();
      return byGame(services.table, deliveries, (game, own) => rateGame(services, game, own, shortcut));
    },
  };
}

async function rateGame(
  services: Services,
  game: Game,
  deliveries: Delivery<PlayerMessage>[],
  shortcut: Shortcut,
): Promise<number> {
  const inputs = deliveries.flatMap((delivery) => inputsOf(game, delivery));
  // Outcomes that come together cannot all meet the levels as the one before left them, so cheaper reads will do.
  const crowded = deliveries.length > 1;
  const aliveIn = crowded ? await ErasureEpoch.of(services.table).recent(game.uid) : undefined;
  const batch = openBatch(services.table, game, inputs, crowded ? 'eventual' : 'strong');
  const toSend = new Map<string, OutcomeRecord>();
  const news = new Set<OutcomeRecord>();
  const folds = settleAll(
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
              if (applied.has(input.id)) news.add(record);
              // An automatic grade gives way to whichever came first.
              if (!input.outcome.lesson && !sameOutcome(record.outcome, input.outcome))
                rejectOutcome(input.delivery, input.outcome, CONFLICT_REASON);
            }
            if ([...marks.values()].some(({ sequence }) => sequence === SHORT_LOG + 1))
              await outgrowShortLog(batch, player);
            return applied.size;
          },
        ),
    ),
  );

  const [counts] = await settleAll([folds, batch.readAhead]);

  const records = [...toSend.values()];
  // The level's fold applies a record once, however far a failed attempt got.
  await shortcut(
    records.every((record) => news.has(record)) ? records : [],
    async (only) =>
      rateLevelAtOnce(services, game, await batch.learned, await batch.level(only.outcome.level), only),
    () => services.evidence.send(evidenceMessages(game, records, aliveIn)),
  );
  return sum(counts);
}

async function outgrowShortLog({ table, game: { uid } }: Batch, id: string): Promise<void> {
  const player = await PlayerStore.of(table).find(uid, id);
  if (player) await LogOrder.of(table).outgrow(uid, player);
}

function rejectOutcome(delivery: Delivery<PlayerMessage>, outcome: unknown, reason: string): void {
  delivery.reject(reason, { ...delivery.message, outcomes: [outcome], cycles: undefined });
}

function inputsOf(game: Game, delivery: Delivery<PlayerMessage>): PlayerInput[] {
  const {
    outcomes,
    cycles = [],
    key,
    guest,
    unoffered,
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
        arrival: { receivedAt, key, guest, unoffered: unoffered?.includes(outcome.id) },
        delivery,
      });
  }
  return [...inputs, ...cycles.map(({ player, ...cycle }) => ({ id: undefined, player, cycle, delivery }))];
}

function openBatch(
  table: Table,
  game: Game,
  inputs: readonly PlayerInput[],
  consistency: Consistency,
): Batch {
  const { uid } = game;
  const learned = TermStore.of(table).rulesOf(game, consistency);
  const stored = memoize((id) => LevelStore.of(table).get(uid, id, consistency));
  const readAhead = Promise.allSettled([
    learned,
    ...inputs.map((input) => input.id && stored(input.outcome.level)),
  ]);
  const level = memoize(
    async (id) => (await stored(id)) ?? LevelStore.of(table).ensure(uid, (await learned).rules, id),
  );
  return { table, game, learned, level, readAhead, finished: new Set() };
}

function playerSide(
  { table, game, learned, level, finished }: Batch,
  id: string,
): Side<Player, OutcomeRecord, PlayerInput> {
  const { uid } = game;
  const overflows: Overflow[] = [];
  let rules: Rules;
  let enrolled: Enrolment | undefined;
  return {
    capacity: LAST_CAPACITY,
    async read() {
      const [stored, { rules: gameRules }, enrolment] = await settleAll([
        PlayerStore.of(table).get(uid, id),
        learned,
        readEnrolment(table, game, id),
      ]);
      [rules, enrolled] = [gameRules, enrolment];
      if (stored === ERASED) return undefined;
      return currentPlayer(rules, id, stored);
    },
    async readMark(entry, consistency) {
      const { record, position } = await LogStore.of(table).get(uid, entry, consistency);
      if (record && position && !mayOweGrades(record)) finished.add(entry);
      return record;
    },
    writeMark: ([entry, record]) => LogStore.of(table).mark(uid, entry, { record }),
    async apply(player, input) {
      if (input.id === undefined) return { state: recycle(player, input.cycle) };
      const { outcome, arrival } = input;
      const own = rulesFor(rules, enrolmentAt(enrolled, arrival.receivedAt));
      const step = applyToPlayer(own, player, (await level(outcome.level)).state.level, outcome, arrival);
      if (step.overflow) overflows.push(step.overflow);
      return { state: step.player, mark: step.record };
    },
    async write(entity) {
      // First, so that whoever sees the outcome in the player also sees its level as seen.
      await PlayerStore.of(table).addOverflow(uid, id, overflows.splice(0));
      return PlayerStore.of(table).write(uid, entity);
    },
  };
}
