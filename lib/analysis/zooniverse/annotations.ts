// The shapes in which Panoptes writes an annotation to its export.
import { MAX_ID_BYTES } from '../../core/input.ts';
import { shorten } from '../table/labels.ts';

/** What Panoptes writes for a choice that the workflow's version does not have. */
const UNKNOWN_CHOICE = 'unknown answer label';
const SEPARATOR = ';';

export interface Annotation {
  task: string;
  /** What was asked. Empty where the export does not say, as for a survey. */
  question: string;
  /** The answer's parts as one text. Empty for none, and undefined for what cannot be compared, such as a drawing. */
  answer: string | undefined;
  /** Whether the parts have places, as a dropdown's menus do, and are not a set of choices. */
  isOrdered: boolean;
  isSurvey: boolean;
  /** Only a list of choices can be a shortcut button. Panoptes gives one that has no question a label of null. */
  asShortcut: 'never' | 'perhaps' | 'surely';
}

const tidy = (text: string): string => text.normalize().replace(/\s+/g, ' ').trim();

/** Letter case and spacing make no difference to a question or an answer. */
export const foldText = (text: string): string => tidy(text).toLowerCase();

/** A semicolon within a part would pass for two parts. */
export function joinParts(parts: readonly string[], isOrdered: boolean): string {
  const texts = parts.map((part) => tidy(part).replaceAll(SEPARATOR, ','));
  if (isOrdered) return texts.join(SEPARATOR).replace(/;+$/, '');
  const choices = new Map(texts.filter(Boolean).map((text) => [foldText(text), text]));
  return [...choices.keys()]
    .sort()
    .map((key) => choices.get(key))
    .join(SEPARATOR);
}

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/** One menu of a dropdown, with its labels or, where Panoptes lost the workflow's version, as it was sent. */
const isMenu = (item: unknown): boolean =>
  isRecord(item) && ('select_label' in item || 'option' in item || 'selection' in item);

function partOf(item: unknown): string | undefined {
  if (item === null || item === undefined) return '';
  if (typeof item !== 'object') return item === UNKNOWN_CHOICE ? undefined : String(item);
  if (!isRecord(item)) return undefined;
  if (isMenu(item)) return partOf(item.label ?? item.value ?? item.selection);
  return 'choice' in item ? partOf(item.choice) : undefined;
}

function readAnnotation(task: string, { value, task_label: label }: Record<string, unknown>): Annotation {
  const items: unknown[] = Array.isArray(value) ? value : [value];
  const parts = items.map(partOf);
  const isOrdered = items.some(isMenu);
  const menus = items.flatMap((item) => (isRecord(item) && item.select_label) || []);
  const isChoices = Array.isArray(value) && items.every((item) => typeof item === 'string');
  return {
    task,
    question: tidy(typeof label === 'string' ? label : menus.join(' / ')),
    answer: parts.every((part) => part !== undefined) ? joinParts(parts, isOrdered) : undefined,
    isOrdered,
    isSurvey: items.some((item) => isRecord(item) && 'choice' in item),
    asShortcut: !isChoices ? 'never' : label === null ? 'surely' : 'perhaps',
  };
}

/** A combo task holds the annotations of the tasks that it combines. Items that name no task are dropped. */
export function readAnnotations(list: readonly unknown[], isNested = false): Annotation[] {
  const keys = new Set(list.map((item) => Object(item).task));
  return list.filter(isRecord).flatMap((item) => {
    const { task, value, taskType } = item;
    if (typeof task !== 'string' || taskType === 'combo') return [];
    const inner = Array.isArray(value) && !isNested ? value : [];
    if (inner.some((part) => isRecord(part) && ('task' in part || 'error' in part)))
      return readAnnotations(inner, true);
    // The newer classifier lists a combo's tasks by key, and has their annotations beside it.
    return inner.length > 0 && inner.every((key) => typeof key === 'string' && keys.has(key))
      ? []
      : readAnnotation(task, item);
  });
}

/** Makes a function that gives an answer as a label, in the first spelling that it met. */
export function createSpeller(): (answer: string) => string {
  const spellings = new Map<string, string>();
  return (answer) => {
    const key = foldText(answer);
    if (!spellings.has(key)) spellings.set(key, shorten(answer, MAX_ID_BYTES));
    return spellings.get(key) as string;
  };
}
