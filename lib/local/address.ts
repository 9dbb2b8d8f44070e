// A running `serve` notes its address in its data folder, so that the other commands need no flags.

import { readFile, rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';

export const DEFAULT_DATA_FOLDER = '.levelmatch';

const fileIn = (folder: string): string => join(folder, 'address.json');

/** Gives a function that takes the note away again. */
export async function noteAddress(folder: string, url: string): Promise<() => Promise<void>> {
  await writeFile(fileIn(folder), JSON.stringify({ url, pid: process.pid }));
  return () => rm(fileIn(folder), { force: true });
}

/** Nothing if no `serve` is running on this folder. */
export async function findServe(folder: string): Promise<{ url: string; key: string } | undefined> {
  try {
    const { url, pid } = JSON.parse(await readFile(fileIn(folder), 'utf8'));
    // A killed server leaves its note behind, and whatever has the port now must not be sent the key.
    process.kill(pid, 0);
    return { url, key: (await readFile(join(folder, 'admin-key'), 'utf8')).trim() };
  } catch {
    return undefined;
  }
}
