// What the routes of `protocol.ts` accept. They are apart, since the console bundles that file.
import * as z from 'zod';
import { idSchema } from '../../core/input.ts';
import { settingsSchema } from '../../core/settings.ts';
import { recordSchema } from '../play/store/messages.ts';

import { MAX_PER_STEP, MAX_RECORDS_PER_READ } from './protocol.ts';

export const logReadsSchema = z
  .array(z.strictObject({ player: idSchema, limit: z.int().min(1), cursor: z.string().max(22).optional() }))
  .max(MAX_PER_STEP)
  .refine(
    (reads) => reads.reduce((total, { limit }) => total + limit, 0) <= MAX_RECORDS_PER_READ,
    `must ask for at most ${MAX_RECORDS_PER_READ} records in all`,
  );

const count = z.int().min(0);
const estimate = z.looseObject({ rating: z.number(), deviation: z.number() });
const ratings = z.looseObject({ estimate, tally: z.record(z.string(), z.number()) });
const ofRun = { generation: z.int().min(1) };
const ofEntities = { ...ofRun, type: z.enum(['player', 'level']) };
const ids = z.array(idSchema).max(MAX_PER_STEP);

const stagedSchema = z.strictObject({ id: idSchema, ratings, count, through: count });

const arrearsSchema = z.strictObject({
  id: idSchema,
  through: count.describe('No outcome that is owed up to here is left out, except void and erased ones.'),
  entries: z.array(z.strictObject({ order: count, record: recordSchema })),
});

export const stepSchema = z.discriminatedUnion('step', [
  z.strictObject({
    step: z.literal('begin'),
    undo: z.boolean(),
    model: settingsSchema.shape.model.optional(),
  }),
  z.strictObject({ step: z.literal('stage'), ...ofEntities, items: z.array(stagedSchema).max(MAX_PER_STEP) }),
  z.strictObject({ step: z.literal('restore'), ...ofEntities, items: ids }),
  z.strictObject({ step: z.literal('flip'), ...ofRun, terms: z.array(z.number()).optional() }),
  z.strictObject({ step: z.literal('adopt'), ...ofEntities, items: ids }),
  z.strictObject({
    step: z.literal('catchUp'),
    ...ofEntities,
    items: z.array(arrearsSchema).max(MAX_PER_STEP),
  }),
  z.strictObject({ step: z.literal('finish'), ...ofRun }),
]);
export type Step = z.output<typeof stepSchema>;
