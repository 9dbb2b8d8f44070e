import { createHash } from 'node:crypto';
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import Papa from 'papaparse';
import { describe, expect, test, vi } from 'vitest';
import { freshPath } from '../analysis/files.ts';
import { useService } from '../support/service.ts';
import { run } from './run.ts';

vi.setConfig({ testTimeout: 60_000 });
const service = useService();
const folder = freshPath();
mkdirSync(folder);

const command = (name, game, ...args) =>
  run(
    name,
    ...args,
    '--url',
    service.runtime.url,
    '--key',
    service.runtime.adminKey,
    '--game',
    game.name,
    '--json',
  );

async function newGame(...args) {
  const game = await service.newGame(...args);
  /** Gives "new/held", or the error. */
  const send = async (name, lines, ...options) => {
    writeFileSync(join(folder, name), lines.join('\n'));
    const { stdout, stderr } = await command('import', game, join(folder, name), ...options);
    return stdout ? `${JSON.parse(stdout).new}/${JSON.parse(stdout).held}` : stderr.at(-1);
  };
  const stored = async () => (await game.get('/outcomes', { player: 'ann' })).items;
  return { game, send, stored };
}
const STOPS = /nothing was sent.*line \d.*--again.*--source/;

describe('a log with no ids', () => {
  const HEADER = 'player,level,result,time,seconds';
  const CLOCKS = ['10:00:05', '10:00:41', '10:02:59', '10:07:30', '10:31:02'];
  const timed = (date, clocks = CLOCKS) => [
    HEADER,
    ...clocks.map((clock) => `ann,a,win,${date} ${clock},1.25`),
  ];

  test('is mended and saved without seconds', async () => {
    const { send, stored } = await newGame();
    const log = timed('2024-03-01');
    expect(await send('log.csv', log.with(3, log[3].replace('win', 'wni')))).toBe('4/0');
    const saved = log.map((line) => line.replace(/:\d\d,1.25/, ',1.3'));
    expect(await send('log.csv', saved)).toMatch(STOPS);
    expect(await stored()).toHaveLength(4);
    expect(await send('log.csv', saved, '--again')).toBe('1/4');
    expect(await send('log.csv', saved, '--again')).toBe('0/5');
  });

  test('is told from later logs, and known in other forms', async () => {
    const { send } = await newGame();
    const log = timed('2024-03-01');
    expect(await send('monday.csv', log)).toBe('5/0');
    expect(await send('copy.csv', [HEADER, ...log.slice(1).reverse()])).toBe('0/5');
    expect(
      await send(
        'zone.csv',
        log.map((line) => line.replace(' 10:', ' 12:')),
      ),
    ).toMatch(STOPS);
    expect(await send('swapped.csv', timed('2024-01-03'))).toMatch(STOPS);
    expect(await send('mended.csv', log.with(1, log[1].replace('win', 'loss')))).toMatch(STOPS);
    expect(await send('bare.csv', log, '--column', 'time=')).toMatch(STOPS);
    const accented = log.map((line) => line.replace('ann,a', 'Zoé,é'));
    expect(await send('mac.csv', accented)).toBe('5/0');
    expect(
      await send(
        'mac.csv',
        accented.map((line) => line.normalize('NFD')),
      ),
    ).toMatch(STOPS);
    expect(await send('tuesday.csv', timed('2024-03-02'))).toBe('5/0');
  });

  test('and no times is told from another with the same rows', async () => {
    const { send, stored } = await newGame();
    const log = ['player,level,result', 'ann,a,win', 'ann,b,loss', 'ann,b,win'];
    expect(await send('monday.csv', log, '--no-wait')).toBe('3/0');
    expect(await send('tuesday.csv', log)).toMatch(STOPS);
    expect(await send('tuesday.csv', log, '--source', 'tuesday')).toBe('3/0');
    expect(await stored()).toHaveLength(6);
    expect(await send('monday.csv', log)).toBe('0/3');
    expect(await send('monday.csv', [...log, 'ann,a,win'])).toBe('1/3');
    expect(await send('monday.csv', [...log.slice(0, 2), 'ann,c,win'])).toMatch(STOPS);
  });
});

