// Changing some of a game's settings, and saying what differs between two versions.

import { InputError } from './input.ts';
import { sameJson } from './json.ts';
import { resolveSettings, type Settings, settingsSchema } from './settings.ts';

/** Deeper than any setting, and shallow enough to recurse through. */
const MAX_DEPTH = 32;

export function isObject(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

const fieldsOf = (value: unknown): Map<string, unknown> =>
  new Map(isObject(value) ? Object.entries(value) : []);

/** RFC 7396: objects are merged, a null removes its field, and anything else replaces what was there. */
export function mergePatch(target: unknown, patch: unknown, depth = 0): unknown {
  if (!isObject(patch)) return patch;
  if (depth > MAX_DEPTH) throw new InputError('body: is nested too deeply');
  const merged = fieldsOf(target);
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) merged.delete(name);
    else merged.set(name, mergePatch(merged.get(name), value, depth + 1));
  }
  return Object.fromEntries(merged);
}

/** A copy with the field at `path` replaced whole, or removed if `value` is undefined. A list's fields are 0, 1 and so on. */
export function withSetting(target: unknown, [name, ...rest]: readonly string[], value: unknown): unknown {
  if (name === undefined) return value;
  const fields = Array.isArray(target) ? new Map(Object.entries(target)) : fieldsOf(target);
  const inner = withSetting(fields.get(name), rest, value);
  if (Array.isArray(target) && !/^\d+$/.test(name))
    throw new InputError(`${name}: is in a list, where fields are numbered from 0`);
  if (inner === undefined) fields.delete(name);
  else fields.set(name, inner);
  return Array.isArray(target) ? [...fields.values()] : Object.fromEntries(fields);
}

/** Settings are stored whole, so a new preset would change nothing unless the old one's values were let go. */
function ownSettings(settings: Settings): Record<string, unknown> {
  const usual = fieldsOf(resolveSettings({ preset: settings.preset }));
  return Object.fromEntries(
    Object.entries(settings).filter(([name, value]) => !sameJson(value, usual.get(name))),
  );
}

/** A null turns off a setting that can be off, and gives any other its preset's value. */
export function patchSettings(settings: Settings, patch: Record<string, unknown>): Settings {
  const schemas = new Map(Object.entries(settingsSchema.shape));
  const unknown = Object.keys(patch).find((name) => !schemas.has(name));
  if (unknown !== undefined) throw new InputError(`${unknown}: is not a setting`);
  const turnedOff = Object.entries(patch).filter(
    ([name, value]) => value === null && schemas.get(name)?.safeParse(null).success,
  );
  const keepsPreset = patch.preset === undefined || patch.preset === settings.preset;
  const merged = mergePatch(keepsPreset ? settings : ownSettings(settings), patch) as object;
  return resolveSettings({ ...merged, ...Object.fromEntries(turnedOff) });
}

export interface SettingChange {
  /** Such as `pools.photos.share`. */
  path: string;
  /** Absent if it was not set. */
  from?: unknown;
  to?: unknown;
}

/** The smallest fields that differ. A list counts as one field. */
export function diffSettings(from: unknown, to: unknown, path: string[] = []): SettingChange[] {
  if (sameJson(from, to)) return [];
  if (!isObject(from) || !isObject(to)) return [{ path: path.join('.'), from, to }];
  const [before, after] = [fieldsOf(from), fieldsOf(to)];
  return [...new Set([...before.keys(), ...after.keys()])].flatMap((name) =>
    diffSettings(before.get(name), after.get(name), [...path, name]),
  );
}
