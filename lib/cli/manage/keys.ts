import { keyIdOf } from '../../operator/pasted.ts';
import { RemoteGame } from '../../operator/remote-game.ts';
import { createServiceCaller } from '../../operator/service-caller.ts';
import type { KeyView } from '../../service/games/key-routes.ts';
import { connect, minute, type Options, print, table } from './output.ts';

export async function listKeys(options: Options): Promise<void> {
  const { items } = await connect(options).list<KeyView>('/keys');
  items.sort((a, b) => a.createdAt.localeCompare(b.createdAt));
  const text = table(
    items,
    {
      Id: ({ id }) => id,
      Role: ({ role }) => role,
      Name: ({ name }) => name,
      Created: ({ createdAt }) => minute(createdAt),
    },
    `${options.game} has no keys. Make one with \`levelmatch keys create ROLE\`.`,
  );
  print(options, { items }, text);
}

/** Prints the key alone on stdout, so that a shell can keep it in a variable. */
export async function createKey(role: string, options: Options & { name?: string }): Promise<void> {
  // Sent once: a retry after a lost reply would leave a key that nobody holds.
  const game = new RemoteGame(createServiceCaller(options, { retries: 0 }));
  const created = await game.post<KeyView & { key: string }>('/keys', { role, name: options.name });
  if (!options.json) console.error(`The new ${role} key of ${options.game}, shown only this once:`);
  print(options, created, created.key);
}

export async function revokeKey(given: string, options: Options): Promise<void> {
  const id = keyIdOf(given);
  await connect(options).delete('/keys', { id });
  print(options, { revoked: id }, `Revoked ${id}.`);
}
