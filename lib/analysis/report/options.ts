import * as z from 'zod';
import { idSchema } from '../../core/input.ts';

/** How a study is analysed. By default every player counts. */
export const studyOptionsSchema = z.object({
  /** Stoneman et al. 2022 count players who joined after the start (milliseconds since 1970)… */
  joinedAfter: z.number().optional(),
  /** …and completed a level. */
  minCompleted: z.int().min(0).default(0),
  minAttempted: z.int().min(0).default(0),
  /** Sarkar et al. 2017 count players who finished. */
  finishedOnly: z.boolean().default(false),
  /** Whoever has an outcome on this level has finished. */
  finishLevel: idSchema.optional(),
  correction: z.enum(['holm', 'none']).default('holm'),
  alpha: z.number().gt(0).lt(1).default(0.05),
  /** The minutes without an outcome that end a visit. */
  visitGap: z.number().positive().default(30),
});
export type StudyOptions = z.output<typeof studyOptionsSchema>;
export type StudyOptionsInput = z.input<typeof studyOptionsSchema>;
