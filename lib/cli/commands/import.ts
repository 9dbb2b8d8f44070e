import type { Command } from 'commander';
import type { ImportOptions } from '../import.ts';
import { addLogOptions, addServiceOptions, SERVER_KEY } from '../options.ts';

export function declareImport(program: Command): void {
  const command = program
    .command('import')
    .description('send a log or a catalogue to a running service')
    .argument('<file>', 'CSV, JSON Lines or JSON');
  addServiceOptions(command, SERVER_KEY)
    .option('--levels', 'the file is a catalogue of levels, not a log')
    .option('--source <name>', "tells this log's rows from identical ones in another that has no ids")
    .option(
      '--again',
      'the log was imported before in another form: rows that resemble imported ones are not sent',
    )
    .option('--no-wait', 'return once everything is accepted, before it is rated');
  addLogOptions(command).action(async (file: string, options: ImportOptions) => {
    const { importFile } = await import('../import.ts');
    await importFile(file, options);
  });
}
