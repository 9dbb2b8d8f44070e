import * as z from 'zod';
import { describeIssues } from '../../core/input.ts';
import { createLevel } from '../../core/level.ts';
import {
  CONFLICT_REASON,
  type Outcome,
  type OutcomeRecord,
  outcomeSchema,
  sameOutcome,
} from '../../core/outcome.ts';
import { answerFault } from '../../core/science/answers.ts';
import type { Rejection } from '../http/rejection.ts';
import type { Call } from '../http/route.ts';
import { memoize, settleAll } from '../platform/batching.ts';
import type { Consistency } from '../platform/table.ts';
import type { LevelReader } from './store/level-source.ts';
import { LevelStore } from './store/levels.ts';
import { LogStore } from './store/log.ts';
import { logId } from './store/log-ids.ts';
import { BANNED_REASON, ERASED, ERASED_REASON, type PlayerEntity, PlayerStore } from './store/players.ts';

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
  /** The verdicts that the log holds for confirmed outcomes, by id. */
  verdicts: Map<string, OutcomeRecord['verdict']>;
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

/** Why an outcome is refused for its level, if it is. Only a guest's, or an answer, costs a read. */
async function levelFault(
  { services, game: { uid, rules }, caller }: Call,
  outcome: Outcome,
  readLevel: LevelReader,
): Promise<string | undefined> {
  const isGuest = caller.role === 'guest';
  if (!isGuest && outcome.answer === undefined) return undefined;
  // Levels are never deleted, so only a miss needs a strong read.
  const stored =
    (await readLevel(outcome.level)) ??
    (await LevelStore.of(services.table).get(uid, outcome.level, 'strong'));
  if (!stored && isGuest && !rules.tutorialSteps.has(outcome.level)) return UNKNOWN_LEVEL_REASON;
  return answerFault(rules, stored?.state.level ?? createLevel(rules, outcome.level, 0), outcome, isGuest);
}

/**
 * Sorts outcomes by what the store already holds. The player and the log may be read in one call, which the fold
 * could not do; here a race only means that an outcome is queued once more, and the fold drops it.
 */
export async function sortOutcomes(
  call: Call,
  { valid, invalid }: Submitted,
  readPlayer: PlayerReader,
  readLevel: LevelReader,
): Promise<Intake> {
  const { services, game } = call;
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
    const [own, logged] = await settleAll([inPlayer(), inLog('eventual')]);
    return own ?? logged;
  };
  const looked = await settleAll(
    valid.map(async ({ index, outcome }) => {
      const id = logId(game.uid, outcome);
      const [player, record, fault] = await settleAll([
        readPlayer(outcome.player),
        readRecord(id, outcome),
        levelFault(call, outcome, readLevel),
      ]);
      return {
        index,
        id,
        outcome,
        record,
        fault: player !== ERASED && player?.state.banned ? BANNED_REASON : fault,
        erased: player === ERASED,
        held: record !== undefined && player !== ERASED && record.sequence <= (player?.state.sequence ?? 0),
      };
    }),
  );

  const intake: Intake = { fresh: [], confirmed: [], rejected: [...invalid], verdicts: new Map() };
  const taken = new Map<string, Outcome>();
  for (const { index, id, outcome, record, fault, erased, held } of looked) {
    const first = record?.outcome ?? taken.get(id);
    const reason =
      (erased && ERASED_REASON) || (first ? !sameOutcome(first, outcome) && CONFLICT_REASON : fault);
    if (reason) {
      intake.rejected.push({ index, id: outcome.id, player: outcome.player, reason });
    } else if (!taken.has(id)) {
      taken.set(id, outcome);
      if (held) intake.verdicts.set(outcome.id, record?.verdict);
      (held ? intake.confirmed : intake.fresh).push(outcome);
    }
  }
  intake.rejected.sort((a, b) => a.index - b.index);
  return intake;
}
