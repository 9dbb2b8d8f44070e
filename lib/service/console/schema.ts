import * as z from 'zod';
import { levelViewSchema, playerViewSchema } from '../../core/engine/views.ts';

import { poolSchema } from './pools.ts';

const complete = z.boolean().describe('False when these are a sample.');

/** The most urgent first. */
export const FLAGS = ['tooHard', 'changed', 'tooEasy', 'starved'] as const;

const flaggedLevelSchema = levelViewSchema.extend({
  flags: z.array(z.enum(FLAGS)),
  rated: z.boolean().describe('False while its rating is only the default.'),
});
export type FlaggedLevel = z.output<typeof flaggedLevelSchema>;

const pickSchema = z.object({
  player: z.string(),
  rating: z.number(),
  desiredWinRate: z.number(),
  winProbability: z.number().optional().describe('Absent when there is nothing to serve.'),
  fit: z.enum(['fits', 'tooHard', 'tooEasy', 'nothing']),
});
export type NextPick = z.output<typeof pickSchema>;

const binSchema = z.object({ outcomes: z.int(), forecast: z.number(), observed: z.number() });
export type CalibrationBin = z.output<typeof binSchema>;

export const overviewSchema = z.object({
  players: z.object({ items: z.array(playerViewSchema), complete }),
  levels: z.object({ items: z.array(flaggedLevelSchema), complete }),
  level: flaggedLevelSchema.optional().describe('The one that `level` asked for, if it exists.'),
  pools: z.array(poolSchema),
  pool: z.string().describe('The pool that `picks` are from.'),
  judged: z
    .boolean()
    .describe('False if that pool does not match by rating, or has no rated level. Then there are no picks.'),
  window: z.number(),
  curve: z
    .array(z.object({ rating: z.number(), desiredWinRate: z.number() }))
    .describe('For a player who has played the median number of levels.'),
  picks: z
    .object({
      items: z.array(pickSchema),
      complete,
      locked: z.int().describe('The players to whom the pool is not open yet.'),
    })
    .describe('What each player would be served next, apart from opening levels and exploring.'),
  calibration: z.object({ items: z.array(binSchema), complete }),
});
export type Overview = z.output<typeof overviewSchema>;
