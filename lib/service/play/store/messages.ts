import * as z from 'zod';
import { idSchema, slugSchema } from '../../../core/input.ts';
import {
  type OutcomeRecord,
  outcomeFieldsSchema,
  type QueuedOutcome,
  type Receipt,
} from '../../../core/outcome.ts';
import { ratingViewSchema } from '../../../core/selection/reply.ts';
import type { Cycle } from '../../../core/selection/seen.ts';
import { addressOf, envelopeSchema } from '../../games/store/envelope.ts';
import type { Game } from '../../games/store/games.ts';
import { groupBy, pack } from '../../platform/batching.ts';
import { digest } from '../../platform/digest.ts';
import { hashId } from '../../platform/keys.ts';
import { toBody } from '../../platform/messages.ts';
import type { Outgoing } from '../../platform/queue.ts';

/** A trusted back end sends `type`, `version`, `game` and `outcomes`. The API adds the rest. */
export const playerMessageSchema = envelopeSchema.partial({ uid: true, settings: true }).extend({
  type: z.literal('outcomes'),
  /** Checked one by one, so that a bad outcome is dead-lettered alone. */
  outcomes: z.array(z.unknown()).max(100),
  receivedAt: z.int().min(0).optional(),
  key: idSchema.optional(),
  guest: z.literal(true).optional(),
  /** The ids of a guest's outcomes whose levels `next` had not offered them. */
  unoffered: z.array(z.string()).optional(),
  /** Pools that the API found used up. They are recycled after this message's outcomes. */
  cycles: z.array(z.object({ player: idSchema, pool: slugSchema, cycle: z.int() })).optional(),
});
export type PlayerMessage = z.output<typeof playerMessageSchema>;

// Loose, so that the record reaches the log as the player's side wrote it.
export const recordSchema = z.looseObject({
  outcome: outcomeFieldsSchema,
  receivedAt: z.number(),
  key: z.string().optional(),
  sequence: z.int(),
  settings: z.int(),
  before: ratingViewSchema,
  after: ratingViewSchema,
  against: ratingViewSchema,
  forecast: z.number(),
  moves: z.enum(['both', 'player', 'neither']),
  evidence: z.array(z.number()).optional(),
}) satisfies z.ZodType<OutcomeRecord>;

export const evidenceMessageSchema = envelopeSchema.extend({
  type: z.literal('evidence'),
  records: z.array(recordSchema),
  /** An epoch of erasures in which all these players were found alive. */
  aliveIn: z.int().optional(),
});
export type EvidenceMessage = z.output<typeof evidenceMessageSchema>;

export interface PlayerNews {
  outcomes: readonly QueuedOutcome[];
  cycles?: readonly Cycle[];
  unoffered?: readonly string[] | undefined;
}

/** One player's outcomes travel together, in that player's group, which keeps their order. */
export function playerMessage(
  game: Game,
  player: string,
  { outcomes, cycles, unoffered }: PlayerNews,
  receipt: Receipt,
): Outgoing {
  const content = {
    outcomes,
    unoffered: unoffered?.length ? unoffered : undefined,
    cycles: cycles?.map((cycle) => ({ player, ...cycle })),
  };
  return {
    body: toBody({ type: 'outcomes', ...addressOf(game), ...receipt, ...content }),
    // Hashing the content, and not the ids alone, keeps a conflicting outcome from vanishing as a duplicate.
    fifo: { group: hashId(game.uid, player), deduplicationId: digest(43, game.uid, JSON.stringify(content)) },
  };
}

/** SQS bills by 64 KB. */
const MAX_EVIDENCE_LENGTH = 60_000;

export function evidenceMessages(
  game: Game,
  records: readonly OutcomeRecord[],
  aliveIn?: number,
): Outgoing[] {
  const runs = pack(
    records,
    records.length,
    MAX_EVIDENCE_LENGTH,
    (record) => JSON.stringify(record).length + 1,
  );
  return runs.map((run) => ({
    body: toBody({ type: 'evidence', ...addressOf(game), records: run, aliveIn }),
  }));
}

/** One message for each player that these outcomes name. */
export function playerMessages(
  game: Game,
  { outcomes, unoffered }: PlayerNews,
  receipt: Receipt,
): Outgoing[] {
  return Array.from(
    groupBy(outcomes, ({ player }) => player),
    ([player, own]) => playerMessage(game, player, { outcomes: own, unoffered }, receipt),
  );
}
