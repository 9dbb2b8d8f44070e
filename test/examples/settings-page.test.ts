import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { fillTables } from '../../scripts/settings-tables.ts';

it('has every setting in docs/reference/settings.md (refresh it with `npm run openapi`)', async () => {
  await expect(fillTables(readFileSync('docs/reference/settings.md', 'utf8'))).toMatchFileSnapshot(
    '../../docs/reference/settings.md',
  );
});
