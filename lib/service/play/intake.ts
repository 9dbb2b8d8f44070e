import * as z from 'zod';
import { describeIssues } from '../../core/input.ts';
import {
  CONFLICT_REASON,
  type Outcome,
  type OutcomeRecord,
  outcomeSchema,
  sameOutcome,
} from '../../core/outcome.ts';
import { overAllowance, spendAllowance } from '../guests/allowance.ts';
import { GuestStore } from '../guests/store.ts';
import type { Rejection } from '../http/rejection.ts';
import type { Call } from '../http/route.ts';
import { memoize } from '../platform/batching.ts';
import type { Consistency } from '../platform/table.ts';
import { LevelStore } from './store/levels.ts';
import { LogStore } from './store/log.ts';
import { logId } from './store/log-ids.ts';
import { playerMessage } from './store/messages.ts';
import type { PlayerEntity } from './store/players.ts';
import { ERASED, ERASED_REASON, PlayerStore } from './store/players.ts';

const MAX_OUTCOMES_PER_REQUEST = 100;

const UNKNOWN_LEVEL_REASON = 'level: this game has no such level, and a guest cannot add one';

/** Left unchecked by the route, so that one bad outcome is rejected alone. */
export const outcomeListSchema = z
  .array(z.unknown().meta({ $ref: '#/components/schemas/Outcome' }))
  .max(MAX_OUTCOMES_PER_REQUEST);

export interface Intake {
  /** Valid outcomes that the stored player lacks, in order, each once. */
  fresh: Outcome[];
  /** Those that the stored player holds. */
  confirmed: Outcome[];
  rejected: Rejection[];
}

function textField(given: unknown, name: string): string | null {
  const value = (given as Record<string, unknown> | null)?.[name];
  return typeof value === 'string' ? value : null;
}

export interface Submitted {
  valid: { index: number; outcome: Outcome }[];
  invalid: Rejection[];
}

/** With `player`, an outcome need not name its player, and may name no other. */
export function checkOutcomes(outcomes: readonly unknown[], player?: string): Submitted {
  const submitted: Submitted = { valid: [], invalid: [] };
  outcomes.forEach((raw, index) => {
    const given =
      player !== undefined && raw instanceof Object && !('player' in raw) ? { ...raw, player } : raw;
    const { data: outcome, error } = outcomeSchema.safeParse(given);
    if (outcome && outcome.player === (player ?? outcome.player)) {
      submitted.valid.push({ index, outcome });
    } else {
      const reason = error ? describeIssues(error) : 'player: must be the player that the request is for';
      submitted.invalid.push({
        index,
        id: textField(given, 'id'),
        player: textField(given, 'player'),
        reason,
      });
    }
  });
  return submitted;
}

type PlayerReader = (id: string) => Promise<PlayerEntity | typeof ERASED | undefined>;

export function playerReader({ services, game }: Call): PlayerReader {
  return memoize((id) => PlayerStore.of(services.table).get(game.uid, id));
}

/** Levels are never deleted, so only a miss needs a strong read. */
function levelChecker({ services: { table }, game }: Call): (id: string) => Promise<boolean> {
  return memoize(
    async (id) =>
      game.rules.tutorialSteps.has(id) ||
      Boolean(
        (await LevelStore.of(table).get(game.uid, id, 'eventual')) ??
          (await LevelStore.of(table).get(game.uid, id, 'strong')),
      ),
  );
}

/**
 * Decides what becomes of each outcome. For a guest, it also counts the fresh ones towards the day's cap, and
 * answers 429 if some do not fit.
 */
export async function sortOutcomes(
  call: Call,
  submitted: Submitted,
  readPlayer: PlayerReader,
): Promise<Intake> {
  const { services, game, caller } = call;
  const { player } = caller;
  if (player === undefined || submitted.valid.length === 0)
    return sortByStore(call, submitted, readPlayer, async () => true);

  const [intake, guest] = await Promise.all([
    sortByStore(call, submitted, readPlayer, levelChecker(call)),
    GuestStore.of(services.table).get(game.uid, player),
  ]);
  if (intake.fresh.length === 0) return intake;
  const outcomes = intake.fresh.slice(0, await spendAllowance(call, player, guest, intake.fresh));
  if (outcomes.length === intake.fresh.length) return intake;
  // Those that fit are taken, or an outbox that holds more than a day's worth would never empty.
  const receipt = { receivedAt: Date.now(), key: caller.key };
  if (outcomes.length > 0) await services.outcomes.send([playerMessage(game, player, { outcomes }, receipt)]);
  throw overAllowance(call);
}

/**
 * Sorts outcomes by what the store already holds. The player and the log may be read in one call, which the fold
 * could not do; here a race only means that an outcome is queued once more, and the fold drops it.
 */
async function sortByStore(
  { services, game }: Call,
  { valid, invalid }: Submitted,
  readPlayer: PlayerReader,
  mayPlay: (level: string) => Promise<boolean>,
): Promise<Intake> {
  const newest = new Map(valid.map(({ outcome }) => [outcome.player, outcome]));
  const readRecord = async (id: string, outcome: Outcome): Promise<OutcomeRecord | undefined> => {
    const inLog = async (consistency: Consistency): Promise<OutcomeRecord | undefined> =>
      (await LogStore.of(services.table).get(game.uid, id, consistency)).record;
    const inPlayer = async (): Promise<OutcomeRecord | undefined> => {
      const player = await readPlayer(outcome.player);
      return player === ERASED ? undefined : player?.last.find(([entry]) => entry === id)?.[1];
    };
    // In live play all but a player's newest outcome are resends, which the player's own item answers for.
    if (outcome !== newest.get(outcome.player)) return (await inPlayer()) ?? inLog('strong');
    // The newest is new or in `last`, unless it is resent long afterwards, when a stale log has it too.
    const [own, logged] = await Promise.all([inPlayer(), inLog('eventual')]);
    return own ?? logged;
  };
  const looked = await Promise.all(
    valid.map(async ({ index, outcome }) => {
      const id = logId(game.uid, outcome);
      const [player, record, playable] = await Promise.all([
        readPlayer(outcome.player),
        readRecord(id, outcome),
        mayPlay(outcome.level),
      ]);
      return {
        index,
        id,
        outcome,
        record,
        playable,
        erased: player === ERASED,
        held: record !== undefined && player !== ERASED && record.sequence <= (player?.state.sequence ?? 0),
      };
    }),
  );

  const intake: Intake = { fresh: [], confirmed: [], rejected: [...invalid] };
  const taken = new Map<string, Outcome>();
  for (const { index, id, outcome, record, playable, erased, held } of looked) {
    const first = record?.outcome ?? taken.get(id);
    const reason =
      (erased && ERASED_REASON) ||
      (first ? !sameOutcome(first, outcome) && CONFLICT_REASON : !playable && UNKNOWN_LEVEL_REASON);
    if (reason) {
      intake.rejected.push({ index, id: outcome.id, player: outcome.player, reason });
    } else if (!taken.has(id)) {
      taken.set(id, outcome);
      (held ? intake.confirmed : intake.fresh).push(outcome);
    }
  }
  intake.rejected.sort((a, b) => a.index - b.index);
  return intake;
}
