import { execFile } from 'node:child_process';
import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { useService } from '../support/service.ts';
import { blocksOf } from './pages.ts';

const service = useService();
const run = promisify(execFile);

/** Runs a page's calls of the README's `api`, and gives the replies. Each `sleep` waits for the queues instead. */
async function follow(page) {
  const { url, adminKey, drained } = service.runtime;
  const [api] = /^api\(\).*$/m.exec(readFileSync('README.md', 'utf8'));
  const script = blocksOf(page, 'sh')
    .filter((code) => /^api [A-Z]/m.test(code))
    .join('')
    .replace(/^export .*$/m, '');
  const env = {
    PATH: process.env.PATH,
    URL: url,
    LEVELMATCH_KEY: adminKey,
    GAME: /^GAME=(.*)$/m.exec(script)[1],
  };
  const replies = [];
  for (const part of script.split(/^sleep .*$/m)) {
    const { stdout } = await run('sh', ['-ec', `${api}\n${part}`], { env });
    replies.push(...stdout.trim().split('\n').map(JSON.parse));
    await drained();
  }
  return replies;
}

it.each([
  ['README.md', { levels: [expect.objectContaining({ repeat: false })], rejected: [] }],
  ['docs/connect.md', { role: 'public', key: expect.stringMatching(/^lm_/) }],
  ['docs/deploy.md', { role: 'server' }],
  [
    'docs/science-tasks.md',
    { id: 'photo-1', consensus: expect.objectContaining({ state: 'agreed', answer: 'coral' }) },
  ],
  ['docs/multiplayer.md', { status: 'matched', round: 'r1' }],
])('can follow %s', async (page, reply) => {
  const replies = await follow(page);
  expect(replies.filter(({ detail, rejected }) => detail || rejected?.length)).toEqual([]);
  expect(replies).toEqual(expect.arrayContaining([expect.objectContaining(reply)]));
});

it('has no dead link', () => {
  const pages = [
    'README.md',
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
