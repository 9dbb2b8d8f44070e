import * as z from 'zod';
import { textSchema } from '../input.ts';

export const MAX_LABELS = 200;
export const MAX_LABEL_BYTES = 64;
export const MAX_ANSWERS = 100;

const DEFAULT_MIN_ANSWERS = 2;
const DEFAULT_MAX_ANSWERS = 12;

export const labelSchema = textSchema(MAX_LABEL_BYTES);

const answersSchema = z.int().min(1).max(MAX_ANSWERS);

export const consensusSchema = z
  .strictObject({
    labels: z
      .array(labelSchema)
      .min(2)
      .max(MAX_LABELS)
      .refine((labels) => new Set(labels).size === labels.length, 'must not name a label twice')
      .describe(
        'The answers that a volunteer can give, each of up to 64 bytes. Once the pool has answers, labels can only be added.',
      ),
    confidence: z
      .number()
      .min(0.5)
      .max(0.999)
      .default(0.87)
      .describe('A task is agreed once the service is this sure of its answer.'),
    minAnswers: answersSchema
      .default(DEFAULT_MIN_ANSWERS)
      .describe('A task takes at least this many answers, however sure it is.'),
    maxAnswers: answersSchema
      .default(DEFAULT_MAX_ANSWERS)
      .describe(
        "A task that is still unsure after this many answers is disputed. A task's own `retireAfter` can lower it.",
      ),
  })
  .refine(({ minAnswers, maxAnswers }) => minAnswers <= maxAnswers, {
    path: ['maxAnswers'],
    message: `must be at least minAnswers (by default they are ${DEFAULT_MAX_ANSWERS} and ${DEFAULT_MIN_ANSWERS})`,
  });

/** What a pool asks its volunteers, and when it has heard enough. */
export type Question = z.output<typeof consensusSchema>;
