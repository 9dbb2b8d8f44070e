import type { Command } from 'commander';
import { addServiceOptions, limitOption, OPERATOR_KEY, READ_KEY } from '../options.ts';

const load = (): Promise<typeof import('../manage/players.ts')> => import('../manage/players.ts');

const RESTRICTIONS = [
  ['exclude', 'let players play on, but count for nothing'],
  ['include', 'end an exclusion'],
  ['ban', "refuse players' play, and keep their logs"],
  ['unban', 'end a ban'],
] as const;

export function declarePlayers(program: Command): void {
  const players = program.command('players').description('list, look at, exclude, ban and erase players');
  addServiceOptions(players.command('list', { isDefault: true }), READ_KEY)
    .description('list players')
    .option('--state <state>', 'only those who are excluded or banned')
    .addOption(limitOption('players', 100))
    .action(async (options) => (await load()).listPlayers(options));
  addServiceOptions(players.command('suspects'), READ_KEY)
    .description('list players who look like cheats, with the reasons')
    .action(async (options) => (await load()).listSuspects(options));
  addServiceOptions(players.command('show'), READ_KEY)
    .description('show a player and their latest outcomes')
    .argument('<id>')
    .addOption(limitOption('outcomes', 20))
    .action(async (id, options) => (await load()).showPlayer(id, options));
  for (const [name, description] of RESTRICTIONS) {
    addServiceOptions(players.command(name), OPERATOR_KEY)
      .description(description)
      .argument('<ids...>')
      .action(async (ids, options) => (await load()).restrictPlayers(name, ids, options));
  }
  addServiceOptions(players.command('erase'), OPERATOR_KEY)
    .description('erase a player with their log')
    .argument('<id>')
    .requiredOption('--yes', 'it cannot be undone')
    .action(async (id, options) => (await load()).erasePlayer(id, options));
}
