import type { Command } from 'commander';
import { addServiceOptions, READ_KEY } from '../options.ts';

export function declareStatus(program: Command): void {
  addServiceOptions(program.command('status'), READ_KEY)
    .description("show a game's pools, progress, experiment, queues and spending")
    .action(async (options) => (await import('../manage/status.ts')).showStatus(options));
}
