// A task's key is only its place in one version of a workflow. A question is what was asked, under whatever key.
import { count } from '../count.ts';
import { quote } from '../table/cells.ts';
import { type Annotation, foldText } from './annotations.ts';
import type { Classification } from './classifications.ts';

const MAX_NAMED = 30;

/** One wording under one key. */
interface Task {
  key: string;
  text: string;
  folded: string;
  versions: Set<string>;
  rows: number;
  comparable: number;
  /** Rows with an answer that cannot be compared. */
  incomparable: number;
  /** How often it was seen to be, or not to be, a button that is pressed in place of the answer before it. */
  shortcut: { sure: number; likely: number; not: number };
  isOrdered: boolean;
  isSurvey: boolean;
  hasGold: boolean;
  lastTime: number;
}

export interface QuestionChoice {
  task?: string | undefined;
  /** Wordings, or parts of them, that count as one question. */
  question?: readonly string[] | undefined;
}

export interface Question {
  task: string;
  text: string;
  isOrdered: boolean;
  /** Other wordings under the same key, which are left out. */
  others: string[];
  /** Undefined if the volunteer was not asked. */
  annotationIn(row: Classification): Pick<Annotation, 'task' | 'answer'> | undefined;
}

function createTask(key: string, text: string, folded: string): Task {
  const counts = { rows: 0, comparable: 0, incomparable: 0, shortcut: { sure: 0, likely: 0, not: 0 } };
  const flags = { isOrdered: false, isSurvey: false, hasGold: false };
  return { key, text, folded, versions: new Set(), lastTime: 0, ...counts, ...flags };
}

const isShortcut = ({ shortcut: { sure, likely, not } }: Task): boolean =>
  sure > 0 || (likely > 0 && not === 0);
const overlap = (a: Task, b: Task): boolean => [...a.versions].some((version) => b.versions.has(version));
const nameOf = ({ key, text }: Task): string => (text ? `${key} (${quote(text)})` : key);

function askToChoose(option: string, tasks: readonly Task[]): never {
  const names = tasks.map(nameOf).sort().slice(0, MAX_NAMED);
  throw new Error(`choose one of the export's ${option}s with --${option}: ${names.join(', ')}`);
}

/** Learns what one workflow has asked, from its classifications. */
export class Workflow {
  readonly #tasks = new Map<string, Task>();

  add({ annotations, version, isGold, time = 0 }: Classification): void {
    for (const [index, annotation] of annotations.entries()) {
      const { answer, asShortcut } = annotation;
      const task = this.#taskOf(annotation);
      task.versions.add(version);
      task.rows++;
      task.isOrdered ||= annotation.isOrdered;
      task.isSurvey ||= annotation.isSurvey;
      task.hasGold ||= isGold && Boolean(answer);
      task.lastTime = Math.max(task.lastTime, time);
      if (answer === undefined) task.incomparable++;
      if (!answer) continue;
      task.comparable++;
      const before = annotations[index - 1];
      if (before?.answer !== '' || asShortcut === 'never') task.shortcut.not++;
      else task.shortcut[asShortcut === 'surely' ? 'sure' : 'likely']++;
    }
  }

  choose(choice: QuestionChoice): Question {
    const all = [...this.#tasks.values()];
    if (all.length === 0) throw new Error('the export has no tasks');
    const leads = this.#leads(all, choice);
    const [lead] = leads as [Task];
    const taken = new Set(leads.flatMap((task) => this.#sameQuestion(task, all)));
    const total = (field: 'comparable' | 'incomparable'): number =>
      [...taken].reduce((sum, task) => sum + task[field], 0);
    if (total('incomparable') > total('comparable'))
      throw new Error(`${lead.key} is not a question, survey, dropdown or text task; choose another --task`);

    return {
      task: lead.key,
      text: lead.text,
      isOrdered: [...taken].some((task) => task.isOrdered),
      others: all
        .filter((task) => task.key === lead.key && !taken.has(task))
        .map(({ text, rows }) => `${quote(text)} (${count(rows, 'row')})`),
      annotationIn: ({ annotations }) => {
        const index = annotations.findIndex((annotation) => taken.has(this.#taskOf(annotation)));
        const [own, next] = [annotations[index], annotations[index + 1]];
        // A button such as "Nothing here" leaves the task empty, and is its answer.
        return own?.answer === '' && next?.answer && isShortcut(this.#taskOf(next)) ? next : own;
      },
    };
  }

  /** The tasks that the user named, or that leave no choice. */
  #leads(all: readonly Task[], { task: key, question: wordings = [] }: QuestionChoice): Task[] {
    const offered = all.filter((task) => !task.shortcut.sure);
    const underKey = key === undefined ? offered : all.filter((task) => foldText(task.key) === foldText(key));
    if (underKey.length === 0) askToChoose('task', offered);
    if (wordings.length > 0) {
      const among = wordings.length > 1 ? all : underKey;
      return wordings.map(foldText).map((wording) => {
        const exact = among.filter(({ folded }) => folded === wording);
        const found = exact.length > 0 ? exact : among.filter(({ folded }) => folded.includes(wording));
        return this.#onlyQuestion(found, all) ?? askToChoose('question', found.length > 0 ? found : among);
      });
    }
    if (new Set(underKey.map((task) => task.key)).size > 1)
      return [this.#onlyQuestion(underKey, all) ?? askToChoose('task', offered)];
    const best = underKey.toSorted(
      (a, b) =>
        Number(b.hasGold) - Number(a.hasGold) ||
        Number(b.text !== '') - Number(a.text !== '') ||
        b.lastTime - a.lastTime ||
        b.rows - a.rows,
    );
    return best.slice(0, 1);
  }

  #onlyQuestion(tasks: readonly Task[], all: readonly Task[]): Task | undefined {
    const [first] = tasks;
    const same = first ? this.#sameQuestion(first, all) : [];
    return tasks.every((task) => same.includes(task)) ? first : undefined;
  }

  /**
   * The same words under another key are the same question, unless one version has both: then they are on two
   * branches. Surveys have no words, and count as alike. A row that lacks the words belongs to what its version asked under its key.
   */
  #sameQuestion(lead: Task, all: readonly Task[]): Task[] {
    const twins = all.filter(
      (task) => task.folded === lead.folded && (lead.folded !== '' || (lead.isSurvey && task.isSurvey)),
    );
    const moved = twins.filter((task) => !twins.some((other) => other !== task && overlap(task, other)));
    const worded = [lead, ...moved];
    const unworded = all.filter(
      (task) => task.folded === '' && worded.some((own) => own.key === task.key && overlap(own, task)),
    );
    return [...worded, ...unworded];
  }

  #taskOf({ task: key, question: text }: Annotation): Task {
    const folded = text.toLowerCase();
    const name = `${key} ${folded}`;
    const task = this.#tasks.get(name) ?? createTask(key, text, folded);
    this.#tasks.set(name, task);
    return task;
  }
}
