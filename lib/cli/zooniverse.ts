import { mkdir } from 'node:fs/promises';
import { dirname, join, parse, resolve } from 'node:path';
import type { TableOptions } from '../analysis/table/types.ts';
import { type ConvertChoices, convertClassifications } from '../analysis/zooniverse/convert.ts';
import { refuseToOverwrite } from './files.ts';
import { count, printable, Reporter } from './reporter.ts';

export interface ZooniverseOptions extends ConvertChoices, TableOptions {
  out: string;
  catalogue?: string;
  json?: boolean;
}

export async function zooniverse(file: string, options: ZooniverseOptions): Promise<void> {
  const { out, gold, catalogue = join(dirname(out), `${parse(out).name}-levels.csv`) } = options;
  if (resolve(out) === resolve(catalogue)) throw new Error('--out and --catalogue must be two files');
  const files = { log: out, catalogue };
  const reporter = new Reporter(options);
  await refuseToOverwrite([file, gold], [out, catalogue]);
  for (const path of [out, catalogue]) await mkdir(dirname(path), { recursive: true });
  const converted = await convertClassifications(file, files, reporter.reading(options));
  const { task, question, otherWordings, results, subjects, goldSubjects, disputed } = converted;
  const { win, loss, skip, done } = results;

  if (otherWordings.length > 0) {
    reporter.warn(
      `other versions of ${task} asked ${otherWordings.join(', ')}, and are left out; to take wordings as one question, name each with --question`,
    );
  }
  if (disputed > 0)
    reporter.warn(`the gold-standard rows disagree on ${count(disputed, 'subject')}, left unjudged`);
  if (win === 0 && goldSubjects > 0)
    reporter.warn('no volunteer gave a gold answer; check that its subjects and spelling match the export');
  const lines = [
    `Took ${task}${question && `, "${question}"`}.`,
    `Wrote ${count(win + loss + skip + done, 'outcome')} to ${out}: ${win} won, ${loss} lost, ${skip} skipped and ${done} done with no gold answer.`,
    `Wrote ${count(subjects, 'subject')} to ${catalogue}, ${goldSubjects} with a gold answer.`,
  ];
  reporter.finish({ ...converted, files }, lines.map(printable).join('\n'));
}
