import type { Command } from 'commander';
import { addAdminOptions, addSettingsOptions } from '../options.ts';

const load = (): Promise<typeof import('../manage/games.ts')> => import('../manage/games.ts');

export function declareGames(program: Command): void {
  const games = program.command('games').description('list, create and delete games');
  addAdminOptions(games.command('list', { isDefault: true }))
    .description('list the games')
    .action(async (options) => (await load()).listGames(options));
  addSettingsOptions(addAdminOptions(games.command('create')))
    .description('create a game')
    .argument('<name>', 'in a-z, 0-9, - and _')
    .action(async (name, options) => (await load()).createGame(name, options));
  addAdminOptions(games.command('delete'))
    .description('delete a game with its keys, levels, players and log')
    .argument('<name>')
    .requiredOption('--yes', 'it cannot be undone')
    .action(async (name, options) => (await load()).deleteGame(name, options));
}
