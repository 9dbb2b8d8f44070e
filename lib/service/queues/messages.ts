import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { idSchema, slugSchema } from '../../core/input.ts';
import {
  type OutcomeRecord,
  outcomeFieldsSchema,
  type QueuedOutcome,
  type Receipt,
} from '../../core/outcome.ts';
import { ratingViewSchema } from '../../core/selection/reply.ts';
import type { Cycle } from '../../core/selection/seen.ts';
import { pack } from '../batching.ts';
import { digest } from '../digest.ts';
import type { Game } from '../store/games.ts';
import { hashId } from '../store/keys.ts';
import type { Outgoing } from './queue.ts';

/** The format version of every message. A consumer retries one that is newer than it knows. */
export const MESSAGE_VERSION = 1;

const envelope = { version: z.literal(MESSAGE_VERSION), game: slugSchema };

/** A trusted back end sends `type`, `version`, `game` and `outcomes`. The API adds the rest. */
export const playerMessageSchema = z.object({
  type: z.literal('outcomes'),
  ...envelope,
  /** Checked one by one, so that a bad outcome is dead-lettered alone. */
  outcomes: z.array(z.unknown()).max(100),
  uid: z.string().optional(),
  settings: z.int().optional(),
  receivedAt: z.int().min(0).optional(),
  key: idSchema.optional(),
  /** Pools that the API found used up. They are recycled after this message's outcomes. */
  cycles: z.array(z.object({ player: idSchema, pool: slugSchema, cycle: z.int() })).optional(),
});
export type PlayerMessage = z.output<typeof playerMessageSchema>;

/** Asks for a pass over a platform. It carries hashes and no facts, so it is harmless late, twice or out of order. */
const matchMessageSchema = z.object({
  type: z.literal('match'),
  ...envelope,
  uid: z.string(),
  settings: z.int(),
  platform: z.string(),
  /** Those whose tickets are new, or were asked after. */
  players: z.array(z.string()).default([]),
  /** Those that have changed. */
  rounds: z.array(z.string()).default([]),
});
export type MatchMessage = z.output<typeof matchMessageSchema>;

export const fifoMessageSchema = z.discriminatedUnion('type', [playerMessageSchema, matchMessageSchema]);
export type FifoMessage = z.output<typeof fifoMessageSchema>;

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

export const levelMessageSchema = z.discriminatedUnion('type', [
  z.object({
    type: z.literal('evidence'),
    ...envelope,
    uid: z.string(),
    settings: z.int(),
    records: z.array(recordSchema),
    /** An epoch of erasures in which all these players were found alive. */
    aliveIn: z.int().optional(),
  }),
  z.object({ type: z.literal('purge'), ...envelope, uid: z.string(), settings: z.int() }),
  z.object({
    type: z.literal('erase'),
    ...envelope,
    uid: z.string(),
    settings: z.int(),
    hash: z.string(),
    final: z.boolean(),
  }),
]);
export type LevelMessage = z.output<typeof levelMessageSchema>;

/** JSON that SQS accepts: it refuses two characters that `JSON.stringify` leaves as they are. */
export function toBody(message: unknown): string {
  return JSON.stringify(message).replace(
    /[\ufffe\uffff]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16)}`,
  );
}

function addressOf({ name, uid, rules }: Game): {
  version: number;
  game: string;
  uid: string;
  settings: number;
} {
  return { version: MESSAGE_VERSION, game: name, uid, settings: rules.version };
}

export interface PlayerNews {
  outcomes: readonly QueuedOutcome[];
  cycles?: readonly Cycle[];
}

/** One player's outcomes travel together, in that player's group, which keeps their order. */
export function playerMessage(
  game: Game,
  player: string,
  { outcomes, cycles }: PlayerNews,
  receipt: Receipt,
): Outgoing {
  const content = { outcomes, cycles: cycles?.map((cycle) => ({ player, ...cycle })) };
  return {
    body: toBody({ type: 'outcomes', ...addressOf(game), ...receipt, ...content }),
    // Hashing the content, and not the ids alone, keeps a conflicting outcome from vanishing as a duplicate.
    fifo: { group: hashId(game.uid, player), deduplicationId: digest(43, game.uid, JSON.stringify(content)) },
  };
}

/** A platform's messages share a group, so that its passes take turns. SQS drops repeats of one `occasion`. */
export function matchMessage(
  game: Game,
  news: Pick<MatchMessage, 'platform'> & Partial<Pick<MatchMessage, 'players' | 'rounds'>>,
  occasion: string = randomUUID(),
): Outgoing {
  return {
    body: toBody({ type: 'match', ...addressOf(game), ...news }),
    fifo: {
      group: digest(22, game.uid, 'platform', news.platform),
      deduplicationId: digest(43, game.uid, occasion),
    },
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

/** Long enough for every Lambda that had the game or player in hand to finish or time out. */
const PURGE_DELAY_SECONDS = 120;

export function purgeMessage(game: Game): Outgoing {
  return { body: toBody({ type: 'purge', ...addressOf(game) }), delaySeconds: PURGE_DELAY_SECONDS };
}

/** The final sweep waits, and then takes what Lambdas that had not seen the tombstone wrote behind it. */
export function eraseMessage(game: Game, hash: string, final = false): Outgoing {
  return {
    body: toBody({ type: 'erase', ...addressOf(game), hash, final }),
    delaySeconds: final ? PURGE_DELAY_SECONDS : 0,
  };
}
