import type { Result } from '../../core/outcome.ts';
import type { ReadOptions } from '../table/types.ts';
import { type CsvRow, writeCsv } from '../table/write-csv.ts';
import { answerOf, type Classification, readClassifications, readGoldAnswers } from './classifications.ts';

export interface ConvertOptions extends ReadOptions {
  task?: string | undefined;
  workflow?: string | undefined;
  gold?: string | undefined;
  goldOnly?: boolean | undefined;
}

export interface Converted {
  task: string;
  results: Record<Result, number>;
  goldSubjects: number;
  /** Subjects whose gold-standard rows disagree. They have no gold answer. */
  disputed: number;
}

function choose(kind: 'task' | 'workflow', given: string | undefined, found: Iterable<string>): string {
  const names = [...found].sort();
  const chosen = given ?? (names.length === 1 ? names[0] : undefined);
  if (chosen !== undefined && names.includes(chosen)) return chosen;
  if (names.length === 0)
    throw new Error(`the export has no ${kind === 'task' ? 'tasks' : 'classifications'}`);
  throw new Error(`choose one of the export's ${kind}s with --${kind}: ${names.slice(0, 30).join(', ')}`);
}

function answerTo(task: string, { id, tasks }: Classification): string {
  const answer = answerOf(tasks.get(task));
  if (answer !== undefined) return answer;
  throw new Error(
    `classification ${id}: ${task} is not a question, survey, dropdown or text task; choose another --task`,
  );
}

/** The first pass: an expert may have answered after the volunteers. */
async function survey(
  file: string,
  options: ConvertOptions,
): Promise<{ workflow: string; task: string; experts: Classification[] }> {
  const tasks = new Map<string, Set<string>>();
  const experts: Classification[] = [];
  for await (const rows of readClassifications(file, options)) {
    for (const row of rows) {
      const seen = tasks.get(row.workflow) ?? new Set();
      for (const task of row.tasks.keys()) seen.add(task);
      tasks.set(row.workflow, seen);
      if (row.isGold) experts.push(row);
    }
  }
  const workflow = choose('workflow', options.workflow, tasks.keys());
  const task = choose('task', options.task, tasks.get(workflow) ?? []);
  return { workflow, task, experts: experts.filter((row) => row.workflow === workflow) };
}

function judge(answer: string, gold: string | undefined): Result {
  if (answer === '') return 'skip';
  if (gold === undefined) return 'done';
  return answer === gold ? 'win' : 'loss';
}

/** Writes a log in which a volunteer is a player, a subject is a level, and giving the gold answer is a win. */
export async function convertClassifications(
  file: string,
  out: string,
  options: ConvertOptions,
): Promise<Converted> {
  const { workflow, task, experts } = await survey(file, options);
  const gold = new Map<string, string>();
  const disputed = new Set<string>();
  for (const expert of experts) {
    const answer = answerTo(task, expert);
    if (answer && answer !== (gold.get(expert.subject) ?? answer)) disputed.add(expert.subject);
    if (answer) gold.set(expert.subject, answer);
  }
  for (const subject of disputed) gold.delete(subject);
  const given =
    options.gold === undefined ? [] : await readGoldAnswers(options.gold, { onBadRow: options.onBadRow });
  for (const [subject, answer] of given) {
    gold.set(subject, answer);
    disputed.delete(subject);
  }
  if (gold.size === 0)
    throw new Error(`there is no gold answer to ${task}; give a table of them with --gold`);

  const results = { win: 0, loss: 0, skip: 0, done: 0 };
  const written = new Set<string>();
  const toRow = (row: Classification): CsvRow[] => {
    const { id, volunteer, subject, time, seconds } = row;
    if (row.isGold || row.workflow !== workflow || !row.tasks.has(task)) return [];
    if ((options.goldOnly && !gold.has(subject)) || written.has(id)) return [];
    // A copy, since a slice would keep its whole chunk of the file alive.
    written.add(Buffer.from(id).toString());
    const result = judge(answerTo(task, row), gold.get(subject));
    results[result]++;
    return [
      [
        id,
        volunteer,
        subject,
        result,
        time === undefined ? undefined : new Date(time).toISOString(),
        seconds,
      ],
    ];
  };
  async function* rows(): AsyncGenerator<CsvRow[]> {
    // The first pass has told of the bad rows.
    for await (const batch of readClassifications(file, { ...options, onBadRow() {} }))
      yield batch.flatMap(toRow);
  }
  await writeCsv(out, ['id', 'player', 'level', 'result', 'time', 'seconds'], rows());
  return { task, results, goldSubjects: gold.size, disputed: disputed.size };
}
