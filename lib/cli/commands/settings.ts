import type { Command } from 'commander';
import { addServiceOptions, limitOption, OPERATOR_KEY, READ_KEY, wholeNumber } from '../options.ts';

const load = (): Promise<typeof import('../manage/settings.ts')> => import('../manage/settings.ts');
const parseVersion = wholeNumber(1, Number.MAX_SAFE_INTEGER);

export function declareSettings(program: Command): void {
  const settings = program.command('settings').description("show, change and roll back a game's settings");
  const change = (name: string): Command =>
    addServiceOptions(settings.command(name), OPERATOR_KEY)
      .option('--note <text>', 'why, for the history')
      .option('--if-version <number>', 'refuse if the settings are no longer at this version', parseVersion)
      .option('--dry-run', 'show the difference, and change nothing');

  addServiceOptions(settings.command('show', { isDefault: true }), READ_KEY)
    .description('show the settings')
    .option('--version <number>', 'an earlier version', parseVersion)
    .action(async (options) => (await load()).showSettings(options));
  change('set')
    .description('change some settings, and keep the rest')
    .argument(
      '<name=value...>',
      'such as desiredWinRate=0.8 or pools.photos.share=0.5; a value is JSON or plain text',
    )
    .action(async (assignments, options) => (await load()).setSettings(assignments, options));
  change('unset')
    .description("give settings their preset's values, or remove pools")
    .argument('<names...>', 'such as experiment or pools.photos')
    .action(async (names, options) => (await load()).unsetSettings(names, options));
  change('replace')
    .description('replace all the settings')
    .argument('<file>', 'JSON, such as `settings --json` prints')
    .action(async (file, options) => (await load()).replaceSettings(file, options));
  addServiceOptions(settings.command('history'), READ_KEY)
    .description('list the versions, newest first, with who changed what')
    .addOption(limitOption('versions', 20))
    .action(async (options) => (await load()).listVersions(options));
  change('rollback')
    .description("put an earlier version's settings in force again")
    .argument('<version>', 'as the history shows it', parseVersion)
    .action(async (version, options) => (await load()).rollBack(version, options));
}
