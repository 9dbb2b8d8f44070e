import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Papa from 'papaparse';
import { afterAll, describe, expect, it } from 'vitest';
import { run } from './run.ts';

const scratch = mkdtempSync(join(tmpdir(), 'levelmatch-zooniverse-'));
afterAll(() => rmSync(scratch, { recursive: true }));
const out = join(scratch, 'log.csv');
function save(name, text) {
  writeFileSync(join(scratch, name), text);
  return join(scratch, name);
}

const species = (...choices) => choices.map((choice) => ({ choice, answers: {} }));
const file = save(
  'classifications.csv',
  Papa.unparse(
    [
      ['ann', 's1', species('FOX', 'DEER')],
      ['bob', 's1', species('DEER')],
      ['cy', 's1', []],
      ['ann', 's2', species('FOX')],
      ['ann', '3', species('FOX')],
      ['expert', 's1', species('DEER', 'FOX'), true],
      ['expert', '3', species('FOX'), true],
      ['expert', '3', species('OWL'), true],
    ].map(([user_name, subject_ids, value, gold_standard = ''], index) => ({
      classification_id: index + 1,
      user_name,
      workflow_id: 7,
      created_at: '2017-01-06 20:36:55 UTC',
      gold_standard,
      metadata: '{"started_at":"2017-01-06T20:36:21.000Z","finished_at":"2017-01-06T20:36:23.500Z"}',
      annotations: JSON.stringify([
        { task: 'T9', value: [{ task: 'T0', value }] },
        { task: 'T1', value: [{ x: 1, y: 2 }] },
      ]),
      subject_ids,
    })),
  ),
);
const results = () =>
  Papa.parse(readFileSync(out, 'utf8').trim(), { header: true }).data.map(({ result }) => result);

it('judges volunteers by gold rows that come later, and not by those that disagree', async () => {
  const { stderr } = await run('zooniverse', file, '--task', 'T0', '--out', out);
  expect(results()).toEqual(['win', 'loss', 'skip', 'done', 'done']);
  expect(readFileSync(out, 'utf8').split('\n')[1]).toBe(
    '1,ann,s1,win,2017-01-06T20:36:55.000Z,2.5,"DEER;FOX"',
  );
  expect(stderr.join()).toMatch(/disagree on 1 subject/);
});

it('prefers a table of gold answers', async () => {
  const gold = save('gold.csv', 'Subject ID,Answer\ns1, deer\n3.0,Fox\n');
  await run('zooniverse', file, '--task', 'T0', '--gold', gold, '--gold-only', '--out', out);
  expect(results()).toEqual(['loss', 'win', 'skip', 'win']);
});

it.each([
  [[], /--task: T0, T1/],
  [['--task', 'T1'], /T1 is not a question/],
  [['--workflow', '8'], /--workflow: 7/],
])('refuses %j', async (args, message) => {
  expect((await run('zooniverse', file, '--out', out, ...args)).stderr.join()).toMatch(message);
});

