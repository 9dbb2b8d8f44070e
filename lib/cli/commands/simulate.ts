import { type Command, Option } from 'commander';
import {
  addCompareOption,
  addSettingsOptions,
  decimalOption,
  encodingOption,
  parseNumber,
} from '../options.ts';
import type { SimulateOptions } from '../simulate.ts';

const WORLD_OPTIONS = [
  ['--players <n>', 'how many arrive (default: 2000)'],
  ['--pool-size <n>', 'how many levels to generate (default: 100)'],
  ['--seed-error <points>', 'give the game first ratings that are this far off (default: unrated levels)'],
  ['--level-offset <points>', 'how far the mean level lies above the mean new player (default: 0)'],
  ['--level-spread <points>', 'the standard deviation of levels (default: 300)'],
  ['--player-spread <points>', 'the standard deviation of new players (default: 200)'],
  ['--learning <points>', 'what the mean player gains from long practice; 0 for nothing (default: 150)'],
  ['--patience <attempts>', 'how long the median player stays if never bored or frustrated (default: 8)'],
  ['--retry <chance>', 'how often a lost level is tried again at once (default: 0)'],
  ['--skills <n>', 'how many skills the generated levels are shared among (default: 0)'],
  ['--skill-spread <points>', "how far one of a player's skills strays from the rest (default: 100)"],
  ['--days <n>', 'the time over which players arrive (default: 30)'],
  ['--seed <n>', 'another number gives another world (default: 1)'],
] as const;

export function declareSimulate(program: Command): void {
  const command = program
    .command('simulate')
    .description("try settings on synthetic players, whose engagement is assumed and isn't evidence")
    .option('--out <dir>', 'the folder for log.csv and truth.csv')
    .addOption(
      new Option('--levels <catalogue>', 'your levels, with their ratings taken as true').conflicts([
        'poolSize',
        'skills',
      ]),
    )
    .addOption(decimalOption())
    .addOption(encodingOption());
  addCompareOption(addSettingsOptions(command));
  for (const [flags, description] of WORLD_OPTIONS) command.option(flags, description, parseNumber);
  command.action(async (options: SimulateOptions) => {
    const { runSimulation } = await import('../simulate.ts');
    await runSimulation(options);
  });
}
