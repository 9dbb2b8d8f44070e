import { mkdir } from 'node:fs/promises';
import { join } from 'node:path';
import { groups } from 'd3-array';
import { type Answers, NO_GOLD } from '../analysis/consensus/answers.ts';
import { readAnswers } from '../analysis/consensus/read.ts';
import { Consensus } from '../analysis/consensus/results.ts';
import type { TableOptions } from '../analysis/table/types.ts';
import { type CsvRow, writeCsv } from '../analysis/table/write-csv.ts';
import { nearest } from '../core/arithmetic.ts';
import { loadCatalogue, refuseToOverwrite } from './files.ts';
import { count, Reporter } from './reporter.ts';

export interface ConsensusOptions extends TableOptions {
  out: string;
  levels?: string;
  json?: boolean;
}

const BATCH_ROWS = 4096;

function rounded(share: number): number {
  return nearest(share * 1e4) / 1e4;
}

function* inBatches<Item>(items: Iterable<Item>, toRow: (item: Item) => CsvRow): Generator<CsvRow[]> {
  const rows: CsvRow[] = [];
  for (const item of items) if (rows.push(toRow(item)) === BATCH_ROWS) yield rows.splice(0);
  yield rows;
}

/** Signs that the files do not mean what they would be taken to mean. */
function warnings({ labels, said, gold }: Answers, hasCatalogue: boolean): string[] {
  const quoted = (names: string[]): string => names.map((name) => JSON.stringify(name)).join(' and ');
  const alike = groups(labels, (label) =>
    label.normalize('NFKC').trim().toLowerCase().replace(/\.$/, ''),
  ).filter(([, names]) => names.length > 1);
  const unsaid = labels.filter((_, label) => !said.includes(label));
  return [
    ...alike.map(([, names]) => `${quoted(names)} count as different labels`),
    ...(unsaid.length > 0 ? [`nobody gave the gold answer ${quoted(unsaid)}`] : []),
    ...(hasCatalogue && gold.every((label) => label === NO_GOLD)
      ? ['the catalogue has no gold for any level of the log']
      : []),
  ];
}

export async function consensus(log: string, options: ConsensusOptions): Promise<void> {
  const files = { tasks: join(options.out, 'tasks.csv'), players: join(options.out, 'players.csv') };
  await refuseToOverwrite([log, options.levels], Object.values(files));
  const reporter = new Reporter(options);
  const reading = reporter.reading(options);
  const catalogue = await loadCatalogue(options.levels, reading);
  const answers = await reporter.withProgress('Reading', (onProgress) =>
    readAnswers(log, catalogue ?? [], { ...reading, onProgress }),
  );
  for (const warning of warnings(answers, catalogue !== undefined)) reporter.warn(warning);

  const found = new Consensus(answers);
  let [gold, totalConfidence] = [0, 0];
  await mkdir(options.out, { recursive: true });
  await writeCsv(
    files.tasks,
    ['level', 'answer', 'confidence', 'answers', 'agreeing', 'is_gold'],
    inBatches(found.tasks(), (task) => {
      if (task.isGold) gold++;
      else totalConfidence += task.confidence;
      return [task.level, task.answer, rounded(task.confidence), task.answers, task.agreeing, task.isGold];
    }),
  );
  await writeCsv(
    files.players,
    ['player', 'accuracy', 'answers', 'agreeing', 'gold_answers', 'gold_right'],
    inBatches(found.players(), (row) => [
      row.player,
      rounded(row.accuracy),
      row.answers,
      row.agreeing,
      row.goldAnswers,
      row.goldRight,
    ]),
  );

  const tasks = answers.tasks.length - gold;
  const result = {
    answers: answers.task.length,
    players: answers.players.length,
    labels: answers.labels.length,
    tasks,
    gold,
    meanConfidence: tasks > 0 ? rounded(totalConfidence / tasks) : null,
  };
  const levels = count(tasks, 'task') + (gold > 0 ? ` and ${count(gold, 'gold level')}` : '');
  const sureness = tasks > 0 ? ` Mean confidence is ${result.meanConfidence?.toFixed(2)}.` : '';
  reporter.finish(
    result,
    `Weighed ${count(result.answers, 'answer')} by ${count(result.players, 'player')} to ${levels}.${sureness}\nWrote ${files.tasks} and ${files.players}.`,
  );
}
