import { resolveSettings, type Settings } from '../../core/settings.ts';
import { diffSettings, isObject, patchSettings, withSetting } from '../../core/settings-changes.ts';
import type { Edit, RemoteGame } from '../../operator/remote-game.ts';
import { authorOf, describeChange, describeValue } from '../../operator/wording.ts';
import type { GameView, VersionView } from '../../service/games/routes.ts';
import { loadSettings } from '../settings.ts';
import { connect, ifMore, minute, type Options, print, table } from './output.ts';

interface ChangeOptions extends Options {
  note?: string;
  ifVersion?: number;
  dryRun?: boolean;
}

/** Each setting by the name that `set` takes. */
function flatten(value: unknown, path: string[] = []): [name: string, value: unknown][] {
  const fields = isObject(value) ? Object.entries(value) : [];
  return fields.length > 0
    ? fields.flatMap(([name, inner]) => flatten(inner, [...path, name]))
    : [[path.join('.'), value]];
}

export async function showSettings(options: Options & { version?: number }): Promise<void> {
  const view = await connect(options).get<GameView>('', { version: options.version });
  const { version, ...settings } = view;
  const text = table(
    flatten(settings),
    { Setting: ([name]) => name, Value: ([, value]) => describeValue(value) },
    '',
  );
  print(options, view, `${options.game}, version ${version}`, text);
}

/** Shows the difference, and saves it unless someone else has changed the settings since they were read. */
async function change(
  options: ChangeOptions,
  settingsFrom: (current: Settings, game: RemoteGame) => Promise<Settings> | Settings,
  usualNote?: string,
): Promise<void> {
  const game = connect(options);
  const { version, ...current } = await game.get<GameView>('');
  const settings = await settingsFrom(current, game);
  const changes = diffSettings(current, settings);
  const edit: Edit = { version: options.ifVersion ?? version, note: options.note ?? usualNote };
  const saved = options.dryRun ? { version } : await game.changeSettings('PUT', '', settings, edit);
  const outcome = options.dryRun
    ? 'Nothing was changed: this was a dry run.'
    : `${options.game} is at version ${saved.version}.`;
  print(
    options,
    { version: saved.version, changes, dryRun: options.dryRun },
    changes.map(describeChange).join('\n') || 'There is no difference.',
    outcome,
  );
}

/** Text that looks like the start of JSON must be JSON, or a slip would be stored as a name. */
function parseValue(name: string, text: string): unknown {
  try {
    return JSON.parse(text);
  } catch (error) {
    if (/^\s*[[{"]/.test(text)) throw new Error(`${name}: is not valid JSON (${(error as Error).message})`);
    return text;
  }
}

export function setSettings(assignments: string[], options: ChangeOptions): Promise<void> {
  const values = assignments.map((assignment): [string, unknown] => {
    const [, name, text = ''] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
    if (!name) throw new Error(`${assignment}: must look like desiredWinRate=0.8`);
    return [name.trim(), parseValue(name, text)];
  });
  return change(options, (current) => {
    // The preset first, since it changes all that has not been set by hand.
    const { preset } = Object.fromEntries(values);
    const start = preset === undefined ? current : patchSettings(current, { preset });
    return resolveSettings(
      values.reduce(
        (settings: unknown, [name, value]) => withSetting(settings, name.split('.'), value),
        start,
      ),
    );
  });
}

export function unsetSettings(names: string[], options: ChangeOptions): Promise<void> {
  return change(options, (current) => {
    const known = flatten(current).map(([name]) => `${name}.`);
    const unknown = names.find((name) => !known.some((one) => one.startsWith(`${name}.`)));
    if (unknown !== undefined) throw new Error(`${unknown}: this game has no such setting`);
    return resolveSettings(
      names.reduce((settings: unknown, name) => withSetting(settings, name.split('.'), undefined), current),
    );
  });
}

export function replaceSettings(file: string, options: ChangeOptions): Promise<void> {
  return change(options, () => loadSettings({ settings: file }));
}

export function rollBack(version: number, options: ChangeOptions): Promise<void> {
  const earlier = async (_: Settings, game: RemoteGame): Promise<Settings> => {
    const { version: __, ...settings } = await game.get<GameView>('', { version });
    return settings;
  };
  return change(options, earlier, `Rolled back to version ${version}`);
}

export async function listVersions(options: Options & { limit: number }): Promise<void> {
  const found = await connect(options).list<VersionView>('/versions', {}, options.limit);
  const lines = found.items.flatMap((version) => {
    const texts = [...(version.note ? [`“${version.note}”`] : []), ...version.changes.map(describeChange)];
    return (texts.length > 0 ? texts : ['']).map((text, line) => ({
      version: line === 0 ? version : undefined,
      text,
    }));
  });
  const text = table(
    lines,
    {
      Version: ({ version }) => version?.version,
      When: ({ version }) => version && minute(version.createdAt),
      By: ({ version }) => version && authorOf(version),
      Change: (line) => line.text,
    },
    '',
  );
  print(options, found, text, ifMore(found));
}
