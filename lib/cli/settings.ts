import { readFile } from 'node:fs/promises';
import { PRESET_NAMES } from '../core/presets.ts';
import { resolveSettings, type Settings } from '../core/settings.ts';

export interface SettingsOptions {
  preset?: string;
  /** The path of a JSON file. */
  settings?: string;
}

export async function loadSettings({ preset, settings: file }: SettingsOptions): Promise<Settings> {
  if (file === undefined) return resolveSettings({ preset });
  try {
    const settings = JSON.parse(new TextDecoder().decode(await readFile(file)));
    // The service adds this to a game's settings, so a saved reply has it.
    delete settings?.version;
    return resolveSettings(settings);
  } catch (error) {
    throw new Error(`${file}: ${(error as Error).message}`, { cause: error });
  }
}

export interface CompareOptions extends SettingsOptions {
  /** Presets and settings files. `all` stands for every preset. */
  compare?: string[];
}

export interface Contender {
  name: string;
  settings: Settings;
}

/** The settings that the command runs with, then those that `--compare` adds. */
export async function loadContenders(options: CompareOptions): Promise<[Contender, ...Contender[]]> {
  const settings = await loadSettings(options);
  const main = { name: options.settings ?? settings.preset, settings };
  const names = new Set(options.compare?.flatMap((name) => (name === 'all' ? PRESET_NAMES : [name])));
  names.delete(main.name);
  const others = Array.from(names, async (name) => {
    const isFile = /[./\\]/.test(name);
    return { name, settings: await loadSettings(isFile ? { settings: name } : { preset: name }) };
  });
  return [main, ...(await Promise.all(others))];
}
