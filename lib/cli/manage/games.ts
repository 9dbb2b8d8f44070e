import type { ListedGame } from '../../service/games/routes.ts';
import { loadSettings, type SettingsOptions } from '../settings.ts';
import { connect, type Options, print, table } from './output.ts';

export async function listGames(options: Options): Promise<void> {
  const { items } = await connect(options).list<ListedGame>('/v1/games');
  const text = table(
    items,
    {
      Game: ({ name }) => name,
      Preset: ({ preset }) => preset,
      Version: ({ version }) => version,
      Experiment: ({ experiment }) => experiment,
    },
    'There is no game yet. Make one with `levelmatch games create NAME`.',
  );
  print(options, { items }, text);
}

export async function createGame(game: string, options: Options & SettingsOptions): Promise<void> {
  const settings = options.settings === undefined ? { preset: options.preset } : await loadSettings(options);
  const created = await connect({ ...options, game }).create(settings);
  print(
    options,
    created,
    `Created ${game}. Give it levels with \`levelmatch levels add\` or \`levelmatch import --levels\`.`,
  );
}

export async function deleteGame(game: string, options: Options): Promise<void> {
  await connect({ ...options, game }).delete('');
  print(options, { deleted: game }, `Deleted ${game}.`);
}
