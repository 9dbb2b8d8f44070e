import type { Command } from 'commander';
import type { ConsensusOptions } from '../consensus.ts';
import { addTableOptions } from '../options.ts';

export function declareConsensus(program: Command): void {
  const command = program
    .command('consensus')
    .description("find each task's best answer, and each volunteer's accuracy, from a log of answers")
    .argument('<log>', 'CSV or JSON Lines with player, level and answer')
    .requiredOption('--out <dir>', 'the folder for tasks.csv and players.csv')
    .option('--levels <catalogue>', 'the levels, with the gold answers of those that have one');
  addTableOptions(command).action(async (log: string, options: ConsensusOptions) => {
    const { consensus } = await import('../consensus.ts');
    await consensus(log, options);
  });
}
