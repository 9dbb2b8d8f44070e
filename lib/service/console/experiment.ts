import { mean, median, sum } from 'd3-array';
import * as z from 'zod';
import { countResults } from '../../core/tally.ts';
import { readEnrolment } from '../experiments/enrolments.ts';
import { defineRoute, latestGame, type Route } from '../http/route.ts';
import { settleAll } from '../platform/batching.ts';
import { PlayerStore } from '../play/store/players.ts';

const PLAYERS = 1000;

const armsSchema = z.object({
  arms: z.array(
    z.object({
      arm: z.string(),
      players: z.int(),
      meanPlays: z
        .number()
        .optional()
        .describe("Over all of each player's plays, those before they enrolled too."),
      medianPlays: z.number().optional(),
      winRate: z.number().optional(),
    }),
  ),
  unenrolled: z.int(),
  complete: z.boolean().describe('False when these are from a sample of the players.'),
});
export type ArmFigures = z.output<typeof armsSchema>;

export const experimentRoute: Route = defineRoute({
  method: 'GET',
  path: '/overview/experiment',
  summary:
    "Read how the running experiment's arms are filling, without excluded players. `levelmatch report` tests the differences.",
  roles: ['server', 'read'],
  reply: armsSchema,
  async handle(call) {
    const { table } = call.services;
    const game = await latestGame(call);
    if (!game.rules.settings.experiment) return { arms: [], unenrolled: 0, complete: true };
    const { items, cursor } = await PlayerStore.of(table).list(game.uid, { limit: PLAYERS });
    const players = await settleAll(
      items
        .filter(({ state }) => !state.excluded)
        .map(async ({ state: { id, tally } }) => ({
          tally,
          arm: (await readEnrolment(table, game, id))?.arm,
        })),
    );
    const arms = Array.from(game.rules.arms.keys(), (arm) => {
      const tallies = players.filter((player) => player.arm === arm).map(({ tally }) => tally);
      const judged = sum(tallies, ({ wins, losses }) => wins + losses);
      return {
        arm,
        players: tallies.length,
        meanPlays: mean(tallies, countResults),
        medianPlays: median(tallies, countResults),
        winRate: judged > 0 ? sum(tallies, ({ wins }) => wins) / judged : undefined,
      };
    });
    return { arms, unenrolled: players.length - sum(arms, (arm) => arm.players), complete: !cursor };
  },
});
