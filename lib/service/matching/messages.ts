import { randomUUID } from 'node:crypto';
import * as z from 'zod';
import { addressOf, envelopeSchema } from '../games/store/envelope.ts';
import type { Game } from '../games/store/games.ts';
import { digest } from '../platform/digest.ts';
import { toBody } from '../platform/messages.ts';
import type { Outgoing } from '../platform/queue.ts';

/** Asks for a pass over a platform. It carries hashes and no facts, so it is harmless late, twice or out of order. */
export const matchMessageSchema = envelopeSchema.extend({
  type: z.literal('match'),
  platform: z.string(),
  /** Those whose tickets are new, or were asked after. */
  players: z.array(z.string()).default([]),
  /** Those that have changed. */
  rounds: z.array(z.string()).default([]),
  /** Whether a guest caused it, whose game's share then pays for the pass. */
  guest: z.boolean().optional(),
});
export type MatchMessage = z.output<typeof matchMessageSchema>;

/** A platform's messages share a group, so that its passes take turns. SQS drops repeats of one `occasion`. */
export function matchMessage(
  game: Game,
  news: Pick<MatchMessage, 'platform'> & Partial<Pick<MatchMessage, 'players' | 'rounds' | 'guest'>>,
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
