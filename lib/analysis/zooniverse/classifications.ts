import * as z from 'zod';
import { InputError } from '../../core/input.ts';
import { badCell, isMissing, missingCell, readBoolean, readText } from '../table/cells.ts';
import { readTable } from '../table/read-table.ts';
import type { ReadOptions } from '../table/types.ts';

const CLASSIFICATIONS = {
  columns: {
    classification_id: [],
    user_name: [],
    workflow_id: [],
    created_at: [],
    gold_standard: [],
    metadata: [],
    annotations: [],
    subject_ids: ['subject id'],
  },
  required: ['classification_id', 'user_name', 'workflow_id', 'annotations', 'subject_ids'],
  times: ['created_at'],
} as const;

type Column = keyof typeof CLASSIFICATIONS.columns;

const GOLD = {
  columns: { subject: ['subject id', 'subject ids', 'level'], answer: ['gold', 'gold answer', 'choice'] },
  required: ['subject', 'answer'],
} as const;

export interface Classification {
  id: string;
  volunteer: string;
  workflow: string;
  subject: string;
  time: number | undefined;
  seconds: number | undefined;
  isGold: boolean;
  /** Each task's value, as Zooniverse wrote it. */
  tasks: Map<string, unknown>;
}

const annotationsSchema = z.array(z.object({ task: z.string(), value: z.unknown().optional() }));
const sessionSchema = z.object({ started_at: z.string(), finished_at: z.string() });

function required(column: string, cell: unknown): string {
  const text = readText(column, cell);
  if (text === undefined) throw missingCell(column);
  return text;
}

/** Zooniverse's ids are whole numbers, which pandas may have saved as 12.0. */
const requiredId = (column: string, cell: unknown): string =>
  required(column, cell).replace(/^(\d+)\.0+$/, '$1');

/** A combo task holds the annotations of the tasks that it combines. */
function flatten(annotations: z.output<typeof annotationsSchema>): [string, unknown][] {
  return annotations.flatMap(({ task, value }) => {
    const inner =
      Array.isArray(value) && value[0]?.task ? annotationsSchema.safeParse(value).data : undefined;
    return inner ? flatten(inner) : [[task, value] as [string, unknown]];
  });
}

/** The volunteer's own clock gives these, so a time that runs backwards is dropped. */
function secondsOf(metadata: unknown): number | undefined {
  const session = sessionSchema.safeParse(metadata).data;
  const seconds = session && (Date.parse(session.finished_at) - Date.parse(session.started_at)) / 1000;
  return seconds !== undefined && seconds >= 0 ? seconds : undefined;
}

export function readClassifications(file: string, options: ReadOptions): AsyncGenerator<Classification[]> {
  return readTable<Column, Classification>(file, CLASSIFICATIONS, options, (cells, { json, times }) => {
    const annotations = annotationsSchema.safeParse(json('annotations', cells.annotations)).data;
    if (!annotations) throw badCell('annotations', cells.annotations, 'a JSON list of tasks');
    return {
      id: requiredId('classification_id', cells.classification_id),
      volunteer: required('user_name', cells.user_name),
      workflow: requiredId('workflow_id', cells.workflow_id),
      subject: requiredId('subject_ids', cells.subject_ids),
      time: times.read('created_at', cells.created_at),
      seconds: secondsOf(json('metadata', cells.metadata)),
      isGold: !isMissing(cells.gold_standard) && readBoolean('gold_standard', cells.gold_standard) === true,
      tasks: new Map(flatten(annotations)),
    };
  });
}

/** A set of choices as one text, in which order, letter case and outer spaces make no difference. Empty for none. */
function canonical(choices: readonly string[]): string {
  const parts = choices
    .flatMap((choice) => choice.split(';'))
    .map((part) => part.normalize().trim().toLowerCase());
  return [...new Set(parts.filter(Boolean))].sort().join(';');
}

/** The answer to a question, survey, dropdown or text task. Undefined for what cannot be compared, such as a drawing. */
export function answerOf(value: unknown): string | undefined {
  const choices = [value ?? []].flat().map((item) => {
    const { choice, label, value: chosen } = Object(item);
    return typeof item === 'object' ? (choice ?? label ?? chosen) : item;
  });
  if (choices.some((choice) => choice === undefined || (choice && typeof choice === 'object')))
    return undefined;
  return canonical(choices.map((choice) => String(choice ?? '')));
}

/** A subject may take several rows, one for each choice. */
export async function readGoldAnswers(file: string, options: ReadOptions): Promise<Map<string, string>> {
  const answers = new Map<string, string>();
  const batches = readTable(file, GOLD, options, ({ subject, answer }) => {
    if (answer === undefined) throw new InputError('answer: is missing');
    return [requiredId('subject', subject), [answer].flat().map(String)] as const;
  });
  for await (const rows of batches)
    for (const [subject, choices] of rows)
      answers.set(subject, canonical([answers.get(subject) ?? '', ...choices]));
  return answers;
}
