import * as z from 'zod';
import { addressOf, envelopeSchema } from '../games/store/envelope.ts';
import type { Game } from '../games/store/games.ts';
import { toBody } from '../platform/messages.ts';
import type { Outgoing } from '../platform/queue.ts';

export const removalMessageSchema = z.discriminatedUnion('type', [
  envelopeSchema.extend({ type: z.literal('purge') }),
  envelopeSchema.extend({
    type: z.literal('erase'),
    hash: z.string(),
    final: z.boolean(),
    /** Whether the player asked for it as a guest. The budget reads this. */
    guest: z.boolean().optional(),
  }),
]);
export type RemovalMessage = z.output<typeof removalMessageSchema>;

/** Long enough for every Lambda that had the game or player in hand to finish or time out. */
const PURGE_DELAY_SECONDS = 120;

export function purgeMessage(game: Game): Outgoing {
  return { body: toBody({ type: 'purge', ...addressOf(game) }), delaySeconds: PURGE_DELAY_SECONDS };
}

/** The final sweep waits, and then takes what Lambdas that had not seen the tombstone wrote behind it. */
export function eraseMessage(game: Game, hash: string, { final = false, guest = false } = {}): Outgoing {
  return {
    body: toBody({ type: 'erase', ...addressOf(game), hash, final, guest }),
    delaySeconds: final ? PURGE_DELAY_SECONDS : 0,
  };
}
