import * as z from 'zod';
import { InputError, idSchema } from './input.ts';
import { type OutcomeRecord, type QueuedOutcome, reportedOutcomeSchema } from './outcome.ts';
import { hashText } from './random.ts';

export const gradeSchema = z.strictObject({
  player: idSchema,
  id: idSchema.describe('The id of the `done` outcome.'),
  result: z.enum(['win', 'loss']),
  credit: reportedOutcomeSchema.shape.credit,
});
export type Grade = z.output<typeof gradeSchema>;

export const REGRADE_REASON = 'conflict: this outcome already has a different grade';

/** A grade travels as an outcome of its own. Its id follows from the graded one's, so a second grade is a repeat. */
export function gradeOutcome(
  { player, id, result, credit }: Grade,
  record: Pick<OutcomeRecord, 'outcome' | 'verdict'> | undefined,
): QueuedOutcome {
  const graded = record?.outcome;
  if (!graded) throw new InputError('id: this player has no stored outcome with this id');
  if (record.verdict) throw new InputError('id: this answer has been judged against gold');
  if (graded.result !== 'done')
    throw new InputError(`id: only a done outcome can be graded, and this is a ${graded.result}`);
  // Hashed, because the graded id may already be as long as an id can be.
  const hash = [id, [...id].reverse().join(''), `${id.length}${id}`].map((text) =>
    hashText(text).toString(36),
  );
  return { id: `grade:${hash.join('-')}`, player, level: graded.level, result, credit, grades: id };
}

/** Whether two grades of one answer agree, whoever gave them. */
export function sameGrade(a: QueuedOutcome, b: QueuedOutcome): boolean {
  return a.result === b.result && a.credit === b.credit;
}
