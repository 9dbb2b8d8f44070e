import { expect, it } from 'vitest';
import { fileOf, freshPath } from '../analysis/files.ts';
import { useService } from '../support/service.ts';
import { run } from './run.ts';

const service = useService();

const items = Array.from({ length: 38 }, (_, index) => index + 1);
const all = (answer) => items.map(() => answer);
const header = ['player', 'segment', 'version', ...items.map((item) => `q${item}`)];
const rows = [
  ['a', 'casual', 'adaptive', ...all(6).with(0, null)],
  ['a', 'casual', 'fixed', ...all(4)],
  ['b', 'casual', 'adaptive', ...all(5)],
  ['b', 'casual', 'fixed', ...all(4)],
];
const csv = (lines, separator = ',') => fileOf(lines.map((line) => line.join(separator)).join('\n'));
const scores = async (...args) => JSON.parse((await run('survey', ...args, '--json')).stdout);

it('prints the table, and counts a missing answer', async () => {
  const { stdout, code } = await run('survey', csv([header, ...rows]));
  expect(code).toBe(0);
  expect(stdout).toContain('casual: 1 is adaptive (2 players), 2 is fixed (2 players)');
  expect(stdout).toMatch(/Enjoyment +27 +5\.4000 .* 24 +4\.0000 .* 35\.00% +2 .* 1 \/ 0\n/);
  expect(stdout).toContain('4 responses, with 1 missing answer.');
});

it("reads a spreadsheet's own spelling, and a journal's entries, alike", async () => {
  const clean = await scores(csv([header, ...rows]));
  const sheet = [
    ['Playtest, week 2'],
    ['Participant', 'Group', 'Condition', ...items.map((item) => `Item ${String(item).padStart(2, '0')}`)],
    [],
    ...rows.map(([player, , version, ...answers]) => [
      player,
      'Casual.',
      version.toUpperCase(),
      ...answers.map((answer) => (answer === null ? 'NA' : `${answer},000`)),
    ]),
  ];
  const entries = rows.map(([player, segment, version, ...answers]) => ({
    id: 'x',
    player,
    segment,
    version,
    answers,
    receivedAt: 1.7e12,
  }));
  expect(await scores(csv(sheet, ';'))).toEqual(clean);
  expect(await scores(fileOf(JSON.stringify({ items: entries })))).toEqual(clean);
});

it.each(['0', '8', '4.5', '-1', 'agree'])('refuses the answer %s with its row', async (answer) => {
  const { stdout, stderr, code } = await run(
    'survey',
    csv([header, ...rows, ['c', 'casual', 'fixed', ...all(4).with(11, answer)]]),
  );
  expect(stderr[0]).toContain(`line 6: q12: must be a whole number from 1 to 7, or empty, not "${answer}"`);
  expect([code, stdout]).toEqual([1, expect.stringContaining('4 responses')]);
});

it('does not take ids that a spreadsheet rounded for one player', async () => {
  const { stderr, code } = await run(
    'survey',
    csv([header, ...rows.map((row) => row.with(0, '7.65612E+16'))]),
  );
  expect([code, stderr[0]]).toEqual([1, expect.stringContaining('a spreadsheet has rounded')]);
});

it('names an item that has no column', async () => {
  const { stderr, code } = await run('survey', csv([header.with(9, 'seventh'), ...rows]));
  expect([code, stderr[0]]).toEqual([1, expect.stringContaining('no column named "q7"')]);
});

it('does not take two versions for one when their column has another name', async () => {
  const file = csv([header.with(2, 'build'), ...rows]);
  expect((await run('survey', file)).stderr[0]).toContain('--column version=NAME');
  expect(await scores(file, '--column', 'version=build')).toMatchObject({ responses: 4, replaced: 0 });
});

it('takes another baseline, and reverses items', async () => {
  const { segments } = await scores(csv([header, ...rows]), '--baseline', 'Adaptive', '--reverse', '2,3');
  const [adaptive, fixed] = segments[0].versions;
  expect(adaptive.scales[1]).toMatchObject({ scale: 'frustration', sum: 10, mean: 2.5 });
  expect(fixed.comparison[1].differencePercent).toBe(60);
});

it('scores what the service stored, through an export, as it does the sheet', async () => {
  const game = await service.newGame();
  for (const [player, segment, version, ...answers] of rows)
    await game.post('/surveys', { id: version, player, segment, version, answers });
  const { url, adminKey } = service.runtime;
  const out = freshPath();
  expect((await run('export', '--url', url, '--key', adminKey, '--game', game.name, '--out', out)).code).toBe(
    0,
  );
  expect(await scores(out)).toEqual(await scores(csv([header, ...rows])));
});
