import * as z from 'zod';
import { allServedPools, type Rules } from '../../core/rules.ts';
import type { Game } from '../games/store/games.ts';
import { defineRoute, latestGame, type Route } from '../http/route.ts';
import { Migration } from '../migration/migration.ts';
import type { Table } from '../platform/table.ts';
import { Census } from '../play/store/census.ts';
import { type Counts, noCounts, resultsPerDay } from '../play/store/pool-counts.ts';

export const poolSchema = z.object({
  pool: z.string(),
  served: z.boolean().describe('False if `next` never draws from it, as when it holds only the tutorial.'),
  levels: z.int().describe('`active`, `retired` and `withdrawn` add up to this.'),
  active: z.int().describe('Those that can be served.'),
  retired: z.int(),
  withdrawn: z.int(),
  results: z.int().describe("The sum of its levels' `results`."),
  gold: z.int().describe('Active gold levels.'),
  tasks: z
    .object({ unstarted: z.int(), open: z.int(), agreed: z.int(), disputed: z.int(), decided: z.int() })
    .optional()
    .describe('In a pool with consensus.'),
  target: z
    .object({ wanted: z.int(), gathered: z.int() })
    .optional()
    .describe('The sum of `retireAfter`, and how many of those results have come in.'),
  resultsPerDay: z
    .number()
    .optional()
    .describe("Its tasks' present rate. A result fades from it over about a day."),
  resultsToGo: z
    .int()
    .optional()
    .describe('With consensus it is an estimate, from the tasks that have closed.'),
  daysLeft: z.number().optional().describe('Until it runs out of tasks at the present rate.'),
});
export type PoolView = z.output<typeof poolSchema>;

/** Below this, a pool is as good as unplayed, and any date would be noise. */
const LEAST_RESULTS_PER_DAY = 0.1;

function resultsToGo(counts: Counts, unstarted: number | undefined): number | undefined {
  if (unstarted === undefined) return counts.wanted > 0 ? counts.wanted - counts.gathered : undefined;
  const { open, openResults, closedResults, agreed, disputed, decided } = counts;
  if (unstarted + open === 0) return 0;
  if (closedResults === 0) return undefined;
  const perTask = closedResults / (agreed + disputed + decided);
  // An open task needs at least one more, however many it has had.
  return Math.round(unstarted * perTask + Math.max(open, open * perTask - openResults));
}

export function viewPool(rules: Rules, pool: string, counts: Counts, time: number): PoolView {
  const {
    levels,
    active,
    retired,
    withdrawn,
    results,
    gold,
    open,
    agreed,
    disputed,
    decided,
    wanted,
    gathered,
  } = counts;
  const unstarted = rules.questions.has(pool) ? active - gold - open : undefined;
  const rate = counts.pace && resultsPerDay(counts.pace, time);
  const toGo = resultsToGo(counts, unstarted);
  return {
    pool,
    served: allServedPools(rules).has(pool),
    levels,
    active,
    retired,
    withdrawn,
    results,
    gold,
    tasks: unstarted === undefined ? undefined : { unstarted, open, agreed, disputed, decided },
    target: unstarted === undefined && wanted > 0 ? { wanted, gathered } : undefined,
    resultsPerDay: rate,
    resultsToGo: toGo,
    daysLeft:
      toGo !== undefined && rate !== undefined && rate >= LEAST_RESULTS_PER_DAY ? toGo / rate : undefined,
  };
}

/** Every pool that has levels or that the settings name, by name. */
export async function readPools(table: Table, { uid, rules }: Game, time: number): Promise<PoolView[]> {
  await Migration.of(table).require();
  const counted = await Census.of(table).count(uid);
  const names = new Set([...rules.pools.keys(), ...counted.keys()]);
  return [...names].sort().map((pool) => viewPool(rules, pool, counted.get(pool) ?? noCounts(), time));
}

export const poolsRoute: Route = defineRoute({
  method: 'GET',
  path: '/pools',
  summary: "Count each pool's levels and results. The counts are exact once the queues are empty.",
  roles: ['server', 'read'],
  reply: z.object({ items: z.array(poolSchema) }),
  handle: async (call) => ({
    items: await readPools(call.services.table, await latestGame(call), Date.now()),
  }),
});
