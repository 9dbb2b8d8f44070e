import * as z from 'zod';
import { outcomeComponentsSchema } from './components/profile.ts';
import type { Vote } from './consensus/vote.ts';
import { dataSchema, idSchema, nullsAsAbsent } from './input.ts';
import { sameJson } from './json.ts';
import type { Rating } from './rating/model.ts';
import { REASONS } from './selection/constants.ts';

export const RESULTS = ['win', 'loss', 'skip', 'done'] as const;
export type Result = (typeof RESULTS)[number];

export const MAX_OUTCOME_DATA_BYTES = 4096;
const MAX_TIME_LENGTH = 40;
const LAST_MILLISECOND_OF_9999 = 253_402_300_799_999;

/** What a client may send. */
export const reportedOutcomeSchema = z.strictObject({
  id: idSchema.describe('Unique among the outcomes of this player. Sending it again is safe.'),
  player: idSchema,
  level: idSchema,
  result: z.enum(RESULTS).describe('`done` is finished with no right answer. `skip` and `done` are unrated.'),
  credit: z
    .number()
    .min(0)
    .max(1)
    .optional()
    .describe('Partial credit, in place of 1 for a win or 0 for a loss.'),
  time: z
    .union(
      [z.iso.datetime({ offset: true }).max(MAX_TIME_LENGTH), z.int().min(0).max(LAST_MILLISECOND_OF_9999)],
      {
        error: 'must be an ISO 8601 time with a zone, or milliseconds since 1970',
      },
    )
    .optional()
    .describe('When it was played. Outcomes are rated in order of arrival, whatever this says.'),
  seconds: z.number().min(0).optional(),
  moves: z.number().min(0).optional(),
  score: z.number().optional(),
  answer: idSchema.optional().describe('A label, sent with the result `done`.'),
  reason: z.enum(REASONS).optional().describe('The `reason` of the offer that was played, for the log.'),
  components: outcomeComponentsSchema.optional(),
  data: dataSchema(MAX_OUTCOME_DATA_BYTES).optional(),
});

const GRADE_ID = /^grade:[a-z\d]{1,7}-[a-z\d]{1,7}-[a-z\d]{1,7}$/;
/** An outcome that took the id of a future grade would make its answer ungradable. */
const keepsOffGradeIds = z.refine<{ id: string; grades?: string | undefined }>(
  ({ id, grades }) => grades !== undefined || !GRADE_ID.test(id),
  { path: ['id'], error: 'has the form that the service keeps for grades' },
);

export const outcomeSchema = z.preprocess(nullsAsAbsent, reportedOutcomeSchema.check(keepsOffGradeIds));
export type Outcome = z.output<typeof reportedOutcomeSchema>;

/** What the queues and the log hold: reported outcomes, and grades. */
export const outcomeFieldsSchema = reportedOutcomeSchema.extend({
  grades: idSchema.optional().describe('The id of the `done` outcome that this is the grade of.'),
  lesson: z
    .looseObject({ said: z.string(), truth: z.string(), confidence: z.number(), checked: z.boolean() })
    .optional()
    .describe('Only in a grade that consensus gave: the answer, and what it was judged by.'),
});
export const queuedOutcomeSchema = z.preprocess(nullsAsAbsent, outcomeFieldsSchema.check(keepsOffGradeIds));
export type QueuedOutcome = z.output<typeof outcomeFieldsSchema>;

/** How an outcome reached us. None of it is the client's to choose. */
export interface Receipt {
  /** Milliseconds since 1970. */
  receivedAt: number;
  /** The id of the credential that sent it. */
  key?: string | undefined;
  guest?: true | undefined;
}

/** Whose rating an outcome moves. */
export type Moves = 'both' | 'player' | 'neither';

/** What an outcome counts for. It is settled when the outcome is played, and a rebuild goes by it. */
export interface Judgement {
  moves: Moves;
  /** The player was excluded at the time. */
  excluded?: true | undefined;
  /** Whether it may count towards retirement, once for its player. Format 1 did not say, and counted every result. */
  counts?: boolean | undefined;
  /** How its answer compared with the level's gold. It is rated as this, and not as the `done` that was sent. */
  verdict?: 'win' | 'loss' | undefined;
  /** Its answer, weighed by its player's record. */
  vote?: Vote | undefined;
  /** The vote is that of a guest who was not proven on gold. */
  unproven?: true | undefined;
}

/** What the log keeps of one outcome. It is also all that the level needs for its own update. */
export interface OutcomeRecord extends Receipt, Judgement {
  outcome: QueuedOutcome;
  /** 1 for the player's first outcome. */
  sequence: number;
  /** The version of the settings in force. */
  settings: number;
  experiment?: string | undefined;
  arm?: string | undefined;
  before: Rating;
  after: Rating;
  /** The level's rating as the player's update saw it. */
  against: Rating;
  /** The chance of a win, forecast before the result was known. */
  forecast: number;
  /** The model's own note from the player's update to the level's. */
  evidence?: readonly number[] | undefined;
}

/** The outcome as it is rated and tallied. */
export function asRated({ outcome, verdict }: Pick<OutcomeRecord, 'outcome' | 'verdict'>): QueuedOutcome {
  return verdict ? { ...outcome, result: verdict, credit: undefined } : outcome;
}

/** The score in 0..1 that a rated outcome counts for. */
export function creditOf(outcome: Outcome): number {
  return outcome.credit ?? (outcome.result === 'win' ? 1 : 0);
}

/** Milliseconds since 1970, if the client gave a time. */
export function timeOf({ time }: Outcome): number | undefined {
  return typeof time === 'string' ? Date.parse(time) : time;
}

/** A clock that was never set says 1970, 1980, 2000 or 2001, and Unix seconds read as January 1970. */
export const EARLIEST_PLAUSIBLE_TIME = Date.UTC(2002, 0, 1);
/** How far a sound clock may run ahead of ours. */
const CLOCK_TOLERANCE_MS = 10 * 60_000;

export const IMPLAUSIBLE_TIME_REASON =
  'time: is before 2002 or in the future (it must be in milliseconds), so it is kept as sent and rated by its arrival';

export function hasImplausibleTime(outcome: Outcome, receivedAt: number): boolean {
  const time = timeOf(outcome);
  return time !== undefined && (time < EARLIEST_PLAUSIBLE_TIME || time > receivedAt + CLOCK_TOLERANCE_MS);
}

/** The time to rate and report by: the client's if it is plausible, but never later than `receivedAt`. */
export function playedAt(outcome: Outcome, receivedAt: number): number {
  const time = timeOf(outcome) ?? receivedAt;
  return time < EARLIEST_PLAUSIBLE_TIME ? receivedAt : Math.min(time, receivedAt);
}

/** Tells a resend from a conflict. The order of keys, the spelling of a time and the reason make no difference. */
export function sameOutcome(a: Outcome, b: Outcome): boolean {
  const asStored = (outcome: Outcome): unknown =>
    JSON.parse(JSON.stringify({ ...outcome, time: timeOf(outcome), reason: undefined }));
  return sameJson(asStored(a), asStored(b));
}

export const CONFLICT_REASON = 'conflict: this player already has a different outcome with this id';
