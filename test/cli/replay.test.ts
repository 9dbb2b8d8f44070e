import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { fileOf, freshPath } from '../analysis/files.ts';
import { run } from './run.ts';

vi.setConfig({ testTimeout: 30_000 });

const LOG = 'player,level,result,skills\nann,a,win,x;y\nann,b,skip,\n=bob,a,loss,z\n';

async function replay(log, ...args) {
  const out = freshPath();
  const result = await run('replay', fileOf(log), '--out', out, ...args);
  const table = (name) =>
    readFileSync(join(out, `${name}.csv`), 'utf8')
      .trimEnd()
      .split('\n')
      .map((line) => line.split(','));
  return { ...result, out, table };
}

test('writes ratings, and forecasts made before each result', async () => {
  const { code, stdout, table } = await replay(LOG, '--preset', 'paradox', '--json');
  expect(code).toBe(0);
  expect(JSON.parse(stdout)).toMatchObject({ outcomes: 3, players: 2, levels: 2, badRows: 0 });
  const [header, ann, bob] = table('players');
  expect(header).toEqual(['id', 'rating', 'deviation', 'wins', 'losses', 'skips', 'done']);
  // Glicko-2 after one win between two newcomers.
  expect(Number(ann[1])).toBeCloseTo(1662.31, 1);
  expect(Number(ann[2])).toBeCloseTo(290.32, 1);
  expect(ann.slice(3)).toEqual(['1', '0', '1', '0']);
  expect(bob[0]).toBe("'=bob");
  expect(table('levels')[1].at(-1)).toBe('"x;y"');
  expect(table('predictions')).toEqual([
    ['player', 'level', 'result', 'probability'],
    ['ann', 'a', 'win', '0.5'],
    ["'=bob", 'a', 'loss', expect.stringMatching(/^0\.71/)],
  ]);
});

test('takes settings and a catalogue', async () => {
  const settings = fileOf('\uFEFF{"preset":"paradox","frozenLevels":true}');
  const { table } = await replay(LOG, '--settings', settings, '--levels', fileOf('id,rating\na,1900\n'));
  expect(table('levels')[1].slice(0, 2)).toEqual(['a', '1900']);
  expect(Number(table('predictions')[1][3])).toBeCloseTo(1 / 11, 5);
});

test('goes on past a bad row, and fails at the end', async () => {
  const { code, stderr, table } = await replay(`${LOG}cy,a,maybe\ndi,a,win\n`);
  expect(code).toBe(1);
  expect(stderr).toEqual([expect.stringMatching(/: line 5: result: /), 'error: left out 1 bad row']);
  expect(table('players').at(-1)[0]).toBe('di');
});

test('never overwrites its input', async () => {
  const { out } = await replay(LOG);
  const { stderr } = await run('replay', fileOf(LOG), '--levels', join(out, 'levels.csv'), '--out', out);
  expect(stderr).toEqual([expect.stringContaining('would be overwritten')]);
});

test.each([
  [['--preset', 'best'], /^error: preset: .*paradox/],
  [['--column', 'colour=red'], /--column colour: expected one of player, /],
  [['--column', 'time=when'], /no column named "when"/],
  [['--levels', 'absent.csv'], /^error: absent.csv: no such file or directory$/],
])('%j fails in one line', async (args, message) => {
  expect(await replay(LOG, ...args)).toMatchObject({ code: 1, stderr: [expect.stringMatching(message)] });
});

test('scores other settings side by side, as it would alone', async () => {
  const scoresOf = async (...args) => JSON.parse((await replay(LOG, '--json', ...args)).stdout).scores;
  const [alone] = await scoresOf('--preset', 'paradox');
  // A win at 0.5, then a loss at Elo's chance for 1500 against 1337.69.
  expect(alone.logLoss).toBeCloseTo((Math.LN2 + Math.log(1 + 10 ** (162.31 / 400))) / 2, 4);
  const file = fileOf('{"preset":"paradox"}');
  const [first, ...others] = await scoresOf('--compare', `paradox,${file}`);
  expect(first.name).toBe('default');
  expect(others).toEqual([alone, { ...alone, name: file }]);
});

test('warns of players who share no level', async () => {
  expect((await replay(LOG)).stderr).toEqual([]);
  const { code, stderr } = await replay(`${LOG}cy,c,win,\n`);
  expect(code).toBe(0);
  expect(stderr).toEqual([
    expect.stringMatching(/^warning: .* 2 groups .*1 player on 1 level \(such as "cy"\)/),
  ]);
});

test("rates answers by the catalogue's gold, or else as the service judged them", async () => {
  const gold = ['--levels', fileOf('level,gold\na,sand\nb,\n')];
  const resultsOf = ({ table }) =>
    table('predictions')
      .slice(1)
      .map(([player, , result]) => `${player} ${result}`);
  const answers = 'player,level,answer\nann,a,sand\nbob,a,rock\nann,b,rock\n';
  expect(resultsOf(await replay(answers, ...gold))).toEqual(['ann win', 'bob loss']);
  const exported = `player,level,result,answer,verdict,counts,rated,sequence,received_at
ann,a,done,rock,win,true,true,1,2024-03-01\ncheat,a,done,sand,,false,false,1,2024-03-02\n`;
  expect(resultsOf(await replay(exported))).toEqual(['ann win']);
  // A gold answer that has been corrected since applies, as in a rebuild.
  expect(resultsOf(await replay(exported, ...gold))).toEqual(['ann loss']);
});
