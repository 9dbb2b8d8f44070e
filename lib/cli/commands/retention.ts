import type { Command } from 'commander';
import { addTableOptions, wholeNumber } from '../options.ts';
import type { RetentionOptions } from '../retention.ts';

const MAX_FOLDS = 20;

export function declareRetention(program: Command): void {
  const command = program
    .command('retention')
    .description('find what keeps players in a round, and turn it into weights for matching')
    .argument(
      '<rounds>',
      'an export, or a table with a row for each player in each round: round, player, retention, skill, …',
    )
    .option('--out <dir>', 'a folder for coefficients.csv and settings.json')
    .option('--game <name>', 'the game, in an export that has several')
    .option('--folds <n>', 'for the cross-validation', wholeNumber(2, MAX_FOLDS), 5);
  addTableOptions(command).action(async (file: string, options: RetentionOptions) => {
    const { retention } = await import('../retention.ts');
    await retention(file, options);
  });
}
