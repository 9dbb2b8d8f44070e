import { type Command, InvalidArgumentError } from 'commander';
import type { ClusterCommandOptions } from '../cluster.ts';
import { addTableOptions, keyOption, parseNumber, wholeNumber } from '../options.ts';

const MAX_SESSION_SIZE = 256;

function parseRadius(text: string): number {
  const radius = parseNumber(text);
  if (radius < 0) throw new InvalidArgumentError('It must not be negative.');
  return radius;
}

export function declareCluster(program: Command): void {
  const command = program
    .command('cluster')
    .description('group players by play style and then by skill, and cut the groups into sessions')
    .argument('[profiles]', 'a table with player, component, tries and successes (default: those at --url)')
    .requiredOption('--out <dir>', 'the folder for groups.csv and the figures')
    .option('--min-size <n>', 'the smallest session', wholeNumber(1, MAX_SESSION_SIZE), 4)
    .option('--max-size <n>', 'the largest session', wholeNumber(1, MAX_SESSION_SIZE), 8)
    .option('--style-radius <r>', 'the radius among use rates (default: suggested)', parseRadius)
    .option('--skill-radius <r>', 'the radius in 1 - similarity (default: suggested)', parseRadius)
    .option('--settings <file>', "JSON settings with componentTrees (default: the game's, with --url)")
    .option('--url <url>', "the service's address")
    .addOption(keyOption('a server or admin key'))
    .option('--game <name>', "the game's name")
    .option('--publish', 'send the groups to the service, for matching tickets');
  addTableOptions(command).action(async (file: string | undefined, options: ClusterCommandOptions) => {
    const { cluster } = await import('../cluster.ts');
    await cluster(file, options);
  });
}
