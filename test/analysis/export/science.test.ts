import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import Papa from 'papaparse';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { openExport } from '../../../lib/analysis/export/index.ts';
import { startRuntime } from '../../../lib/local/runtime.ts';
import { run } from '../../cli/run.ts';
import { callerFor } from '../../support/service.ts';
import { ATHENA_TIMEOUT, expectAthenaAlike } from './athena.ts';

const scratch = mkdtempSync(join(tmpdir(), 'levelmatch-science-'));
afterAll(() => rmSync(scratch, { recursive: true }));
const at = (...path) => join(scratch, ...path);
const text = (...path) => readFileSync(at(...path), 'utf8');
const csv = (...path) => Papa.parse(text(...path), { header: true, skipEmptyLines: true }).data;
const linesOf = (rows, ...columns) => rows.map((row) => columns.map((name) => row[name] || '-').join(' '));
const bucket = at('bucket');

async function succeed(...args) {
  const { stdout, stderr, code } = await run(...args, '--json');
  expect({ code, stderr: code ? stderr : [] }).toEqual({ code: 0, stderr: [] });
  return JSON.parse(stdout);
}

/** Each line is a player, a level and an answer. One is rated before the next is sent. */
async function answer(game, lines, more = {}) {
  for (const line of lines) {
    const [player, level, answer] = line.split(' ');
    const outcome = { id: `${level}-${answer}`, player, level, result: 'done', answer, ...more };
    expect((await game.post('/outcomes', { outcomes: [outcome] })).accepted).toBe(1);
    await game.drained();
  }
}

async function newGuest(game) {
  const { key } = await game.post('/keys', { role: 'public' });
  const { player, token } = await game.withKey(key).post('/guests', {});
  return { ...game.withKey(token), player, drained: game.drained };
}

let served;

async function playReef(game) {
  await game.put({
    pools: {
      'deep-reef': {
        consensus: { labels: ['coral', 'sand'], confidence: 0.7, minAnswers: 2, maxAnswers: 2 },
      },
      default: {},
    },
    experiment: { name: 'e', arms: [{ name: 'x' }, { name: 'y' }] },
  });
  const tasks = ['agreed', 'disputed', 'decided', 'started', 'new'].map((id) => ({ id }));
  const levels = [...tasks, { id: 'gone', active: false }, { id: 'gold', gold: 'sand' }];
  await game.post('/levels', {
    levels: [...levels.map((level) => ({ ...level, pool: 'deep-reef' })), { id: 'puzzle' }],
  });
  for (const player of ['ann', 'bob', 'idle']) await game.post('/next', { player });
  await answer(game, ['ann agreed coral', 'bob agreed coral', 'ann disputed sand', 'bob disputed coral']);
  await answer(game, ['ann decided sand', 'ann started sand', 'ann started coral', 'ann gold sand']);
  await answer(game, ['bob gold coral', 'junk gold coral', 'erased gold coral'], { time: 5 });
  const guest = await newGuest(game);
  await answer(guest, [`${guest.player} new sand`]);
  await game.post('/decisions', { decisions: [{ level: 'decided', answer: 'coral' }] });
  await game.post('/outcomes', { outcomes: [{ id: 's', player: 'bob', level: 'new', result: 'skip' }] });
  await game.call('DELETE', '/players?id=erased');
}

/** Only gold, so that no grade comes late. */
async function playQuiz(game) {
  await game.put({});
  await game.post('/levels', { levels: ['a', 'b'].map((id) => ({ id, gold: id })) });
  await answer(game, ['ann a a', 'ann b b']);
  // Gold overrules a claimed win.
  const claim = { id: 'claim', player: 'bob', level: 'a', result: 'win', answer: 'b' };
  await game.post('/outcomes', { outcomes: [claim] });
  await game.drained();
  await answer(game, ['bob b b'], { credit: 0.25 });
  const guest = await newGuest(game);
  await answer(guest, [`${guest.player} a a`]);
}

