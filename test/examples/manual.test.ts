import { execFile } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { ITEMS } from '../../lib/service/items.ts';
import { freshPath } from '../analysis/files.ts';
import { useService } from '../support/service.ts';
import { blocksOf } from './pages.ts';

const service = useService();
const run = promisify(execFile);

/** Runs a page's commands and requests in a shell, and gives what they print. Each `sleep` waits for the queues instead. */
async function follow(page) {
  const { url, adminKey, drained } = service.runtime;
  const [api] = /^api\(\).*$/m.exec(readFileSync('docs/reference/api.md', 'utf8'));
  const script = blocksOf(page, 'sh')
    .filter((code) =>
      /^(api [A-Z]|npx levelmatch (games|settings|levels|keys|status|import|export|consensus))/m.test(code),
    )
    .join('')
    .replace(/^export LEVELMATCH_URL.*$/m, '')
    .replaceAll('http://127.0.0.1:8787', url)
    .replaceAll('npx levelmatch', `node '${resolve('dist/bin/levelmatch.js')}'`);
  const [, game] = /(?:LEVELMATCH_GAME=|games create )([\w-]+)/.exec(script);
  const env = {
    PATH: process.env.PATH,
    LEVELMATCH_URL: url,
    LEVELMATCH_KEY: adminKey,
    LEVELMATCH_GAME: game,
  };
  const cwd = freshPath();
  mkdirSync(cwd);
  let printed = '';
  for (const part of script.split(/^sleep .*$/m)) {
    printed += (await run('sh', ['-ec', `${api}\n${part}`], { env, cwd })).stdout;
    await drained();
  }
  return printed;
}

it.each([
  ['README.md', /"levels":\[\{"id":"[bc]".*Pool/s],
  ['docs/guides/commands.md', /desiredWinRate: 0.8 → 0.7.*photo-1 +photos +decided/s],
  ['docs/guides/connect.md', /^lm_/m],
  ['docs/guides/deploy.md', /lm_/],
  [
    'docs/guides/science-tasks.md',
    /photo-1 +science +agreed .* coral .*with 3 tasks.*photo-2 +science +decided/s,
  ],
  ['docs/guides/experiments.md', /gentle +0.*Wrote 0 outcomes/s],
  ['docs/guides/multiplayer.md', /"status":"matched".*"round":"r1"/],
])('can follow %s', async (page, expected) => {
  const printed = await follow(page);
  expect(printed).not.toMatch(/"detail":|"rejected":\[\{/);
  expect(printed).toMatch(expected);
});

it('lists every type of stored item, and no other', () => {
  const rows = readFileSync('docs/internals/stored-items.md', 'utf8').matchAll(/^\| `(\w+)` \|/gm);
  expect(new Set(Array.from(rows, ([, type]) => type))).toEqual(new Set(ITEMS.map(({ type }) => type)));
});

it('has no dead link', () => {
  const pages = [
    'README.md',
    'CONTRIBUTING.md',
    'CHANGELOG.md',
    ...readdirSync('docs', { recursive: true }).flatMap((name) =>
      name.endsWith('.md') ? `docs/${name}` : [],
    ),
  ];
  const anchorsOf = (page) =>
    Array.from(readFileSync(page, 'utf8').matchAll(/^#+ (.*)$/gm), ([, heading]) =>
      heading
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const dead = pages.flatMap((page) =>
    Array.from(readFileSync(page, 'utf8').matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g))
      .filter(([, path, anchor]) => {
        const target = path ? join(dirname(page), path) : page;
        return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
      })
      .map(([link]) => `${page} ${link}`),
  );
  expect(dead).toEqual([]);
});
