import { expect } from 'vitest';
import { run } from '../cli/run.ts';

/** Runs `void` or `rebuild` on a game of this service, and gives its JSON. */
export async function repair({ runtime: { url, adminKey } }, game, name, ...args) {
  const address = ['--url', url, '--key', adminKey, '--game', game.name];
  const { stdout, stderr, code } = await run(name, ...address, '--wait', '5', '--json', ...args);
  expect({ stderr, code }).toEqual({ stderr: [], code: 0 });
  await game.drained();
  return JSON.parse(stdout);
}
