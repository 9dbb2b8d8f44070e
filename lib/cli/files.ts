import { realpath } from 'node:fs/promises';
import { optionsForCatalogue, readCatalogue } from '../analysis/catalogue.ts';
import { fileSource } from '../analysis/table/text.ts';
import type { ReadOptions } from '../analysis/table/types.ts';
import type { LevelEdit } from '../core/level.ts';

/** A catalogue called levels.csv is easily in the folder that the results go to. */
export async function refuseToOverwrite(
  inputs: ReadonlyArray<string | undefined>,
  outputs: readonly string[],
): Promise<void> {
  const resolve = (path: string): Promise<string | undefined> => realpath(path).catch(() => undefined);
  const existing = (await Promise.all(outputs.map(resolve))).filter(Boolean);
  for (const input of inputs) {
    if (input !== undefined && existing.includes(await resolve(input))) {
      throw new Error(`${input} would be overwritten by the results; choose another --out`);
    }
  }
}

/** The catalogue that `--levels` names, if it names one. */
export async function loadCatalogue(
  file: string | undefined,
  options: ReadOptions,
): Promise<LevelEdit[] | undefined> {
  const own = optionsForCatalogue(options);
  const [mapped] = Object.keys(own.column ?? {});
  if (file === undefined && mapped) throw new Error(`--column ${own.columnPrefix}${mapped} needs --levels`);
  if (file === undefined) return undefined;
  const edits: LevelEdit[] = [];
  for await (const rows of readCatalogue(fileSource(file), own))
    for (const { edit } of rows) edits.push(edit);
  return edits;
}
