import type { Command } from 'commander';
import { addTableOptions } from '../options.ts';
import type { ZooniverseOptions } from '../zooniverse.ts';

export function declareZooniverse(program: Command): void {
  const command = program
    .command('zooniverse')
    .description(
      'turn a Zooniverse classification export into a log of answers and a catalogue with their gold',
    )
    .argument('<classifications>', "the project's classification export")
    .requiredOption('--out <file>', 'the log to write, as CSV')
    .option('--catalogue <file>', 'the catalogue to write (default: beside the log, as NAME-levels.csv)')
    .option('--pool <name>', 'the pool that the catalogue puts the subjects in')
    .option('--task <key>', 'the task to take, such as T0; a workflow of one task needs none')
    .option(
      '--question <words>',
      'the question to take, by its words or a part of them; repeat it for wordings that mean the same',
      (words: string, earlier: string[] = []) => [...earlier, words],
    )
    .option('--workflow <id>', 'the workflow to take; an export of one needs none')
    .option('--gold <file>', "a table of subject and answer, which overrides the export's gold-standard rows")
    .option('--gold-only', 'leave out subjects with no gold answer, in place of logging them as done');
  addTableOptions(command).action(async (file: string, options: ZooniverseOptions) => {
    const { zooniverse } = await import('../zooniverse.ts');
    await zooniverse(file, options);
  });
}
