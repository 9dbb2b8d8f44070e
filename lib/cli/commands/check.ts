import type { Command } from 'commander';
import type { CheckOptions } from '../check.ts';
import { addAdminOptions, parseSeconds } from '../options.ts';

export function declareCheck(program: Command): void {
  addAdminOptions(program.command('check'))
    .description('test a running service from end to end, in a game of its own that it then deletes')

    .option('--timeout <seconds>', 'how long to wait for an outcome to be rated', parseSeconds, 90)
    .action(async (options: CheckOptions) => {
      const { check } = await import('../check.ts');
      await check(options);
    });
}
