import { missingCell } from '../table/cells.ts';

import { readTable } from '../table/read-table.ts';
import type { ReadOptions, TableSpec } from '../table/types.ts';
import { foldText, joinParts } from './annotations.ts';
import { type Classification, readZooniverseId } from './classifications.ts';
import type { Question } from './questions.ts';

const GOLD: TableSpec<'subject' | 'answer'> = {
  columns: { subject: ['subject id', 'subject ids', 'level'], answer: ['gold', 'gold answer', 'choice'] },
  required: ['subject', 'answer'],
  ids: ['subject'],
};

export interface Gold {
  answers: Map<string, string>;
  /** Subjects whose gold-standard rows disagree. They have no gold answer. */
  disputed: Set<string>;
}

export function goldOfExperts(experts: readonly Classification[], question: Question): Gold {
  const gold: Gold = { answers: new Map(), disputed: new Set() };
  for (const expert of experts) {
    const answer = question.annotationIn(expert)?.answer;
    if (!answer) continue;
    const first = gold.answers.get(expert.subject);
    if (first === undefined) gold.answers.set(expert.subject, answer);
    else if (foldText(first) !== foldText(answer)) gold.disputed.add(expert.subject);
  }
  for (const subject of gold.disputed) gold.answers.delete(subject);
  return gold;
}

/**
 * A subject may take several rows, one for each part. `isGiven` tells a choice that has a semicolon of its own
 * from two choices.
 */
export async function readGoldAnswers(
  file: string,
  { isOrdered }: Question,
  isGiven: (answer: string) => boolean,
  options: ReadOptions,
): Promise<Map<string, string>> {
  const parts = new Map<string, string[]>();
  const split = (text: string): string[] => (isGiven(joinParts([text], false)) ? [text] : text.split(';'));
  const batches = readTable(file, GOLD, options, ({ subject, answer }) => {
    if (answer === undefined || answer === null) throw missingCell('answer');
    const own = Array.isArray(answer) ? answer.map(String) : split(String(answer));
    return [readZooniverseId('subject', subject), own] as const;
  });
  for await (const rows of batches)
    for (const [subject, own] of rows) parts.set(subject, [...(parts.get(subject) ?? []), ...own]);
  return new Map(Array.from(parts, ([subject, all]) => [subject, joinParts(all, isOrdered)]));
}
