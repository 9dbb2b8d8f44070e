import { greatest } from 'd3-array';
import * as z from 'zod';
import { viewPlayer } from '../../core/engine/views.ts';
import { idSchema, slugSchema } from '../../core/input.ts';
import { DEFAULT_POOL } from '../../core/selection/constants.ts';
import { defineRoute, latestGame, type Route } from '../http/route.ts';
import { settleAll } from '../platform/batching.ts';
import { LevelStore } from '../play/store/levels.ts';
import { PlayerStore } from '../play/store/players.ts';
import { TermStore } from '../play/store/terms.ts';
import { experimentRoute } from './experiment.ts';
import { calibrate, traceCurve } from './figures.ts';
import { byUrgency, createFlagger, isJudged } from './flags.ts';
import { previewPicks } from './picks.ts';
import { poolsRoute, readPools } from './pools.ts';
import { FOLLOWED_PLAYERS, PLAYERS, sampleLevels, sampleRecords } from './sample.ts';
import { overviewSchema } from './schema.ts';
import { statusRoute } from './status.ts';
import { suspectsRoute } from './suspects.ts';

const overviewRoute = defineRoute({
  method: 'GET',
  path: '/overview',
  summary: "Read the console's figures. In a large game they come from a sample of fixed size.",
  roles: ['server', 'read'],
  query: z.strictObject({
    pool: slugSchema.optional().describe('By default, the largest whose levels are rated and matched.'),
    level: idSchema.optional().describe('A level to flag, whether or not it is in the sample.'),
  }),
  reply: overviewSchema,
  async handle(call) {
    const {
      services: { table },
      query,
    } = call;
    const game = await latestGame(call);
    const { uid } = game;
    const time = Date.now();
    const [{ rules }, playerPage, pools, wanted] = await settleAll([
      TermStore.of(table).rulesOf(game, 'eventual'),
      PlayerStore.of(table).list(uid, { limit: PLAYERS }),
      readPools(table, game, time),
      query.level === undefined ? undefined : LevelStore.of(table).get(uid, query.level, 'strong'),
    ]);
    const entities = playerPage.items.filter(({ state }) => !state.excluded);
    const players = entities.map(({ state }) => state);
    const followed = entities.slice(0, FOLLOWED_PLAYERS);
    const followsAll = !playerPage.cursor && followed.length === entities.length;
    const [levels, records] = await settleAll([
      sampleLevels(table, game, pools),
      sampleRecords(table, uid, followed),
    ]);

    const served = pools.filter((pool) => pool.served);
    const judged = served.filter(({ pool }) => isJudged(rules, pool, levels.items));
    const pool =
      query.pool ??
      greatest(judged.length > 0 ? judged : served, ({ active }) => active)?.pool ??
      DEFAULT_POOL;
    const picks = isJudged(rules, pool, levels.items)
      ? await previewPicks(table, game, rules, players.slice(0, FOLLOWED_PLAYERS), { pool, time })
      : undefined;

    const flag = createFlagger(rules, players, levels.items, time);
    return {
      players: {
        items: playerPage.items.map(({ state }) => viewPlayer(state)),
        complete: !playerPage.cursor,
      },
      levels: { items: levels.items.map(flag).sort(byUrgency), complete: levels.complete },
      level: wanted && flag(wanted.state.level),
      pools,
      pool,
      judged: picks !== undefined,
      window: rules.settings.window,
      curve: traceCurve(
        rules,
        players,
        levels.items.filter((level) => level.pool === pool),
        time,
      ),
      picks: {
        items: picks?.items ?? [],
        locked: picks?.locked ?? 0,
        complete: followsAll && (picks?.complete ?? true),
      },
      calibration: { items: calibrate(records.items), complete: followsAll && records.complete },
    };
  },
});

export const consoleRoutes: Route[] = [
  overviewRoute,
  experimentRoute,
  suspectsRoute,
  poolsRoute,
  statusRoute,
];
