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
  policy: policySchema.optional().describe("By default, the game's, or `consensus` in a pool that has one."),
  share: curveSchema.default(1).describe('Its weight among the pools that are open to the player.'),
  minRating: ratingSchema
    .optional()
    .describe('The rating that a player needs, from `minResults` results, before it opens.'),
  menu: z
    .boolean()
    .optional()
    .describe("Players choose levels themselves, so a guest's result counts though `next` did not offer it."),
  consensus: consensusSchema.optional(),
  showVerdict: z
    .boolean()
    .optional()
    .describe('Tell the player, once they have answered a gold level, whether they were right.'),
  requireProof: z
    .boolean()
    .optional()
    .describe('False lets guests retire a task though none of them is proven on gold.'),
});
export type PoolSettings = z.output<typeof poolSchema>;

/** The settings that decide what is served. None of them changes a rating, except that the tutorial is unrated. */
export const selectionSettings = {
  policy: policySchema,
  desiredWinRate: curveSchema,
  window: z.number().min(0.001).max(1).describe('Half-width of the first window, and the step it widens by.'),
  order: levelListSchema(WHOLE_POOL_LIMIT).describe('The levels that `fixed-order` serves.'),
  explore: z
    .number()
    .min(0)
    .max(1)
    .describe('The most picks, as a share, that go to levels whose ratings are uncertain.'),
  tooHard: z
    .number()
    .min(0.05)
    .max(1)
    .nullable()
    .describe('A level this far below the desired win rate gives way to any that is not, a repeat too.'),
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
    .describe('How much likelier a win is on the easier choice, and less on the harder.'),
  tutorial: levelListSchema(MAX_TUTORIAL_LEVELS).describe('Levels served first, in order, unrated.'),
  firstLevel: idSchema.nullable().describe("Everyone's first rated level."),
  skillChain: skillChainSchema.describe("Each skill's prerequisites."),
  leavesPool: z.enum(['seen', 'completed']).describe("When a level leaves a player's pool."),
  recycle: z.boolean().describe('Whether a pool that a player has used up starts again.'),
  runLosses: z.int().min(1).nullable().describe('The losses that end a run.'),
  pools: z
    .record(slugSchema, poolSchema)
    .refine((pools) => Object.keys(pools).length <= MAX_POOLS, `must have at most ${MAX_POOLS} pools`)
    .describe('The pools that `next` draws from. With none, the pool `default`.'),
  seed: z.int().describe('Changes every random pick.'),
};
