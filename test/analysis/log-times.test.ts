import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { readLog } from '../../lib/analysis/log.ts';
import { formatCsv } from '../../lib/analysis/table/write-csv.ts';
import { readAll } from './files.ts';

const logOf = (cells) =>
  formatCsv([['player', 'level', 'result', 'time'], ...cells.map((cell) => ['p', 'a', 1, cell])]);

async function timesOf(cells, options = {}) {
  const { rows, bad } = await readAll(readLog, logOf(cells), { order: 'file', ...options });
  expect(bad).toEqual([]);
  return rows.map(({ outcome: { time } }) => (time === undefined ? undefined : new Date(time).toISOString()));
}

const TEN = '2024-03-01T10:00:00.000Z';
const day = (date) => `${date}T00:00:00.000Z`;

describe('a column of times', () => {
  test.each([
    ['20240301', day('2024-03-01')],
    ['2024030110', TEN],
    ['202403011000', TEN],
    ['20240301100000', TEN],
    ['20240301T100000Z', TEN],
    ['1709287200000000', TEN],
    ['1709287200000999999', TEN],
    ['1,709,287,200', TEN],
    ['638448840000000000', TEN],
    ['45352.4166666667', TEN],
    ['2460371', '2024-03-01T12:00:00.000Z'],
    ['/Date(1709287200000)/', TEN],
    ['Fri Mar 01 2024 11:00:00 GMT+0100 (Central European Standard Time)', TEN],
    ['Fri Mar  1 05:00:00 EST 2024', TEN],
    ['2024-03-01 11:00:00 +0100 CET', TEN],
    ['2024-03-01T11:00:00+01:00[Europe/Paris]', TEN],
    ['01/Mar/2024:10:00:00 +0000', TEN],
    ['01-MAR-24 10.00.00.000000 AM', TEN],
    ['Mar 1, 2024 @ 10:00:00.000', TEN],
    ['March 1, 2024 at 12:00:00\u202fPM UTC+2', TEN],
    ['0001-01-01T00:00:00', undefined],
    ['0000-00-00 00:00:00', undefined],
  ])('%s', async (cell, expected) => {
    expect(await timesOf([cell])).toEqual([expected]);
  });

  test("MongoDB's and Firestore's objects", async () => {
    const times = [
      { $date: TEN },
      { $date: { $numberLong: '1709287200000' } },
      { _seconds: 1709287200, _nanoseconds: 0 },
    ];
    const text = JSON.stringify(times.map((time) => ({ player: 'p', level: 'a', result: 1, time })));
    expect((await readAll(readLog, text)).rows.map(({ outcome }) => outcome.time)).toEqual(
      times.map(() => Date.parse(TEN)),
    );
  });

  test.each([
    [['24-03-01', '24-03-02'], {}, ['2024-03-01', '2024-03-02']],
    [['14/03/24', '15/03/24'], {}, ['2024-03-14', '2024-03-15']],
    [['14/03/24'], { dates: 'ymd' }, ['2014-03-24']],
    [['0', '1709251200'], {}, [undefined, '2024-03-01']],
    [
      ['0', '172800000', '86400000'],
      { times: 'ms', start: '2024-03-01' },
      ['2024-03-01', '2024-03-03', '2024-03-02'],
    ],
    [
      ['0:00:00', '1 days 00:00:00', 'PT48H'],
      { times: 'elapsed' },
      ['1970-01-01', '1970-01-02', '1970-01-03'],
    ],
    [['1709251200', '1709251200000'], { times: 'mixed' }, ['2024-03-01', '2024-03-01']],
  ])('%j with %j', async (cells, options, expected) => {
    expect(await timesOf(cells, options)).toEqual(expected.map((date) => date && day(date)));
  });

  test('one odd cell among dates is a bad row', async () => {
    const { rows, bad } = await readAll(readLog, logOf(['12', TEN, '10:00:00']));
    expect([rows.length, bad.length]).toEqual([1, 2]);
  });

  test('a date far down the file settles those at the top', async () => {
    const times = await timesOf([...Array(6000).fill('01.02.2024'), '01.13.2024']);
    expect(times[0]).toBe(day('2024-01-02'));
  });

  test.each([
    [['0', '5000', '99999999', '100000001'], /line 3: .*--times/],
    [['1709287200', '1709287200000'], /line 3: .*look like a count in s.*--times mixed/],
    [['12', '45352'], /--times/],
    [['14/03/2024', '45294'], /line 3: .*--times spreadsheet/],
    [['13/02/2024', '02/13/2024'], /line 3: .*--dates/],
    [['14/03/24'], /--dates dmy or --dates ymd/],
    [['10:00:00'], /--times elapsed/],
    [['1.70929E+12'], /rounded/],
  ])('%j is in doubt', async (cells, message) => {
    await expect(timesOf(cells)).rejects.toThrow(message);
  });
});

describe('order', () => {
  const levelsOf = async (lines, options?) => {
    const { rows } = await readAll(readLog, `player,level,result,time\n${lines.join('\n')}`, options);
    return rows.map(({ outcome }) => outcome.level).join(' ');
  };
  const line = (level, date, player = 'p') => `${player},${level},win,${date && `2024-03-${date}`}`;

  test('however the rows are sorted, they come in order of time', async () => {
    const lines = Array.from({ length: 9 }, (_, index) => line(index, 10 + index, `p${index % 2}`));
    await fc.assert(
      fc.asyncProperty(fc.shuffledSubarray(lines, { minLength: lines.length }), async (shuffled) => {
        expect(await levelsOf(shuffled)).toBe('0 1 2 3 4 5 6 7 8');
      }),
      { seed: 1, numRuns: 20 },
    );
  });

  test('newest first reverses ties too, unless the order of the file is asked for', async () => {
    const lines = [line('c', 11), line('b', 10), line('a', 10)];
    expect(await levelsOf(lines)).toBe('a b c');
    expect(await levelsOf(lines, { order: 'file' })).toBe('c b a');
  });

  test("a row with no time follows its player's row above", async () => {
    expect(await levelsOf([line('b', 11), line('d', 12, 'q'), line('c', ''), line('a', 10)])).toBe('a b c d');
  });

  test('an export keeps its order of arrival, and goes by that where the clock was wrong', async () => {
    const sent = [
      '2024-03-01T09:00:00.000Z',
      '2024-02-01T00:00:00.000Z',
      '0001-01-01T00:00:00.000Z',
      '1970-01-20T18:48:07.200Z',
      '+010000-01-01T04:00:00.000Z',
    ];
    const lines = sent.map((time, index) => ['p', `${index}`, 'win', time, TEN, index + 1, true]);
    const { rows, bad } = await readAll(
      readLog,
      formatCsv([['player', 'level', 'result', 'time', 'received_at', 'sequence', 'rated'], ...lines]),
    );
    expect(bad).toEqual([]);
    expect(rows.map(({ outcome }) => new Date(outcome.time).toISOString())).toEqual([
      sent[0],
      sent[1],
      TEN,
      TEN,
      TEN,
    ]);
  });
});
