import * as z from 'zod';
import { InputError, idSchema } from '../input.ts';
import { editLevel, type Level } from '../level.ts';
import type { Rules } from '../rules.ts';
import { labelFault } from './answers.ts';
import { decideTask, reopenTask } from './task.ts';

export const decisionSchema = z.union(
  [
    z.strictObject({ level: idSchema, answer: idSchema.describe("The task's answer from now on.") }),
    z.strictObject({ level: idSchema, reopen: z.literal(true).describe('Ask new volunteers, afresh.') }),
    z.strictObject({ level: idSchema, gold: idSchema.describe("The level's gold answer from now on.") }),
  ],
  { error: 'must have `level`, and one of `answer`, `reopen: true` and `gold`' },
);
export type Decision = z.output<typeof decisionSchema>;

/** The level after an expert's decision. `position` is that of its latest outcome. */
export function applyDecision(
  rules: Rules,
  level: Level | undefined,
  decision: Decision,
  position: number,
): Level {
  if (!level) throw new InputError('level: this game has no such level');
  const question = rules.questions.get(level.pool);
  const assertLabel = (field: string, label: string): void => {
    const fault = question && labelFault(field, question, label);
    if (fault) throw new InputError(fault);
  };
  if ('gold' in decision) {
    assertLabel('gold', decision.gold);
    return editLevel(rules, level, { id: level.id, gold: decision.gold });
  }
  if (!question) throw new InputError(`level: its pool, ${level.pool}, has no consensus setting`);
  if (level.gold !== undefined) throw new InputError('level: is a gold level, so change its `gold`');
  if ('reopen' in decision)
    return { ...level, consensus: level.consensus && reopenTask(level.consensus, position) };
  assertLabel('answer', decision.answer);
  return { ...level, consensus: decideTask(level.consensus, decision.answer) };
}