beforeAll(async () => {
  const runtime = await startRuntime({ data: at('data'), log() {} });
  try {
    const [reef, quiz] = ['reef', 'quiz'].map((name) => callerFor(runtime, name, runtime.adminKey));
    await playReef(reef);
    await playQuiz(quiz);
    const service = (game) => ['--url', runtime.url, '--game', game, '--key', runtime.adminKey];
    await succeed('void', ...service('reef'), '--player', 'junk');
    for (const { name } of [reef, quiz]) await succeed('export', ...service(name), '--out', at(name));
    served = {
      players: await quiz.all('/players'),
      levels: await quiz.all('/levels'),
      agreed: await reef.get('/levels', { id: 'agreed' }),
      answers: await reef.all('/answers', { level: 'agreed' }),
    };
  } finally {
    await runtime.stop();
  }
  await succeed('dump', '--data', at('data'), '--out', bucket);
}, 300_000);

describe('the export of a science game', { timeout: 120_000 }, () => {
  it('has every task and gold level, and no other level', () => {
    const tasks = csv('reef', 'tasks.csv');
    expect(linesOf(tasks, 'level', 'state', 'answer', 'answers', 'gold', 'active')).toEqual([
      'agreed agreed coral 2 - true',
      'decided decided coral 1 - true',
      expect.stringMatching(/^disputed disputed \w+ 2 - true/),
      'gold - - 4 sand true',
      'gone open - 0 - false',
      'new open - 0 - true',
      'started open sand 1 - true',
    ]);
    expect(tasks[0]).toMatchObject({
      pool: 'deep-reef',
      confidence: `${served.agreed.consensus.confidence}`,
    });
  });

  it('has every answer that stands, with what became of it', () => {
    const answers = csv('reef', 'answers.csv');
    expect(linesOf(answers, 'player', 'level', 'answer', 'counted', 'verdict', 'grade')).toEqual([
      'ann agreed coral true - win',
      'bob agreed coral true - win',
      'ann disputed sand true - -',
      'bob disputed coral true - -',
      'ann decided sand true - loss',
      'ann started sand true - -',
      'ann started coral false - -',
      'ann gold sand true win -',
      'bob gold coral true loss -',
      expect.stringMatching(/^guest\S+ new sand false - -/),
    ]);
    expect(answers.slice(0, 2).map(({ weight }) => Number(weight))).toEqual(
      served.answers.map(({ weight }) => weight),
    );
  });

  it('is the same from the API, from the table, and through Athena', ATHENA_TIMEOUT, async () => {
    for (const game of ['reef', 'quiz']) {
      await succeed('export', bucket, '--game', game, '--out', at('table', game));
      for (const file of ['outcomes.csv', 'levels.csv', 'tasks.csv', 'answers.csv'])
        expect(text('table', game, file)).toBe(text(game, file));
    }
    await expectAthenaAlike(bucket);
  });

  it.each(['answers.csv', 'outcomes.csv'])('gives consensus only what counted, from %s', async (file) => {
    const args = [at('reef', file), '--levels', at('reef', 'levels.csv'), '--out', at('consensus')];
    expect(await succeed('consensus', ...args)).toMatchObject({ answers: 8, players: 2, tasks: 4, gold: 1 });
  });

  it("shows an answer to gold as its verdict, and replays to the service's ratings", async () => {
    expect(linesOf(csv('quiz', 'outcomes.csv'), 'result', 'answer', 'credit', 'rated', 'counts')).toEqual([
      'win a - true true',
      'win b - true true',
      'loss b - true true',
      'win b - true true',
      'done a - false false',
    ]);
    expect(csv('quiz', 'answers.csv')).toHaveLength(5);
    expect((await succeed('query', bucket, "SELECT verdict FROM answers WHERE id = 'claim'")).rows).toEqual([
      { verdict: 'loss' },
    ]);
    const catalogue = at('catalogue.csv');
    writeFileSync(catalogue, 'id,gold\na,a\nb,b\n');
    await succeed('replay', at('quiz', 'outcomes.csv'), '--levels', catalogue, '--out', at('replay'));
    for (const table of ['players', 'levels']) {
      for (const { id, rating, wins, losses, done } of served[table]) {
        const row = csv('replay', `${table}.csv`).find((replayed) => replayed.id === id);
        expect(Number(row.rating)).toBeCloseTo(rating, 6);
        expect([row.wins, row.losses, row.done].map(Number)).toEqual([wins, losses, done]);
      }
    }
    await succeed('report', bucket, '--game', 'quiz', '--out', at('quiz-report'));
    const bins = csv('quiz-report', 'calibration.csv');
    expect(bins.reduce((wins, bin) => wins + bin.winRate * bin.outcomes, 0)).toBeCloseTo(3);
    expect(linesOf(csv('quiz-report', 'measures.csv'), 'player', 'completed').slice(0, 2)).toEqual([
      'ann 2',
      'bob 1',
    ]);
  });

  it('is reported by pool and by arm, alike from the export and from its tables', async () => {
    const { details } = await succeed('report', bucket, '--game', 'reef', '--out', at('report'));
    expect(details.at(-1)).toMatch(
      /3 volunteers gave 10 answers, and 2 of 5 tasks are finished, with 1 more/,
    );
    const counts = {
      tasks: 5,
      agreed: 1,
      decided: 1,
      disputed: 1,
      open: 1,
      unstarted: 1,
      withdrawn: 1,
      gold: 1,
    };
    const costs = { answers: 10, goldAnswers: 2, uncounted: 2, perFinished: 5, meanPerAgreed: 2 };
    const sureness = { goldAccuracy: 0.5, meanConfidence: served.agreed.consensus.confidence };
    const expected = Object.entries({ ...counts, ...costs, ...sureness }).map(([name, n]) => [name, `${n}`]);
    expect(csv('report', 'science-pools.csv')).toMatchObject([Object.fromEntries(expected)]);
    const [gave, enrolled] = [{ ann: 6, bob: 3, idle: 0 }, csv('reef', 'enrolments.csv')];
    const arms = csv('report', 'science-arms.csv');
    expect(arms.length).toBeGreaterThan(0);
    for (const { arm, players, answers } of arms) {
      const own = enrolled.filter((row) => row.arm === arm).map(({ player }) => gave[player]);
      expect([players, answers].map(Number)).toEqual([own.length, own.reduce((a, b) => a + b)]);
    }
    await succeed('report', at('reef'), '--out', at('report-2'));
    for (const file of ['science-pools.csv', 'science-arms.csv', 'science-confidence.svg'])
      expect(text('report-2', file)).toBe(text('report', file));
  });

  it('answers the example query', async () => {
    const { rows } = await succeed('query', at('reef'), '--file', 'examples/queries/volunteers.sql');
    expect(rows).toMatchObject([
      { player: 'ann', answers: 5, right_on_gold: 1, matched: 0.5 },
      { player: 'bob', answers: 3, right_on_gold: 0, matched: 1 },
    ]);
  });

  it.each(['csv', 'parquet'])(
    'opens the %s tables of version 0.1.0, and reports no science',
    async (format) => {
      const [old, out] = [at(`old-${format}`), at(`old-report-${format}`)];
      mkdirSync(old);
      const { database } = await openExport(at('quiz'));
      const same = { players: '', enrolments: '', journal: '', settings: '' };
      const tables = { ...same, outcomes: 'EXCLUDE (answer, verdict, counts)', levels: 'EXCLUDE (gold)' };
      for (const [table, newer] of Object.entries(tables))
        await database.run(`COPY (SELECT * ${newer} FROM ${table}) TO '${join(old, table)}.${format}'`);
      database.close();
      const query = `SELECT count(*) AS outcomes, count(answer) + (SELECT count(gold) FROM levels)
      + (SELECT count(*) FROM tasks) + (SELECT count(*) FROM answers) AS science FROM outcomes`;
      expect((await succeed('query', old, query)).rows).toEqual([{ outcomes: 5, science: 0 }]);
      await succeed('export', old, '--out', at(`again-${format}`));

      mkdirSync(out);
      writeFileSync(join(out, 'science-pools.csv'), 'of an earlier run');
      await succeed('report', old, '--out', out);
      expect(readFileSync(join(out, 'report.html'), 'utf8')).not.toContain('Science');
      expect(existsSync(join(out, 'science-pools.csv'))).toBe(false);
    },
  );
});
