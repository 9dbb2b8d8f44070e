import { execFileSync } from 'node:child_process';
import { writeFile } from 'node:fs/promises';
import { gzipSync } from 'node:zlib';
import { describe, expect, test } from 'vitest';
import { readLog } from '../../lib/analysis/log.ts';
import { formatCsv } from '../../lib/analysis/table/write-csv.ts';
import { freshPath, readAll } from './files.ts';

async function read(text, options = {}) {
  const passedOver = [];
  const warnings = [];
  const telling = { onPassedOver: (reason) => passedOver.push(reason), warn: (text) => warnings.push(text) };
  const { rows, bad } = await readAll(readLog, text, { ...options, ...telling });
  const plays = rows.map(({ outcome: { player, level, result, answer } }) =>
    [player, level, result, answer ?? []].flat().join(' '),
  );
  return { rows, bad, plays, passedOver: passedOver.length, warnings };
}
const jsonLines = (...objects) => objects.map((object) => JSON.stringify(object)).join('\n');
const LOG = 'player,level,result\nZoé,a,win\n';

describe('bytes', () => {
  test.each([
    ['gzip', gzipSync(LOG), {}],
    ['windows-1252', Buffer.from(LOG, 'latin1'), { encoding: 'windows-1252' }],
    ['UTF-16 in gzip', gzipSync(Buffer.from(`\uFEFF${LOG}`, 'utf16le')), { encoding: 'utf-16' }],
  ])('%s', async (_name, bytes, options) => {
    expect((await read(bytes, options)).plays).toEqual(['Zoé a win']);
  });

  test.each([
    [gzipSync(LOG).subarray(0, -9), {}, /gzip is damaged/],
    ['PK\x03\x04', {}, /save it as CSV/],
    [LOG, { encoding: 'klingon' }, /--encoding/],
  ])('a fault names its cause (%#)', async (bytes, options, message) => {
    await expect(read(bytes, options)).rejects.toThrow(message);
  });

  test.skipIf(process.platform === 'win32')('a pipe is sorted like a file', async () => {
    const pipe = freshPath();
    execFileSync('mkfifo', [pipe]);
    const writing = writeFile(pipe, 'player,level,result,time\np,b,1,2024-03-02\np,a,1,2024-03-01\n');
    const levels = [];
    for await (const rows of readLog(pipe, { onBadRow() {} }))
      levels.push(...rows.map((row) => row.outcome.level));
    await writing;
    expect(levels).toEqual(['a', 'b']);
  });
});

describe('nested JSON', () => {
  const actor = { account: { name: 'ann' } };
  const statements = [
    { actor, object: { id: 'a' }, verb: 'launched' },
    {
      actor,
      object: { id: 'a' },
      result: { success: false, duration: 'PT1M2.5S', extensions: { 'https://example.org/moves': 7 } },
    },
  ];
  const column = {
    player: 'actor.account.name',
    level: 'object.id',
    result: 'result.success',
    seconds: 'result.duration',
    moves: 'result.extensions.https://example.org/moves',
  };

  test.each([jsonLines(...statements), JSON.stringify({ statements, more: '' })])(
    'xAPI (%#)',
    async (text) => {
      const { rows, bad, passedOver } = await read(text, { column });
      expect([bad, passedOver]).toEqual([[], 1]);
      expect(rows).toMatchObject([{ outcome: { player: 'ann', result: 'loss', seconds: 62.5, moves: 7 } }]);
    },
  );

  test("Firebase's events, chosen by name", async () => {
    const param = (key, value) => ({ key, value: { string_value: null, ...value } });
    const event = (event_name, success) => ({
      event_name,
      player: 'ann',
      event_params: [param('level', { string_value: 'a' }), param('success', { int_value: success })],
    });
    const { plays, bad, passedOver } = await read(
      jsonLines({ event_name: 'open' }, event('Level_End', '1'), event('ad', '0')),
      {
        column: { level: 'event_params.level', result: 'event_params.success' },
        where: [{ name: 'event_name', values: ['level_end'], negated: false }],
      },
    );
    expect([plays, bad, passedOver]).toEqual([['ann a win'], [], 2]);
  });

  test('JSON in a cell, and a name that has dots of its own', async () => {
    const text = formatCsv([
      ['user.id', 'level', 'data'],
      ['ann', 'a', '{"tags":[{"label":"sand"}]}'],
      ['bob', 'a', '{"tags'],
    ]);
    const { plays, bad } = await read(text, { column: { player: 'user.id', answer: 'data.tags[0].label' } });
    expect([plays, bad]).toEqual([
      ['ann a done sand'],
      [expect.stringMatching(/^3: data: must be valid JSON/)],
    ]);
    await expect(read(text, { column: { player: 'user.id', answer: 'data.lable' } })).rejects.toThrow(
      'data.lable',
    );
  });
});

test('an answer needs no result, and any text is one', async () => {
  expect((await read('player,level,answer\np,a,NA\np,b,0\np,c,\n')).plays).toEqual([
    'p a done NA',
    'p b done 0',
    'p c skip',
  ]);
  expect((await read('player,level,result,answer\np,a,,x\np,b,win,y\n')).plays).toEqual([
    'p a done x',
    'p b win y',
  ]);
  expect((await read(jsonLines({ player: 'p', level: 'a', answer: ['y', 'x'] }))).plays).toEqual([
    'p a done x;y',
  ]);
});

