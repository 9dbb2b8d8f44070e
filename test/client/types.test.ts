import { spawnSync } from 'node:child_process';
import { expect, it } from 'vitest';

it('has types for all that `next` takes and gives', () => {
  const options = ['--ignoreConfig', '--noEmit', '--strict', '--module', 'nodenext', '--skipLibCheck'];
  const { stdout, status } = spawnSync(
    process.execPath,
    ['node_modules/typescript/bin/tsc', ...options, 'test/client/typed-game.ts'],
    { encoding: 'utf8' },
  );
  expect({ stdout, status }).toEqual({ stdout: '', status: 0 });
});
