import type { Result } from '../../core/outcome.ts';
import { Fingerprints } from '../fingerprints.ts';
import { quietly } from '../table/parse-table.ts';
import { sortBatches } from '../table/sort.ts';
import type { ReadOptions } from '../table/types.ts';
import { type CsvRow, writeCsv } from '../table/write-csv.ts';
import { createSpeller, foldText } from './annotations.ts';
import { type Classification, readClassifications } from './classifications.ts';
import { goldOfExperts, readGoldAnswers } from './gold.ts';
import { type Question, type QuestionChoice, Workflow } from './questions.ts';

export interface ConvertChoices extends QuestionChoice {
  workflow?: string | undefined;
  gold?: string | undefined;
  goldOnly?: boolean | undefined;
  /** The pool that the catalogue puts every subject in. */
  pool?: string | undefined;
}

type ConvertOptions = ConvertChoices & ReadOptions;

export interface Converted {
  task: string;
  question: string;
  otherWordings: string[];
  results: Record<Result, number>;
  subjects: number;
  goldSubjects: number;
  /** Subjects whose gold-standard rows disagree. They have no gold answer. */
  disputed: number;
}

type Answer = Pick<Classification, 'id' | 'volunteer' | 'subject' | 'time' | 'seconds'> & { answer: string };

interface Survey {
  workflow: string;
  question: Question;
  experts: Classification[];
  /** The choices that hold a comma, and so may have been a semicolon. */
  punctuated: Set<string>;
}

/** The first pass: an expert may have answered after the volunteers, and a question's key may have changed. */
async function survey(file: string, options: ConvertOptions): Promise<Survey> {
  const workflows = new Map<string, Workflow>();
  const experts: Classification[] = [];
  const punctuated = new Set<string>();
  for await (const rows of readClassifications(file, options)) {
    for (const row of rows) {
      const workflow = workflows.get(row.workflow) ?? new Workflow();
      workflows.set(row.workflow, workflow);
      if (row.workflow !== (options.workflow ?? row.workflow)) continue;
      workflow.add(row);
      if (row.isGold) experts.push(row);
      if (options.gold === undefined) continue;
      for (const { answer } of row.annotations)
        if (answer?.includes(',')) for (const part of answer.split(';')) punctuated.add(foldText(part));
    }
  }
  const ids = [...workflows.keys()].sort();
  if (ids.length === 0) throw new Error('the export has no classifications');
  const id = options.workflow ?? (ids.length === 1 ? ids[0] : undefined) ?? '';
  const workflow = workflows.get(id);
  if (!workflow)
    throw new Error(`choose one of the export's workflows with --workflow: ${ids.slice(0, 30).join(', ')}`);
  return { workflow: id, question: workflow.choose(options), experts, punctuated };
}

/** The second pass. */
async function* readAnswers(
  file: string,
  { workflow, question }: Survey,
  options: ConvertOptions,
): AsyncGenerator<Answer[]> {
  const toAnswer = (row: Classification): Answer[] => {
    if (row.workflow !== workflow) return [];
    const annotation = question.annotationIn(row);
    const { id, volunteer, subject, time, seconds, place } = row;
    if (!annotation) options.onPassedOver?.('without this question');
    else if (annotation.answer === undefined)
      options.onBadRow({ file, ...place, reason: `${annotation.task}: has no answer that can be compared` });
    else if (!row.isGold) return [{ id, volunteer, subject, time, seconds, answer: annotation.answer }];
    return [];
  };
  for await (const rows of readClassifications(file, quietly(options))) yield rows.flatMap(toAnswer);
}

/** Ids count up, which orders the classifications of one second. */
function byTime(a: Answer, b: Answer): number {
  return (a.time ?? 0) - (b.time ?? 0) || Number(a.id) - Number(b.id) || 0;
}

/** Makes a test for a volunteer's first answer to a subject. Leaving it blank once does not use that up. */
function createFirstCheck(): (answer: Answer) => boolean {
  const [answered, seen] = [new Fingerprints(), new Fingerprints()];
  return ({ volunteer, subject, answer }) => {
    const isFirstVisit = seen.claim(volunteer, subject) === undefined;
    return answer === '' ? isFirstVisit : answered.claim(volunteer, subject) === undefined;
  };
}

function judge(answer: string | undefined, gold: string | undefined): Result {
  if (answer === undefined) return 'skip';
  if (gold === undefined) return 'done';
  return answer === gold ? 'win' : 'loss';
}

/**
 * Writes a log in which a volunteer is a player, a subject is a level, and giving the gold answer is a win, and a
 * catalogue of the subjects with their gold.
 */
export async function convertClassifications(
  file: string,
  out: { log: string; catalogue: string },
  options: ConvertOptions,
): Promise<Converted> {
  const found = await survey(file, options);
  const { question, experts, punctuated } = found;
  const { answers: gold, disputed } = goldOfExperts(experts, question);
  if (options.gold !== undefined) {
    const { encoding, onBadRow } = options;
    const isGiven = (answer: string): boolean => punctuated.has(foldText(answer));
    for (const [subject, answer] of await readGoldAnswers(options.gold, question, isGiven, {
      encoding,
      onBadRow,
    })) {
      gold.set(subject, answer);
      disputed.delete(subject);
    }
  }
  if (gold.size === 0 && options.goldOnly)
    throw new Error(`there is no gold answer to ${question.task}; give a table of them with --gold`);

  // Volunteers' spellings are the workflow's own, so they come before those of a table that somebody typed.
  const spell = createSpeller();
  const isFirst = createFirstCheck();
  const results = { win: 0, loss: 0, skip: 0, done: 0 };
  const subjects = new Set<string>();
  const toRow = (row: Answer): CsvRow[] => {
    const { id, volunteer, subject, time, seconds, answer } = row;
    const known = gold.get(subject);
    const isWanted = known !== undefined || !options.goldOnly;
    if (!isWanted || !isFirst(row)) {
      options.onPassedOver?.(
        isWanted ? 'of a volunteer who had met the subject before' : 'with no gold answer',
      );
      return [];
    }
    const result = judge(foldText(answer) || undefined, known && foldText(known));
    results[result]++;
    subjects.add(subject);
    const date = time === undefined ? undefined : new Date(time).toISOString();
    return [[id, volunteer, subject, result, date, seconds, answer ? spell(answer) : undefined]];
  };
  async function* rows(): AsyncGenerator<CsvRow[]> {
    for await (const batch of sortBatches(readAnswers(file, found, options), { compare: byTime }))
      yield batch.flatMap(toRow);
  }
  await writeCsv(out.log, ['id', 'player', 'level', 'result', 'time', 'seconds', 'answer'], rows());

  for (const subject of gold.keys()) subjects.add(subject);
  const pool = options.pool === undefined ? [] : [options.pool];
  const levels = Array.from(subjects, (subject) => {
    const known = gold.get(subject);
    return [subject, known ? spell(known) : undefined, ...pool];
  });
  await writeCsv(out.catalogue, ['level', 'gold', ...pool.map(() => 'pool')], [levels]);
  return {
    task: question.task,
    question: question.text,
    otherWordings: question.others,
    results,
    subjects: subjects.size,
    goldSubjects: gold.size,
    disputed: disputed.size,
  };
}
