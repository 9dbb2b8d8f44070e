import type { Command } from 'commander';
import { DEFAULT_DATA_FOLDER } from '../../local/address.ts';
import { parseSeconds, wholeNumber } from '../options.ts';

export function declareServe(program: Command): void {
  program
    .command('serve')
    .description('run the whole service on this machine')
    .option('--port <number>', 'the port on loopback; 0 picks a free one', wholeNumber(0, 65_535), 8787)
    .option('--data <dir>', 'the folder that keeps the table and the queues', DEFAULT_DATA_FOLDER)
    .option(
      '--worst-case <seconds>',
      'behave like AWS at its worst, with reads and counts this late',
      parseSeconds,
    )
    .action(async (options: { port: number; data: string; worstCase?: number; json?: boolean }) => {
      const { serve } = await import('../serve.ts');
      await serve(options);
    });
}
