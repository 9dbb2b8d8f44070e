import { randomBytes } from 'node:crypto';
import { existsSync } from 'node:fs';
import { mkdir, open, readFile, rename, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { Storage } from './storage.ts';

/** A new or renamed file survives a power cut only once its folder is synced. Windows cannot sync a folder. */
async function syncFolder(folder: string): Promise<void> {
  if (process.platform === 'win32') return;
  const handle = await open(folder);
  await handle.sync().finally(() => handle.close());
}

export async function openDataFolder(folder: string): Promise<Storage> {
  try {
    const created = await mkdir(folder, { recursive: true, mode: 0o700 });
    // The default folder sits in the user's project, and holds a key and players' records.
    if (created) await writeFile(join(folder, '.gitignore'), '*\n');
    const database = join(folder, 'database');
    await mkdir(database, { recursive: true, mode: 0o700 });
    const top = resolve(created ? dirname(created) : folder);
    for (let inner = resolve(database); inner.length > top.length; inner = dirname(inner))
      await syncFolder(dirname(inner));
    const storage = await Storage.open(database);
    // LevelDB has just renamed the file that names all the others, and does not sync that itself.
    await syncFolder(database).catch((error) => storage.close().then(() => Promise.reject(error)));
    return storage;
  } catch (error) {
    const { code, message } = ((error as Error).cause ?? error) as NodeJS.ErrnoException;
    throw new Error(
      code === 'LEVEL_LOCKED'
        ? `Another levelmatch is using the data folder ${folder}. Stop it, or choose another folder with --data.`
        : `Cannot open the data folder ${folder}: ${message}`,
      { cause: error },
    );
  }
}

/** The admin key kept in `folder`, generated on first use. Without a folder it lasts for this run. */
export async function loadAdminKey(folder: string | undefined, length: number): Promise<string> {
  const generated = randomBytes(length).toString('hex').slice(0, length);
  if (folder === undefined) return generated;
  const file = join(folder, 'admin-key');
  const stored = existsSync(file) ? (await readFile(file, 'utf8')).trim() : '';
  if (stored) return stored;
  // Renamed into place, so that a kill or a power cut cannot leave half a key.
  await writeFile(`${file}.new`, `${generated}\n`, { mode: 0o600, flush: true });
  await rename(`${file}.new`, file);
  await syncFolder(folder);
  return generated;
}
