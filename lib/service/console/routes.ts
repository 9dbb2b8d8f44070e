import * as z from 'zod';
import { viewPlayer } from '../../core/engine/views.ts';
import { idSchema, slugSchema } from '../../core/input.ts';
import type { Level } from '../../core/level.ts';
import { DEFAULT_POOL } from '../../core/selection/constants.ts';
import { defineRoute, type Route } from '../http/route.ts';
import { groupBy, settleAll } from '../platform/batching.ts';
import { LevelStore } from '../play/store/levels.ts';
import { LogStore } from '../play/store/log.ts';
import { PlayerStore } from '../play/store/players.ts';
import { TermStore } from '../play/store/terms.ts';
import { calibrate, createFlagger, traceCurve } from './figures.ts';
import { previewPicks } from './picks.ts';
import { overviewSchema } from './schema.ts';

// Lists and logs are in hash order, so the first page of each is a fair sample.
const LEVELS = 500;
const PLAYERS = 300;
/** The players whose next level and log are read too. */
const FOLLOWED_PLAYERS = 60;
const RECORDS_PER_PLAYER = 40;

function largestPool(levels: Level[]): string {
  const pools = [...groupBy(levels, ({ pool }) => pool)].sort(([, a], [, b]) => b.length - a.length);
  return pools[0]?.[0] ?? DEFAULT_POOL;
}

export const overviewRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/overview',
    summary: "Read the console's figures. In a large game they come from a sample of fixed size.",
    roles: ['server', 'read'],
    query: z.strictObject({
      pool: slugSchema.optional().describe('By default, the largest.'),
      level: idSchema.optional().describe('A level to flag, whether or not it is in the sample.'),
    }),
    reply: overviewSchema,
    async handle({ services: { table }, game, query }) {
      const { uid } = game;
      const time = Date.now();
      const [{ rules }, playerPage, levelPage, wanted] = await settleAll([
        TermStore.of(table).rulesOf(game, 'eventual'),
        PlayerStore.of(table).list(uid, { limit: PLAYERS }),
        LevelStore.of(table).list(uid, { limit: LEVELS }),
        query.level === undefined ? undefined : LevelStore.of(table).get(uid, query.level, 'strong'),
      ]);
      const entities = playerPage.items;
      const players = entities.map(({ state }) => state);
      const levels = levelPage.items.map(({ state }) => state.level);
      const pool = query.pool ?? largestPool(levels);

      const followed = entities.slice(0, FOLLOWED_PLAYERS);
      const followsAll = !playerPage.cursor && followed.length === entities.length;
      const [picks, logs] = await settleAll([
        previewPicks(table, game, rules, players.slice(0, FOLLOWED_PLAYERS), { pool, time }),
        settleAll(
          followed.map((player) => LogStore.of(table).list(uid, player, { limit: RECORDS_PER_PLAYER })),
        ),
      ]);

      const flag = createFlagger(rules, players, levels, time);
      return {
        players: { items: players.map((player) => viewPlayer(player)), complete: !playerPage.cursor },
        levels: { items: levels.map(flag), complete: !levelPage.cursor },
        level: wanted && flag(wanted.state.level),
        pool,
        window: rules.settings.window,
        curve: traceCurve(rules, players, levels, time),
        picks: { items: picks, complete: followsAll && picks.length === followed.length },
        calibration: {
          items: calibrate(logs.flatMap(({ items }) => items)),
          complete: followsAll && logs.every(({ cursor }) => !cursor),
        },
      };
    },
  }),
];
