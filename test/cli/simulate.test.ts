import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { fileOf, freshPath } from '../analysis/files.ts';
import { run } from './run.ts';

vi.setConfig({ testTimeout: 60_000 });

test('writes a log that replays to the same scores', async () => {
  const out = freshPath();
  const { results } = JSON.parse((await run('simulate', '--players', '50', '--out', out, '--json')).stdout);
  const replayed = await run(
    'replay',
    join(out, 'log.csv'),
    '--preset',
    'default',
    '--out',
    freshPath(),
    '--json',
  );
  const { scores, players } = JSON.parse(replayed.stdout);
  expect(players).toBe(50);
  expect(scores[0].count).toBe(results[0].outcomes);
  expect(scores[0].logLoss).toBeCloseTo(results[0].scores.logLoss, 1);
});

test.each([false, true])("writes each player's arm, with requireConsent %s", async (requireConsent) => {
  const settings = fileOf(JSON.stringify({ experiment: { name: 'e', template: 'paradox', requireConsent } }));
  const out = freshPath();
  await run('simulate', '--players', '30', '--settings', settings, '--out', out);
  const { arms } = JSON.parse((await run('report', join(out, 'log.csv'), '--out', out, '--json')).stdout);
  expect(arms.map(({ arm }) => arm)).toEqual(['increasing', 'matchmaking', 'random']);
  expect(arms.reduce((total, { players }) => total + players, 0)).toBe(30);
});

test('compares settings on a catalogue, and says that engagement is assumed', async () => {
  const catalogue = fileOf('id;rating\na;1400\nb;\nc;1700\n');
  const { stdout } = await run('simulate', '--players', '20', '--levels', catalogue, '--compare', 'paradox');
  expect(stdout).toMatch(/^Simulated 20 players on 3 levels\.\s+default +paradox\n/);
  expect(stdout).toContain('assumed, not evidence');
});

test.each([
  [['--players', '0'], /^error: players: /],
  [['--compare', 'best'], /^error: preset: /],
  [['--levels', fileOf('id,active\na,no\n')], /no level to serve/],
])('bad input %# fails in one line', async (args, message) => {
  expect(await run('simulate', ...args)).toMatchObject({ code: 1, stderr: [expect.stringMatching(message)] });
});
