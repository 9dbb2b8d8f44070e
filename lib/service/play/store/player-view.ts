import * as z from 'zod';
import { playerViewSchema, viewPlayer } from '../../../core/engine/views.ts';
import type { Player } from '../../../core/player.ts';

export const storedPlayerSchema = playerViewSchema.extend({
  excluded: z.literal(true).optional().describe('They move no level. Not shown to a guest.'),
  banned: z.literal(true).optional().describe('They may not play.'),
});
export type StoredPlayerView = z.output<typeof storedPlayerSchema>;

export function viewStoredPlayer(player: Player): StoredPlayerView {
  return { ...viewPlayer(player), excluded: player.excluded, banned: player.banned };
}
