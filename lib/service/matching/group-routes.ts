import * as z from 'zod';
import { idSchema } from '../../core/input.ts';
import { Problem } from '../http/problem.ts';
import { defineRoute, type Route } from '../http/route.ts';
import { settleAll } from '../platform/batching.ts';
import { JournalStore } from '../play/store/journals.ts';
import { ERASED, ERASED_REASON, PlayerStore } from '../play/store/players.ts';

export const MAX_GROUPS_PER_REQUEST = 100;
const CONFLICT_REASON = 'conflict: this publication already put the player in another group';

const membershipSchema = z.strictObject({ player: idSchema, group: idSchema });

export const groupRoutes: Route[] = [
  defineRoute({
    method: 'POST',
    path: '/groups',
    summary: 'Put players in groups of like style and skill, for their tickets to be matched by.',
    roles: ['server'],
    body: z.strictObject({
      id: idSchema.describe('Names the publication. It moves a player once, so sending it again is safe.'),
      groups: z
        .array(membershipSchema)
        .max(MAX_GROUPS_PER_REQUEST)
        .refine(
          (groups) => new Set(groups.map(({ player }) => player)).size === groups.length,
          'must name each player once',
        ),
    }),
    reply: z.object({
      accepted: z.int().describe('Repeats count as accepted.'),
      rejected: z.array(z.object({ player: idSchema, reason: z.string() })),
    }),
    async handle({ services: { table }, game, body: { id, groups } }) {
      const publishedAt = Date.now();
      const rejections = await settleAll(
        groups.map(async ({ player, group }) => {
          if ((await PlayerStore.of(table).get(game.uid, player)) === ERASED)
            return [{ player, reason: ERASED_REASON }];
          const entry = await JournalStore.of(table).append({ game, player, kind: 'group' }, id, () => ({
            state: { group },
            entry: { id, group, publishedAt },
          }));
          return entry.group === group ? [] : [{ player, reason: CONFLICT_REASON }];
        }),
      );
      const rejected = rejections.flat();
      return { accepted: groups.length - rejected.length, rejected };
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/groups',
    summary: "Read a player's latest published group.",
    roles: ['server', 'read'],
    query: z.strictObject({ player: idSchema }),
    reply: membershipSchema,
    async handle({ services: { table }, game, query: { player } }) {
      const state = await JournalStore.of(table).shownState<{ group: string }>({
        game,
        player,
        kind: 'group',
      });
      if (!state) throw new Problem('not-found', 'player: no group has been published for them');
      return { player, group: state.group };
    },
  }),
];
