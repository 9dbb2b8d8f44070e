import { type Command, InvalidArgumentError } from 'commander';
import type { FitOptions } from '../fit.ts';
import { addLogOptions, addSettingsOptions, parseNumber } from '../options.ts';

function parseHoldout(text: string): number {
  const share = parseNumber(text);
  if (share < 0.05 || share > 0.5) throw new InvalidArgumentError('It must be from 0.05 to 0.5.');
  return share;
}

export function declareFit(program: Command): void {
  const command = program
    .command('fit')
    .description("learn a game's settings from a log, and first ratings for its unplayed levels")
    .argument('<log>', 'CSV or JSON Lines with player, level and result')
    .option('--out <dir>', 'the folder for settings.json and levels.csv; without it, nothing is written')
    .option('--levels <catalogue>', 'the levels, with their skills and any numeric features')
    .option(
      '--features <list>',
      "the catalogue's columns to use, separated by commas; by default, every extra one that holds numbers",
      (list: string) =>
        list
          .split(',')
          .map((name) => name.trim())
          .filter(Boolean),
    )
    .option('--holdout <share>', 'the share of the log, from its end, to check on', parseHoldout, 0.2);
  addLogOptions(addSettingsOptions(command)).action(async (log: string, options: FitOptions) => {
    const { fit } = await import('../fit.ts');
    await fit(log, options);
  });
}
