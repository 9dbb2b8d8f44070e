import type { Command } from 'commander';
import { addCompareOption, addLogOptions, addSettingsOptions } from '../options.ts';
import type { ReplayOptions } from '../replay.ts';

export function declareReplay(program: Command): void {
  const command = program
    .command('replay')
    .description('rate a log offline, and score the forecasts')
    .argument('<log>', 'CSV or JSON Lines with player, level and result')
    .requiredOption('--out <dir>', 'the folder for players.csv, levels.csv and predictions.csv')
    .option('--levels <catalogue>', 'levels to load first');
  addCompareOption(addSettingsOptions(command));
  addLogOptions(command).action(async (log: string, options: ReplayOptions) => {
    const { replay } = await import('../replay.ts');
    await replay(log, options);
  });
}