describe('as Panoptes writes them', () => {
  const HEADER = {
    workflow_id: 7,
    workflow_version: '1.1',
    gold_standard: '',
    metadata: '{}',
    subject_ids: 1,
  };
  const expert = { gold_standard: true };
  const asks = (task_label, value, task = 'T0') => ({ task, task_label, value });

  /** Each row is its annotations, and what else is special about it. */
  async function convert(rows, ...args) {
    const lines = rows.map(([annotations, own], index) => ({
      classification_id: index + 1,
      user_name: `v${index}`,
      created_at: `2024-03-01 10:${String(index).padStart(2, '0')}:00 UTC`,
      ...HEADER,
      annotations: JSON.stringify([annotations].flat()),
      ...own,
    }));
    rmSync(out, { force: true });
    const ran = await run('zooniverse', save('export.csv', Papa.unparse(lines)), '--out', out, ...args);
    const read = (path) =>
      existsSync(out) ? Papa.parse(readFileSync(path, 'utf8').trim(), { header: true }).data : [];
    const log = read(out).map(({ player, result, answer }) => `${player} ${result} ${answer}`.trim());
    return { ...ran, log, levels: read(join(scratch, 'log-levels.csv')) };
  }

  it('keeps the answers and writes the catalogue, with no gold too', async () => {
    const rows = [[asks('Q', 'Sand')], [asks('Q', ' sand')], [asks('Q', 'Rock'), { subject_ids: 2 }]];
    expect(await convert(rows)).toMatchObject({
      code: 0,
      log: ['v0 done Sand', 'v1 done Sand', 'v2 done Rock'],
      levels: [
        { level: '1', gold: '' },
        { level: '2', gold: '' },
      ],
    });
    const gold = save('gold.csv', 'subject,answer\n2,ROCK\n');
    const { levels } = await convert(rows, '--gold', gold, '--pool', 'reef');
    expect(levels[1]).toEqual({ level: '2', gold: 'Rock', pool: 'reef' });
  });

  it("compares a dropdown's menus by place, and takes blank, typed and newer ones", async () => {
    const menu = (select_label, label) => ({
      select_label,
      ...(label && { option: true, value: 'x', label }),
    });
    const date = (day, month) => ({ task: 'T0', value: [menu('Day', day), menu('Month', month)] });
    const typed = {
      task: 'T0',
      value: [menu('Day', '1'), { select_label: 'Month', option: false, value: '2' }],
    };
    const rows = [[date('1', '2'), expert], [date('2', '1')], [date()], [date(undefined, '2')], [typed]];
    expect((await convert(rows)).log).toEqual(['v1 loss 2;1', 'v2 skip', 'v3 loss ;2', 'v4 win 1;2']);
    const newer = (label) => ({ task: 'T0', task_type: 'dropdown-simple', value: menu('Tree', label) });
    const { log } = await convert([[newer('Oak'), expert], [newer('Oak')], [newer()]]);
    expect(log).toEqual(['v1 win Oak', 'v2 skip']);
  });

  it('does not split a choice at its own semicolon', async () => {
    const rows = [[asks('Q', ['big; red'])], [asks('Q', ['red', 'big'])]];
    const gold = save('gold.csv', 'subject,answer\n1,"Big; red"\n');
    expect((await convert(rows, '--gold', gold)).log).toEqual(['v0 win big, red', 'v1 loss big;red']);
  });

  it.each([null, 'Or else'])('takes a shortcut labelled %s for the answer', async (label) => {
    const nothing = [{ task: 'T0', value: [] }, asks(label, ['Nothing here'], 'T4')];
    const rows = [[nothing, expert], [{ task: 'T0', value: species('OWL') }], [nothing]];
    expect((await convert(rows, '--task', 'T0')).log).toEqual(['v1 loss OWL', 'v2 win Nothing here']);
  });

  it('does not take the next question for a shortcut', async () => {
    const both = (value) => [{ task: 'T0', value }, asks('Weather?', ['Rain'], 'T1')];
    const { log } = await convert([[both([])], [both(species('OWL'))]], '--task', 'T0');
    expect(log).toEqual(['v0 skip', 'v1 done OWL']);
  });

  it('follows a question from key to key, and leaves out what else its key has asked', async () => {
    const old = [[asks('Any more?', 'Yes'), asks('Is it day?', 'No', 'T1')], { workflow_version: '1.0' }];
    const rows = [
      old,
      [asks('Is it day?', 'Yes'), expert],
      [asks('Is it  DAY?', 'Yes')],
      [asks('Is it dya?', 'Yes'), { workflow_version: '0.9' }],
    ];
    const { log, stderr, code } = await convert(rows, '--task', 'T0');
    expect([log, code]).toEqual([['v0 loss No', 'v2 win Yes'], 0]);
    expect(stderr.join()).toMatch(/"Any more\?" \(1 row\).*--question/);
    expect((await convert(rows, '--question', 'any more')).log).toEqual(['v0 done Yes']);
    expect((await convert(rows, '--question', 'day', '--question', 'dya')).log).toHaveLength(3);
  });

  it('keeps apart the same words on two branches', async () => {
    const rows = [[asks('How many?', '1', 'T1')], [asks('How many?', '2', 'T2')]];
    expect((await convert(rows, '--task', 'T1')).log).toEqual(['v0 done 1']);
  });

  it("counts a volunteer's first answer by time, after a blank too", async () => {
    const ann = (value, minute) => [
      asks('Q', value),
      { user_name: 'ann', created_at: `2024-03-01 09:0${minute}:00 UTC` },
    ];
    const { log, stdout } = await convert([
      [asks('Q', 'Yes'), expert],
      ann('Yes', 3),
      ann('No', 2),
      ann(null, 1),
      ann(null, 4),
    ]);
    expect(log).toEqual(['ann skip', 'ann loss No']);
    expect(stdout).toMatch(/Passed over 2 rows/);
  });

  it('goes on past odd rows', async () => {
    const drawn = asks('Q', [{ x: 1, y: 2, tool: 0 }]);
    const { log, stderr } = await convert([
      [drawn, expert],
      [asks('Q', 'Yes'), expert],
      [asks('Q', 'unknown answer label')],
      [[], { annotations: '[{"task' }],
      [[null, { value: 1 }, { task: 'T9', value: [{ error: 'nested' }, asks('Q', 'Yes')] }]],
      [asks('Q', 'No'), { metadata: '{oops', gold_standard: 'NA' }],
      [asks('Q', 'é'.repeat(200))],
    ]);
    expect(log).toEqual(['v4 win Yes', 'v5 loss No', expect.stringMatching(/^v6 loss é{123}~\w{8}$/)]);
    expect(stderr.at(-1)).toBe('error: left out 3 bad rows');
  });

  it('reads an old export, with no subject_ids, in another encoding', async () => {
    const text = `classification_id,user_name,workflow_id,annotations,subject_data
1,Zo\xe9,7,"[{""task"":""T0"",""value"":""5 \x80""}]","{""42"":{}}"\n`;
    const path = save('old.csv', Buffer.from(text, 'latin1'));
    expect((await run('zooniverse', path, '--out', out)).stderr.join()).toMatch('--encoding');
    await run('zooniverse', path, '--out', out, '--encoding', 'windows-1252');
    expect(readFileSync(out, 'utf8').split('\n')[1]).toBe('1,Zoé,42,done,,,5 €');
  });
});

const real = join(process.env.LEVELMATCH_DATA ?? '', 'zooniverse-classifications.csv');
it.skipIf(!existsSync(real))('converts a real export into a log that replays', async () => {
  const { stdout } = await run('zooniverse', real, '--task', 'T3', '--out', out, '--json');
  // Counted with Python's csv and json modules.
  expect(JSON.parse(stdout)).toMatchObject({
    results: { win: 30, loss: 1, skip: 0, done: 1929 },
    goldSubjects: 37,
  });
  expect((await run('replay', out, '--out', join(scratch, 'replay'))).code).toBe(0);
});
