import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parseHTML } from 'linkedom';
import { expect, test, vi } from 'vitest';
import { fileOf, freshPath } from '../analysis/files.ts';
import { run } from './run.ts';

vi.setConfig({ testTimeout: 60_000 });

const [HOUR, DAY] = [3_600_000, 86_400_000];
const at = (offset) => new Date(Date.UTC(2025, 2, 1) + offset).toISOString();
const times = (length, make) => Array.from({ length }, (_, index) => make(index)).flat();

async function report(lines, ...args) {
  const out = freshPath();
  const { stdout, code } = await run('report', fileOf(lines.join('\n')), '--out', out, '--json', ...args);
  const text = (name) => readFileSync(join(out, name), 'utf8');
  const rows = (name, start = '') =>
    text(`${name}.csv`)
      .trimEnd()
      .split('\n')
      .slice(1)
      .filter((row) => row.startsWith(start));
  return { ...JSON.parse(stdout), code, rows, page: parseHTML(text('report.html')).document };
}

test('three players against three are no finding, however far apart', async () => {
  const log = times(6, (n) => times(n + 1, () => `p${n},x,loss,${n < 3 ? 'a' : 'b'}`));
  const { significant, rows } = await report(['player,level,result,arm', ...log]);
  expect(significant).toEqual([]);
  // 2 of the 20 ways to choose three.
  expect(Number(rows('omnibus', 'attempted')[0].split(',')[3])).toBeCloseTo(0.1, 12);
});

test('one return in an arm of ten is no finding', async () => {
  const log = times(310, (n) => {
    const row = (time) => `p${n},x,win,${n < 10 ? 'small' : 'large'},${at(time)}`;
    return [row(0), row(n === 0 || n === 10 ? 2 * HOUR : 1000)];
  });
  const { headline, rows } = await report(
    ['player,level,result,arm,time', ...log],
    '--weights',
    'small=1,large=30',
  );
  expect(headline).toBe('No clear difference between the arms was found.');
  for (const measure of ['visits', 'returned,'])
    expect(Number(rows('omnibus', measure)[0].split(',')[3])).toBeCloseTo(1 - (300 * 299) / (310 * 309), 10);
});

test('says which arm is higher when no pair is significant, and when the means disagree', async () => {
  const log = times(9, (n) => `p${n},x,skip,${'abc'[Math.floor(n / 3)]},${10 + n}`);
  const few = await report(['player,level,result,arm,seconds', ...log]);
  expect(few.details[0]).toMatch(
    /no one pair clearly differs; at the extremes, “c” \(median 17\) is above “a” \(11\)/,
  );

  const tied = times(
    200,
    (n) => `p${n},x,skip,${n < 100 ? 'a' : 'b'},${n === 0 ? 500_000 : n < 160 ? 1 : 2}`,
  );
  const { details } = await report(['player,level,result,arm,seconds', ...tied]);
  expect(details[0]).toMatch(/“b” \(median 1, mean 1\.4\) tends to rank above “a” \(median 1, mean 5,001\)/);
});

test('says first that rows of one arm could not be read, and accounts for every row', async () => {
  const log = [
    ...times(40, (n) =>
      times(
        4,
        (play) => `${n}-${play},p${n},l${play},${n % 2 && play > 1 ? 'timeout' : 'win'},${'ab'[n % 2]}`,
      ),
    ),
    '0-1,p0,l1,win,a',
    '1,gone,l1,timeout,b',
    '1,stranger,l1,win,',
    '1,cut,l1,win,a,"',
  ];
  const settings = fileOf(JSON.stringify({ tutorial: ['l0'] }));
  const enrolments = fileOf('player,arm,finished\nidle,a,no\nodd,b,perhaps\n');
  const { code, rows, page } = await report(
    ['id,player,level,result,arm', ...log],
    ...['--settings', settings, '--enrolments', enrolments, '--min-attempted', '1'],
  );
  expect(code).toBe(1);
  expect(page.querySelector('h2 + p').textContent).toMatch(
    /^Left out 42 rows that could not be read: 41 in “b” and 1 in no known arm\. That is uneven/,
  );
  expect(rows('left-out')).toEqual([
    'b,row,could not be read,41',
    ',row,could not be read,1',
    'b,row,could not be read in the enrolments,1',
    'a,row,"were repeats, no outcomes, or not chosen",1',
    ',row,"had no arm, or came before enrolment",1',
    'a,row,were of tutorial levels,20',
    'b,row,were of tutorial levels,20',
    'b,player,had only rows that were left out,2',
    ',player,had no arm,1',
    'a,player,attempted fewer than 1,1',
  ]);
  const shown = [...page.querySelectorAll('tr')].map((row) =>
    [...row.children].map((cell) => cell.textContent),
  );
  expect(shown).toContainEqual(['Left out', 'a', 'b', 'No arm']);
  expect(shown).toContainEqual(['Rows that could not be read', '0', '41', '1']);
});

test('shows an arm whose every row was left out', async () => {
  const log = times(20, (n) => `p${n},x,win,${'ab'[n % 2]},${n % 2 ? 'hint' : 'play'}`);
  const { alarms } = await report(['player,level,result,arm,event', ...log], '--where', 'event=play');
  expect(alarms).toEqual([expect.stringMatching(/^Left out 10 rows .* all in the arm “b”\. That is uneven/)]);
});

test('one player who plays without end makes no finding', async () => {
  const log = [
    ...times(40, (n) => times(1 + (n % 5), () => `p${n},x,loss,${'ab'[n % 2]}`)),
    ...times(480, () => 'p0,x,win,a'),
  ];
  const { significant, warnings } = await report(['player,level,result,arm', ...log]);
  expect([significant, warnings]).toEqual([
    [],
    [expect.stringMatching(/^One player made 80\.2% of the outcomes/)],
  ]);
});

test('takes the spellings of a segment together', async () => {
  const log = ['Casual', 'Casual', 'casual.', 'keen'].map((segment, n) => `p${n},x,win,${segment}`);
  const { rows } = await report(['player,level,result,segment', ...log]);
  expect(
    rows('segment-summary')
      .join('\n')
      .match(/^\w+,attempted,,\d/gm),
  ).toEqual(['Casual,attempted,,3', 'keen,attempted,,1']);
});

test('an enrolment with no time and no outcome has no day 7', async () => {
  const log = times(25, (n) => [0, ...(n < 8 ? [7.5] : [])].map((day) => `p${n},x,win,${at(day * DAY)}`));
  const enrolments = fileOf(['player', ...times(60, (n) => `p${n}`)].join('\n'));
  const long = await report(['player,level,result,time', ...log], '--enrolments', enrolments);
  expect(long.rows('summary', 'returnedDay7')[0]).toMatch(/^returnedDay7,,25,0\.32,/);
  const short = await report(['player,level,result,time', log[0]], '--enrolments', enrolments);
  expect(short.rows('summary', 'returnedDay')).toEqual([]);
});

test("takes the weights of the settings' experiment", async () => {
  const arms = [{ name: 'a' }, { name: 'b', weight: 9 }];
  const settings = fileOf(JSON.stringify({ experiment: { name: 'e', arms } }));
  const log = times(100, (n) => `p${n},x,win,${n < 10 ? 'a' : 'b'}`);
  const { sampleRatio } = await report(['player,level,result,arm', ...log], '--settings', settings);
  expect(sampleRatio.p).toBeCloseTo(1);
});
