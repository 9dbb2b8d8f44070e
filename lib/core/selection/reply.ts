import * as z from 'zod';
import { idSchema, slugSchema } from '../input.ts';
import { REASONS } from './constants.ts';

const MAX_COUNT = 100;

export const nextRequestSchema = z.strictObject({
  player: idSchema,
  count: z.int().min(1).max(MAX_COUNT).default(1).describe('How many distinct levels to return, at most.'),
  pool: slugSchema.optional().describe("Pick from this pool, whatever the pools' shares."),
  consent: z.boolean().optional().describe('The player agrees to take part in an experiment.'),
  segment: idSchema.optional().describe('Kept with their enrolment, for splitting a report.'),
  choices: z
    .boolean()
    .optional()
    .describe('Offer an easier, a matched and a harder level, in place of `count`.'),
});
export type NextRequest = z.input<typeof nextRequestSchema>;

export const ratingViewSchema = z.object({ rating: z.number(), deviation: z.number() });

const offerSchema = z.object({
  id: idSchema,
  rating: z.number(),
  winProbability: z.number(),
  pool: z.string(),
  reason: z.enum(REASONS),
  repeat: z.boolean().describe('Whether the player has had it before.'),
  choice: z.enum(['easier', 'matched', 'harder']).optional(),
  data: z.unknown().optional(),
});
export type Offer = z.output<typeof offerSchema>;

export const nextReplySchema = z.object({
  levels: z.array(offerSchema),
  empty: z
    .enum(['nothing-left', 'rating-too-low', 'levels-outside-pools'])
    .optional()
    .describe(
      "Why there are no levels. The last means that the game's pools are empty, and its levels are in none of them.",
    ),
  desiredWinRate: z.number(),
  window: z.number().describe('Half-width of the narrowest window that holds the levels picked.'),
  player: ratingViewSchema,
  experiment: z.object({ name: z.string(), arm: z.string() }).optional(),
  run: z
    .object({ number: z.int(), losses: z.int(), ended: z.boolean() })
    .optional()
    .describe('With `runLosses`. Once a run has ended, the levels offered begin the next.'),
});
export type NextReply = z.output<typeof nextReplySchema>;
