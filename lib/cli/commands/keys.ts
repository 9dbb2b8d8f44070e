import type { Command } from 'commander';
import { addServiceOptions, OPERATOR_KEY } from '../options.ts';

const load = (): Promise<typeof import('../manage/keys.ts')> => import('../manage/keys.ts');

export function declareKeys(program: Command): void {
  const keys = program.command('keys').description("list, create and revoke a game's keys");
  addServiceOptions(keys.command('list', { isDefault: true }), OPERATOR_KEY)
    .description('list the keys')
    .action(async (options) => (await load()).listKeys(options));
  addServiceOptions(keys.command('create'), OPERATOR_KEY)
    .description('create a key, and print it this once')
    .argument('<role>', 'public, server, read, expert or operator')
    .option('--name <name>', 'who or what holds it')
    .action(async (role, options) => (await load()).createKey(role, options));
  addServiceOptions(keys.command('revoke'), OPERATOR_KEY)
    .description('revoke a key')
    .argument('<id>', 'its id, or the key itself')
    .action(async (id, options) => (await load()).revokeKey(id, options));
}
