import * as z from 'zod';
import { consensusSchema } from '../consensus/settings.ts';
import { idSchema, slugSchema } from '../input.ts';
import { ratingSchema } from '../rating/model.ts';
import { skillChainSchema } from './chain-settings.ts';
import { POLICY_NAMES, WHOLE_POOL_LIMIT } from './constants.ts';
import { curveSchema } from './curve-settings.ts';

const MAX_TUTORIAL_LEVELS = 100;
const MAX_POOLS = 16;

const policySchema = z.enum(POLICY_NAMES);

const levelListSchema = (limit: number): z.ZodArray<z.ZodString> =>
  z
    .array(idSchema)
    .max(limit)
    .refine((ids) => new Set(ids).size === ids.length, 'must not name a level twice');

const poolSchema = z.strictObject({
  policy: policySchema
    .optional()
    .describe(
      "How this pool picks. By default it is `consensus` in a pool that has labels, and otherwise the game's policy.",
    ),
  share: curveSchema
    .default(1)
    .describe('How often this pool is served, relative to the others that are open to the player.'),
  minRating: ratingSchema
    .optional()
    .describe('The pool opens to a player once they have this rating and `minResults` results.'),
  menu: z
    .boolean()
    .optional()
    .describe(
      "Set it to true if players choose levels themselves. A guest's result then counts even if `next` did not offer the level.",
    ),
  consensus: consensusSchema
    .optional()
    .describe("Makes the pool's levels tasks, whose answers are worked out from what volunteers say."),
  showVerdict: z
    .boolean()
    .optional()
    .describe(
      'If true, a player who answers a gold level is told whether they were right. Guests can pass that on, so leave it off where gold must prove them.',
    ),
  requireProof: z
    .boolean()
    .optional()
    .describe(
      'Set it to false to let guests finish a task though none of them has proved themselves on gold.',
    ),
});
export type PoolSettings = z.output<typeof poolSchema>;

/** The settings that decide what is served. None of them changes a rating, except that the tutorial is unrated. */
export const selectionSettings = {
  policy: policySchema.describe('How a level is picked from a pool. Only a pool can have `consensus`.'),
  desiredWinRate: curveSchema.describe('How often a player should win.'),
  window: z
    .number()
    .min(0.001)
    .max(1)
    .describe(
      '`windowed` first looks this far to either side of the desired win rate, and widens by as much until it finds a level.',
    ),
  order: levelListSchema(WHOLE_POOL_LIMIT).describe('The ids of the levels that `fixed-order` serves.'),
  explore: z
    .number()
    .min(0)
    .max(1)
    .describe('The largest share of picks that go to levels whose ratings are still uncertain.'),
  tooHard: z
    .number()
    .min(0.05)
    .max(1)
    .nullable()
    .describe(
      'A level whose win rate is this far below the desired one is put off, even if that means repeating another.',
    ),
  placement: z
    .number()
    .min(0)
    .max(150)
    .describe("How many points harder each win makes a newcomer's next level, until they first lose."),
  minResults: z
    .int()
    .min(1)
    .max(1000)
    .describe("The rated results that a player needs to meet a pool's `minRating`."),
  choiceSpread: z
    .number()
    .min(0.01)
    .max(0.5)
    .describe(
      'When `next` offers choices, a win is this much likelier on the easier one, and this much less likely on the harder.',
    ),
  tutorial: levelListSchema(MAX_TUTORIAL_LEVELS).describe(
    'The ids of levels that every player gets first, in order. They are not rated.',
  ),
  firstLevel: idSchema.nullable().describe("The id of everyone's first rated level."),
  skillChain: skillChainSchema.describe(
    'For each of up to 200 skills, the skills that a player should learn before it.',
  ),
  leavesPool: z
    .enum(['seen', 'completed'])
    .describe(
      'With `seen`, a player is finished with a level after any outcome. With `completed`, only after `win` or `done`.',
    ),
  recycle: z
    .boolean()
    .describe(
      'Whether a player who has used up a pool starts it again. They never do once they have sent `done` there.',
    ),
  runLosses: z
    .int()
    .min(1)
    .nullable()
    .describe('For a game that is played in runs, the number of losses that ends one.'),
  pools: z
    .record(slugSchema, poolSchema)
    .refine((pools) => Object.keys(pools).length <= MAX_POOLS, `must have at most ${MAX_POOLS} pools`)
    .describe(
      'Up to 16 named sets of levels for `next` to draw from. With none, it draws from the pool `default`.',
    ),
  seed: z.int().describe('Another seed gives other random picks.'),
};
