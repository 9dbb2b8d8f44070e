import type { Command } from 'commander';
import { addAdminOptions } from '../options.ts';

export function declareMigrate(program: Command): void {
  addAdminOptions(program.command('migrate'))
    .description('index what an earlier release stored; it is safe to interrupt')
    .option('--restart', 'go over the whole table again')
    .action(async (options) => (await import('../manage/migrate.ts')).migrate(options));
}