test('a catalogue with a pool that the game lacks is refused by line, and its gold judges a log', async () => {
  const { send, stored } = await newGame();
  expect(await send('levels.csv', ['id,pool', 'a,', 'b,sceince'], '--levels')).toMatch(
    /line 3: .*no pool named sceince/,
  );
  await send('levels.csv', ['id,gold', 'a,sand'], '--levels');
  const log = ['player,level,result,answer', 'ann,a,win,sand', 'ann,quiz,loss,7'];
  expect(await send('answers.csv', log)).toBe('2/0');
  expect(await stored()).toMatchObject([{ result: 'done', verdict: 'win' }, { result: 'loss' }]);
  expect(await send('answers.csv', log)).toBe('0/2');
});

test('what version 0.1 read otherwise is not sent again', async () => {
  const { game, send } = await newGame();
  const asReleased = (level, result, time, data?) => {
    const row = JSON.stringify(['', 'ann', level, result, time, null, null, null, null, data]);
    const id = `${createHash('sha256').update(row).digest('base64url').slice(0, 22)}.1`;
    return { id, player: 'ann', level, result, time, data };
  };
  const outcomes = [
    asReleased('compact', 'win', 20240301),
    asReleased('years', 'win', Date.UTC(2001, 2, 24)),
    asReleased('years', 'win', Date.UTC(2013, 2, 24)),
    asReleased('data', 'done', undefined, { by: 76561197960287940 }),
    { id: 'own', player: 'ann', level: 'days', result: 'win', time: 45352 },
  ];
  await game.post('/outcomes', { outcomes });
  const HEADER = 'player,level,result,time,id,data,answer';
  expect(await send('a.csv', [HEADER, 'ann,compact,win,20240301'])).toBe('0/1');
  expect(await send('b.csv', [HEADER, 'ann,years,win,24-03-01', 'ann,years,win,24-03-13'])).toBe('0/2');
  expect(await send('c.csv', [HEADER, 'ann,data,done,,,"{""by"":76561197960287931}",sand'])).toBe('0/1');
  expect(await send('d.csv', [HEADER, 'ann,days,win,45352,own'])).toBe('0/1');
});

test('an export replays and imports to what the service has, with exclusions, grades and wrong clocks', async () => {
  const settings = { tutorial: ['intro'] };
  const { game } = await newGame(settings);
  let id = 0;
  const play = async (player, level, result, time?) => {
    await game.post('/outcomes', { outcomes: [{ id: `${++id}`, player, level, result, time }] });
    await game.drained();
  };
  await play('ann', 'intro', 'loss');
  await play('ann', 'a', 'win', '0001-01-01T00:00:00Z');
  await play('cheat', 'a', 'win', 1709287200);
  await command('void', game, '--exclude', 'cheat');
  for (let turn = 0; turn < 3; turn++) await play('cheat', 'a', 'loss');
  await play('ann', 'task', 'done');
  await game.post('/grades', { grades: [{ player: 'ann', id: `${id}`, result: 'loss' }] });
  await game.drained();

  const [tables, out] = [join(folder, 'tables'), join(folder, 'replay')];
  await command('export', game, '--out', tables);
  const log = join(tables, 'outcomes.csv');
  expect(await run('replay', log, '--out', out)).toMatchObject({ code: 0 });
  const read = (path) =>
    Papa.parse(readFileSync(path, 'utf8').trim(), { header: true, dynamicTyping: true }).data;
  const like = ({ rating, wins, losses, done }) => ({
    rating: expect.closeTo(rating, 0),
    wins,
    losses,
    done,
  });
  for (const table of ['players.csv', 'levels.csv']) {
    const replayed = read(join(out, table));
    for (const row of read(join(tables, table)))
      expect(replayed.find(({ id }) => id === row.id)).toMatchObject(like(row));
  }

  expect(JSON.parse((await command('import', game, log)).stdout)).toMatchObject({ new: 0, badRows: 0 });
  const { game: copy } = await newGame(settings);
  expect(JSON.parse((await command('import', copy, log)).stdout)).toMatchObject({
    new: 4,
    passedOver: 3,
    badRows: 0,
  });
  expect(await copy.get('/levels', { id: 'a' })).toMatchObject({ wins: 2, losses: 0 });
  expect(await copy.get('/levels', { id: 'task' })).toMatchObject({ done: 1, losses: 1 });
});
