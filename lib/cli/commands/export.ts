import { type Command, Option } from 'commander';
import type { ExportOptions } from '../export.ts';
import { EXPORT_HELP, keyOption } from '../options.ts';

export function declareExport(program: Command): void {
  program
    .command('export')
    .description("write a game's outcomes, players, levels and enrolments as CSV or Parquet")
    .argument('[export]', `${EXPORT_HELP}; without it, the service at --url is read`)
    .requiredOption('--out <dir>', 'the folder for the tables')
    .addOption(new Option('--format <format>', 'of the tables').choices(['csv', 'parquet']).default('csv'))
    .option('--game <name>', "the game's name; an export of one game needs none")
    .option('--url <url>', "the service's address")
    .addOption(keyOption('a read, server or admin key'))
    .action(async (path: string | undefined, options: ExportOptions) => {
      const { exportTables } = await import('../export.ts');
      await exportTables(path, options);
    });
}