test("a quiz's answers are not taken for science while a column may hold results", async () => {
  const text = 'player,level,answer,is_correct\np,a,7,0\n';
  await expect(read(text)).rejects.toThrow('--column result="is_correct"');
  expect((await read(text, { order: 'any' })).plays).toEqual(['p a done 7']);
});

test('a path that no object has stops the run', async () => {
  const text = jsonLines({ player: 'p', level: 'a', end: { won: true } });
  await expect(read(text, { column: { result: 'ned.won' } })).rejects.toThrow(
    'no row has a value at ned.won',
  );
});

test("a file's own words for results", async () => {
  const { plays, passedOver } = await read('player,level,result\np,a,Begin\np,a,Died\np,a,won\n', {
    result: { loss: 'quit,died' },
  });
  expect([plays, passedOver]).toEqual([['p a loss', 'p a win'], 1]);
});

test('a table of counts', async () => {
  const { plays, rows, bad, passedOver } = await read(
    'id,player,level,attempts,wins\n7,p,a,4,2\n7,p,a,4,2\n,p,b,0,0\n,p,c,1,2\n,p,d,2,0\n,p,e,20240301,1',
  );
  expect(plays).toEqual(['p a loss', 'p a win', 'p a loss', 'p a win', 'p d loss', 'p d loss']);
  expect(new Set(rows.map(({ outcome }) => outcome.id)).size).toBe(6);
  expect([bad, passedOver]).toEqual([
    [expect.stringMatching(/^5: wins/), expect.stringMatching(/^7: attempts/)],
    1,
  ]);
});

test('a row of totals is not counted again', async () => {
  const { plays, bad } = await read('player,level,attempts,wins\np,1,1,1\nTotal,1,1,1\n');
  expect([plays, bad]).toEqual([['p 1 win'], [expect.stringMatching(/^3: player: .*totals/)]]);
});

test.each([
  ['Ann', 'ann'],
  ['Zoé', 'Zoe\u0301'],
  ['12', '12.0'],
  ['007', '7'],
])('%s and %s stay two, with a warning', async (...ids) => {
  const { plays, warnings } = await read(`player,level,result\n${ids.map((id) => `${id},a,1\n`).join('')}`);
  expect([plays, warnings]).toEqual([
    ids.map((id) => `${id} a win`),
    [expect.stringMatching(/^player: .*count as two/)],
  ]);
});

test('DataShop', async () => {
  const long = 'find the slope '.repeat(6);
  const text = [
    ['Anon Student Id', 'Duration (sec)', 'Problem Name', 'Input', 'Outcome', 'KC (Default)', 'KC (Default)'],
    ['s', '.', 'a', '"3', 'CORRECT', 'add~~carry; then add', 'check'],
    ['s', '4', 'a', '', 'HINT', '', ''],
    ['s', '5', 'b', '4"', 'INCORRECT', '', long],
  ]
    .map((cells) => cells.join('\t'))
    .join('\r\n');
  const { rows, bad, passedOver } = await read(text, { column: { seconds: 'Duration (sec)' } });
  expect([bad, passedOver]).toEqual([[], 1]);
  expect(rows.map(({ outcome, skills }) => [outcome.result, outcome.seconds, skills])).toEqual([
    ['win', undefined, ['add', 'carry; then add', 'check']],
    ['loss', 5, [expect.stringMatching(/^find the slope .{40}~\w{8}$/)]],
  ]);
});

test("a column of players' skill does not become the skills of levels", async () => {
  const text = 'player,level,result,skill\np,a,win,1432.5\np,b,win,7\n';
  expect(await read(text)).toMatchObject({
    rows: [{ skills: undefined }, { skills: undefined }],
    warnings: [expect.stringContaining('--column skills=skill')],
  });
  expect((await read(text, { column: { skills: 'skill' } })).rows[1].skills).toEqual(['7']);
  expect((await read('player,level,result,skill\np,a,win,jump\n')).rows[0].skills).toEqual(['jump']);
});

test('ids that a spreadsheet rounded are refused, and ids that only look so survive our own files', async () => {
  const rounded = ['7.65612E+16', '7,65612E+16', '7.656119796028793e+16', '1E+11'];
  const { plays, bad } = await read(
    `player;level;result\n${[...rounded, '1.5', '5E12'].map((id) => `${id};a;1`).join('\n')}`,
  );
  expect([plays, bad]).toEqual([
    ['1.5 a win', '5E12 a win'],
    rounded.map(() => expect.stringMatching(/player: .*rounded/)),
  ]);
  const ids = [...rounded, "'1E+11"];
  const { rows } = await read(formatCsv([['player', 'level', 'result'], ...ids.map((id) => [id, 'a', 1])]));
  expect(rows.map(({ outcome }) => outcome.player)).toEqual(ids);
});

test('a long integer in data keeps its digits', async () => {
  const { rows } = await read('player,level,result,data\np,a,win,"{""by"":76561197960287931}"\n');
  expect(rows[0].outcome.data).toEqual({ by: '76561197960287931' });
});
