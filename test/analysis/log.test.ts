import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readLog } from '../../lib/analysis/log.ts';
import { formatCsv } from '../../lib/analysis/table/write-csv.ts';
import { outcomeSchema } from '../../lib/core/outcome.ts';
import { readAll } from './files.ts';

const HEADER = 'player,level,result\n';
const CLEAN = `player,level,result,time,seconds,skills
ann,a,win,2024-03-01T10:00:00Z,1.5,x;y
Zoé,b,loss,2024-03-14T15:30:00Z,1200.25,
`;

async function outcomesOf(text, options?) {
  const { rows, bad } = await readAll(readLog, text, options);
  expect(bad).toEqual([]);
  return rows.map(({ outcome, skills }) => ({ ...outcome, skills }));
}

describe('a log as people save it', () => {
  test('the clean file', async () => {
    expect(await outcomesOf(CLEAN)).toMatchObject([
      { player: 'ann', level: 'a', result: 'win', time: 1709287200000, seconds: 1.5, skills: ['x', 'y'] },
      { player: 'Zoé', level: 'b', result: 'loss', time: 1710430200000, seconds: 1200.25, skills: undefined },
    ]);
  });

  test.each([
    ['byte-order mark and CRLF', `\uFEFF${CLEAN.replaceAll('\n', '\r\n')}`],
    ['CR', CLEAN.replaceAll('\n', '\r')],
    ['mixed line ends, none at the end', CLEAN.replace('\n', '\r\n').trimEnd()],
    ['tabs', CLEAN.replaceAll(',', '\t')],
    ['a sep= line', `sep=~\n${CLEAN.replaceAll(',', '~')}`],
    ['a title and empty rows', `Results, by "level\n\n${CLEAN.replace('\nZ', '\n,,,\n  \nZ')},,,,,\n`],
    ['padding', CLEAN.replaceAll(',', ' , ').replace('x;y', '"x; y"')],
    ['true and false', CLEAN.replace('win', 'TRUE').replace('loss', 'False')],
    ['1.0 and 0', CLEAN.replace('win', '1.0').replace('loss', '0.0E+00')],
    ['complete and forfeit', CLEAN.replace('win', 'Complete').replace('loss', 'forfeit')],
    ['NA for nothing', CLEAN.replace('25,', '25,NA')],
    [
      'a German spreadsheet',
      'PLAYER;Level;Result;Time;Seconds;Skills;\nann;a;WIN;01.03.2024 10:00;1,5;"x;y";\nZoé;b;Loss;14.03.2024 15:30;1.200,25;;\n',
    ],
    [
      'an American spreadsheet',
      'note,skills,seconds,time,result,level,player\n,x;y,1.50,3/1/24 10:00 AM,1,a,ann\n,,"1,200.25",3/14/24 3:30 PM,0,b,Zoé\n',
    ],
    [
      'JSON Lines',
      `{"player":"ann","level":"a","result":true,"time":1709287200,"seconds":1.5,"skills":["x","y"]}\r\n
{"Level":"b","player":"Zoé","result":"loss","time":"2024-03-14T21:00:00+05:30","seconds":1200.25,"id":null}`,
    ],
  ])('%s: the same outcomes and ids', async (_name, text) => {
    expect(await outcomesOf(text)).toEqual(await outcomesOf(CLEAN));
  });

  test('mapped columns win over the usual names, and an empty name hides a column', async () => {
    const column = { player: 'ID', level: 'Puzzle', time: '' };
    expect(await outcomesOf('id,puzzle,level,result,time\nann,a,9,win,soon\n', { column })).toEqual(
      await outcomesOf(`${HEADER}ann,a,win\n`),
    );
  });

  test('credit, data and arm', async () => {
    const text = 'player,level,result,credit,data,arm\nann,a,win,0,"{""k"":[1]}",B\nann,a,win,,hello,\n';
    expect((await readAll(readLog, text)).rows).toMatchObject([
      { outcome: { credit: 0, data: { k: [1] } }, arm: 'B' },
      { outcome: { data: 'hello' }, arm: undefined },
    ]);
  });
});

describe('ids', () => {
  test('a made id is pinned, and identical rows are numbered', async () => {
    // From openssl: the SHA-256 of ["","ann","a","win",null,null,null,null,null,null].
    const ids = (await outcomesOf(`${HEADER}ann,a,win\nbob,a,win\nann,a,win\n`)).map(({ id }) => id);
    expect([ids[0], ids[2]]).toEqual(['sWFHzTbjdjzvZKEod68HfE.1', 'sWFHzTbjdjzvZKEod68HfE.2']);
  });

  test('a source tells two files apart', async () => {
    const [monday] = await outcomesOf(CLEAN, { source: 'monday' });
    const [tuesday] = await outcomesOf(CLEAN, { source: 'tuesday' });
    expect(monday.id).not.toBe(tuesday.id);
  });

  test('a given id counts once for its player, and a conflict is a bad row', async () => {
    const text = 'id,player,level,result\n1,ann,a,win\n1,bob,a,win\n1,ann,a,WIN\n1,ann,a,loss\n';
    const { rows, bad } = await readAll(readLog, text);
    expect(rows.map(({ place }) => place.line)).toEqual([2, 3]);
    expect(bad).toEqual([expect.stringMatching(/^5: id: conflict/)]);
  });
});

