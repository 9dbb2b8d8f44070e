import { expect, it } from 'vitest';
import { describeApi } from '../../../lib/service/http/openapi.ts';
import { ROUTES } from '../../../lib/service/routes.ts';

it('is published in docs/openapi.json (refresh it with `npm run openapi`)', async () => {
  await expect(`${JSON.stringify(describeApi(ROUTES), null, '\t')}\n`).toMatchFileSnapshot(
    '../../../docs/openapi.json',
  );
});

it('refers only to schemas that it defines', () => {
  const description = describeApi(ROUTES);
  const targets = [...JSON.stringify(description).matchAll(/"\$ref":"#\/([^"]+)"/g)].map(([, path]) => path);
  expect(targets.length).toBeGreaterThan(0);
  expect(
    targets.filter((path) => !path.split('/').reduce((node, name) => node?.[name], description)),
  ).toEqual([]);
});
