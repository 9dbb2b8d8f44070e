// What `levelmatch void` and `levelmatch rebuild` exchange with the API. Every request is small and safe to repeat.
import * as z from 'zod';
import type { Revision } from '../../core/engine/rebuild.ts';
import { idSchema } from '../../core/input.ts';
import type { Level } from '../../core/level.ts';
import type { OutcomeRecord } from '../../core/outcome.ts';
import { settingsSchema } from '../../core/settings.ts';
import type { Owed } from '../platform/fold.ts';
import type { LogEntry, LogItem } from '../play/store/log.ts';
import { recordSchema } from '../play/store/messages.ts';

export const MAX_PER_STEP = 100;
export const MAX_RECORDS_PER_READ = 2000;

export interface ListedPlayer {
  id: string;
  sequence: number;
  /** The sequence number up to which the generation asked about was staged. */
  covered: number;
  /** Only if it was asked for, and they are a guest. */
  guest?: { createdAt?: number | undefined } | undefined;
  owed?: Owed | undefined;
}

export interface ListedLevel {
  level: Level;
  revisions: Revision[];
  owed?: Owed | undefined;
}

export interface LogPage {
  /** Without the outcomes' `data`. One with a score has its `ref`, for a level's `best`. */
  items: (LogEntry & { ref?: string | undefined })[];
  cursor?: string | undefined;
}

/** An undo disregards what was made void after the generation that it goes back to was worked out. */
export function isVoidIn(
  { voidsBefore = Infinity }: { voidsBefore?: number | undefined },
  entry: LogItem,
): boolean {
  return entry.void === true && (entry.voidedIn ?? 0) < voidsBefore;
}

export const logReadsSchema = z
  .array(z.strictObject({ player: idSchema, limit: z.int().min(1), cursor: z.string().max(22).optional() }))
  .max(MAX_PER_STEP)
  .refine(
    (reads) => reads.reduce((total, { limit }) => total + limit, 0) <= MAX_RECORDS_PER_READ,
    `must ask for at most ${MAX_RECORDS_PER_READ} records in all`,
  );
export type LogRead = z.output<typeof logReadsSchema>[number];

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
export interface Arrears {
  id: string;
  through: number;
  /** In order of sequence number or position. */
  entries: { order: number; record: OutcomeRecord }[];
}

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