describe('faults', () => {
  test('bad rows have their true lines, and the others are read', async () => {
    const { rows, bad } = await readAll(
      readLog,
      `Title\n\nplayer,level,result,credit\n"two\nlines",a,win\n\nann,a,draw\n,a,win\nann,a,win,2\nann,a,win,1,x
${'é'.repeat(129)},a,win\nbob,b,loss\n"open,a,win\nann,a,win\n`,
    );
    expect(rows.map(({ place }) => place.line)).toEqual([4, 12]);
    expect(bad).toEqual([
      '7: result: must be win, loss, skip or done, not "draw"',
      '8: player: is missing',
      expect.stringMatching(/^9: credit: .*1/),
      expect.stringMatching(/^10: 5 cells under 4 columns/),
      '11: player: must be at most 256 bytes',
      '13: a quote is not closed at the end of its cell, and takes in the lines up to 14',
    ]);
  });

  test('bad JSON Lines', async () => {
    const text = '{"player":7,"level":"a","result":1}\n{oops\n\n[]\n{"user":"x","level":"a","result":1}\n';
    const { rows, bad } = await readAll(readLog, text);
    expect(rows).toMatchObject([{ outcome: { player: '7', result: 'win' } }]);
    expect(bad).toEqual([
      expect.stringMatching(/^2: not valid JSON/),
      '4: must be a JSON object',
      expect.stringMatching(/^5: .*--column player=NAME/),
    ]);
  });

  test.each([
    [' \n', /is empty/],
    ['user;level;result\n', /no column named "player" among "user, level, result".*--column player=NAME/],
    ['player,level,result,Result\n', /two columns are named "result"/],
    [Buffer.from(`${HEADER}Zoé,a,win\n`, 'latin1'), /not UTF-8/],
    ['player,level,result,time\nann,a,win,01/02/2024\n', /line 2: time: "01\/02\/2024".*--dates dmy/],
    [
      'player;level;result;score\nann;a;win;1.234\n',
      /line 2: score: "1.234" may be 1.234 or 1234.*--decimal/,
    ],
    [`${HEADER}"${'ann,a,win\n'.repeat(120_000)}`, /line 2 is over 1000000 characters/],
  ])('a fault of the whole file stops the run (%#)', async (text, message) => {
    await expect(readAll(readLog, text)).rejects.toThrow(message);
  });
});

describe('properties', () => {
  const unit = fc.constantFrom(...`ab1é😀'"=+-@,;| \t\r\n\uFEFF`);
  const id = fc.string({ unit, minLength: 1, maxLength: 6 });
  const outcome = fc.record({
    player: id,
    level: id,
    result: fc.constantFrom('win', 'loss', 'skip', 'done'),
    score: fc.double({ noNaN: true, noDefaultInfinity: true }).map((score) => score + 0),
    id,
  });
  const header = ['player', 'level', 'result', 'score', 'id'];
  const toCells = (row) => header.map((column) => row[column]);

  test('what the writer writes comes back unchanged', async () => {
    const outcomes = fc.uniqueArray(outcome, { selector: (row) => row.id });
    await fc.assert(
      fc.asyncProperty(outcomes, async (rows) => {
        expect(await outcomesOf(formatCsv([header, ...rows.map(toCells)]))).toEqual(rows);
      }),
      { seed: 1, numRuns: 300 },
    );
  });

  test('values and lines hold across chunks', async () => {
    const rows = fc
      .sample(outcome, { seed: 2, numRuns: 6000 })
      .map((row, index) => ({ ...row, id: `${index}` }));
    const texts = rows.map((row) => formatCsv([toCells(row)]));
    let line = 2;
    const expected = rows.map((row, index) => {
      const place = { line, unit: 'line' };
      line += texts[index].split('\n').length - 1;
      return { outcome: row, place };
    });
    const read = await readAll(readLog, formatCsv([header]) + texts.join(''));
    expect(read).toEqual({ rows: expected, bad: [] });
  });

  test('any row is a valid outcome or a bad row', async () => {
    const cell = fc.oneof(
      fc.constantFrom('', '', '1', '0.5', '-1', '1e999', 'NA', '{', 'null', '2024-02-30'),
      id,
    );
    const rows = fc.sample(fc.array(cell, { minLength: 4, maxLength: 4 }), { seed: 3, numRuns: 3000 });
    const text = formatCsv([
      ['player', 'level', 'result', 'time', 'credit', 'moves', 'data'],
      ...rows.map((cells) => ['ann', 'a', 'win', ...cells]),
    ]);
    const read = await readAll(readLog, text, { decimal: 'point', times: 's' });
    expect(read.rows.length).toBeGreaterThan(20);
    expect(read.rows.length + read.bad.length).toBe(rows.length);
    for (const row of read.rows) expect(outcomeSchema.parse(row.outcome)).toEqual(row.outcome);
  });
});
