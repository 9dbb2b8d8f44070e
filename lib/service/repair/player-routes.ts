import * as z from 'zod';
import { idSchema } from '../../core/input.ts';
import type { Player } from '../../core/player.ts';
import { type Call, defineRoute, type Route } from '../http/route.ts';
import { retry } from '../platform/retry.ts';
import { PlayerStore } from '../play/store/players.ts';

const replySchema = z.object({ outcomes: z.int().describe('How many the player has so far.') });

function restrict(
  { services: { table }, game, body }: Call<unknown, { player: string }>,
  limitsOf: (player: Player) => Pick<Player, 'excluded' | 'banned'>,
): Promise<z.output<typeof replySchema>> {
  return retry('restricting a player', async () => {
    const entity = await PlayerStore.of(table).ensure(game, body.player);
    const { writes, state } = entity;
    const { excluded, banned } = limitsOf(state);
    const done =
      (state.excluded === excluded && state.banned === banned) ||
      (await PlayerStore.of(table).write(game.uid, {
        ...entity,
        writes: writes + 1,
        state: { ...state, excluded, banned },
      }));
    return done ? { outcomes: state.sequence } : undefined;
  });
}

export const restrictionRoutes: Route[] = [
  defineRoute({
    method: 'POST',
    path: '/repair/exclude',
    summary:
      'Exclude a player, who then plays on but moves no level, or include them again. A banned player stays excluded.',
    roles: ['operator'],
    body: z.strictObject({ player: idSchema, excluded: z.boolean() }),
    reply: replySchema,
    handle: (call) => restrict(call, ({ banned }) => ({ excluded: call.body.excluded || banned, banned })),
  }),
  defineRoute({
    method: 'POST',
    path: '/repair/ban',
    summary:
      'Ban a player, whose play is then refused, or lift the ban and any exclusion with it. Their log is kept.',
    roles: ['operator'],
    body: z.strictObject({ player: idSchema, banned: z.boolean() }),
    reply: replySchema,
    handle(call) {
      const banned = call.body.banned || undefined;
      return restrict(call, () => ({ excluded: banned, banned }));
    },
  }),
];
