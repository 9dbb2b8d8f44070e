import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { afterAll, beforeAll, describe, expect, it } from 'vitest';
import { readLog } from '../../../lib/analysis/log.ts';
import { createRandom } from '../../../lib/core/random.ts';
import { startRuntime } from '../../../lib/local/runtime.ts';
import { run } from '../../cli/run.ts';
import { callerFor } from '../../support/service.ts';
import { ATHENA_TIMEOUT, expectAthenaAlike } from './athena.ts';

const scratch = mkdtempSync(join(tmpdir(), 'levelmatch-export-'));
afterAll(() => rmSync(scratch, { recursive: true }));
const at = (...path) => join(scratch, ...path);
const text = (...path) => readFileSync(at(...path), 'utf8');
const bucket = at('bucket');

async function succeed(...args) {
  const { stdout, stderr, code } = await run(...args, '--json');
  expect({ code, stderr: code ? stderr : [] }).toEqual({ code: 0, stderr: [] });
  return JSON.parse(stdout);
}
const sql = async (source, query, ...args) => (await succeed('query', source, query, ...args)).rows;

const PLAYERS = 24;
const ODD_IDS = ['=1+1', "'=1", ' padded ', 'a,"b"\nc', 'NA', '007', '玩家🙂', '-5', '@x;y'];
/** What the test itself sent to the game `study`. */
const sent = [];
const secrets = [];

async function playStudy(game) {
  await game.put({ experiment: { name: 'curves', template: 'foldit' } });
  const levels = Array.from({ length: 12 }, (_, n) => ({
    id: `l${n}`,
    rating: 1000 + 80 * n,
    skills: ['a', 'b'],
  }));
  await game.post('/levels', { levels });
  const random = createRandom(7);
  for (let n = 0; n < PLAYERS; n++) {
    const player = `p${n}`;
    let outcomes = [];
    // Every sixth leaves before playing.
    for (let play = 0; ; play++) {
      const {
        levels: [level],
      } = await game.post('/next', { player, outcomes });
      if (play === n % 6) break;
      const result = random() < level.winProbability ? 'win' : 'loss';
      outcomes = [{ id: `o${play}`, player, level: level.id, result, seconds: 5 + play }];
      sent.push(...outcomes);
    }
  }
}

async function playOdd(game) {
  await game.put({});
  const outcomes = ODD_IDS.map((id) => ({ id, player: id, level: id, result: 'win' }));
  await game.post('/outcomes', { outcomes });
  const ann = [
    { id: 'graded', result: 'done', seconds: 3, time: '2025-03-01T10:00:00.250+02:00', data: { note: '=x' } },
    { id: 'ungraded', result: 'done', time: 1_700_000_000_000 },
  ];
  await game.post('/outcomes', {
    outcomes: ann.map((outcome) => ({ ...outcome, player: 'ann', level: 'x' })),
  });
  for (const player of ['erased', 'junk']) {
    for (const id of ['1', '2'])
      await game.post('/outcomes', { outcomes: [{ id, player, level: 'x', result: 'loss' }] });
  }
  await game.drained();
  await game.post('/grades', { grades: [{ player: 'ann', id: 'graded', result: 'win' }] });
  await game.call('DELETE', '/players?id=erased');
}

beforeAll(async () => {
  const runtime = await startRuntime({ data: at('data'), log() {} });
  try {
    const [study, odd, gone] = ['study', 'odd', 'gone'].map((name) =>
      callerFor(runtime, name, runtime.adminKey),
    );
    await Promise.all([playStudy(study), playOdd(odd)]);
    await gone.put({});
    await gone.post('/outcomes', { outcomes: [{ id: '1', player: 'ghost', level: 'x', result: 'win' }] });
    await runtime.drained();
    await gone.call('DELETE', '');
    const service = (game) => ['--url', runtime.url, '--game', game];
    await succeed('void', ...service('odd'), '--key', runtime.adminKey, '--player', 'junk');
    for (const game of [study, odd]) {
      const { key } = await game.post('/keys', { role: 'read' });
      secrets.push(key);
      await succeed('export', ...service(game.name), '--key', key, '--out', at(`served-${game.name}`));
    }
    await succeed(
      'export',
      ...service('odd'),
      '--key',
      secrets[1],
      '--format',
      'parquet',
      '--out',
      at('served-pq'),
    );
    expect((await run('dump', '--data', at('data'), '--out', bucket)).stderr[0]).toMatch(
      /Another levelmatch/,
    );
  } finally {
    await runtime.stop();
  }
  await succeed('dump', '--data', at('data'), '--out', bucket);
}, 180_000);

describe('a service that was played through HTTP', { timeout: 60_000 }, () => {
  it('shows what was sent, with those who left at once', async () => {
    const rows = await sql(
      bucket,
      'SELECT id, player, level, result, seconds FROM outcomes',
      '--game',
      'study',
    );
    expect(new Set(rows)).toEqual(new Set(sent));
    const [counts] = await sql(
      bucket,
      'SELECT count(*) AS players, count(DISTINCT arm) AS arms FROM enrolments',
    );
    expect(counts).toEqual({ players: PLAYERS, arms: 4 });
  });

  it('folds in grades, and leaves out void outcomes, erased players and deleted games', async () => {
    const rows = await sql(
      bucket,
      `SELECT id, result, graded, rated, seconds, "time", data FROM outcomes
       WHERE player IN ('ann', 'junk', 'erased', 'ghost') ORDER BY sequence`,
    );
    expect(rows).toEqual([
      {
        id: 'graded',
        result: 'win',
        graded: true,
        rated: true,
        seconds: 3,
        time: '2025-03-01T08:00:00.250Z',
        data: '{"note":"=x"}',
      },
      {
        id: 'ungraded',
        result: 'done',
        graded: false,
        rated: false,
        seconds: null,
        time: '2023-11-14T22:13:20.000Z',
        data: null,
      },
    ]);
    expect(await sql(bucket, "FROM players WHERE id IN ('erased', 'ghost')")).toEqual([]);
  });

  it.each(['study', 'odd'])('gives the same files for %s from the API as from the table', async (game) => {
    await succeed('export', bucket, '--game', game, '--out', at(`table-${game}`));
    for (const file of ['outcomes.csv', 'players.csv', 'levels.csv', 'enrolments.csv', 'journal.csv'])
      expect(text(`table-${game}`, file)).toBe(text(`served-${game}`, file));
    for (const file of readdirSync(at(`table-${game}`)))
      expect(secrets.filter((secret) => text(`table-${game}`, file).includes(secret))).toEqual([]);
  });

  it('keeps odd ids through CSV, Parquet and the reader of logs, and writes no formula', async () => {
    expect(text('served-odd', 'outcomes.csv')).not.toMatch(/(^|,)"?[=@+]/m);
    const players = [];
    const onBadRow = ({ reason }) => expect.fail(reason);
    for await (const rows of readLog(at('served-odd', 'outcomes.csv'), { onBadRow }))
      players.push(...rows.map(({ outcome }) => outcome.player));
    expect(new Set(players)).toEqual(new Set([...ODD_IDS, 'ann']));
    const all = 'FROM outcomes ORDER BY player, sequence';
    const expected = await sql(bucket, all, '--game', 'odd');
    for (const folder of ['served-odd', 'served-pq']) expect(await sql(at(folder), all)).toEqual(expected);
  });

  it('reports on the experiment, alike from the export and from its tables', async () => {
    const report = await succeed('report', bucket, '--game', 'study', '--out', at('report'));
    expect(report.outcomes).toBe(sent.length);
    expect(report.arms.map(({ arm }) => arm)).toEqual(['fixed', 'linear', 'logistic', 'random']);
    expect(report.arms.reduce((total, { players }) => total + players, 0)).toBe(PLAYERS);
    expect(report.sampleRatio.df).toBe(3);
    // p5 played five levels, for 5 to 9 seconds.
    expect(text('report', 'measures.csv')).toMatch(/^p5,\w+,35,5,/m);
    await succeed('report', at('served-study'), '--out', at('report-2'));
    for (const file of ['measures.csv', 'pairs.csv'])
      expect(text('report-2', file)).toBe(text('report', file));
    const whole = await succeed('report', at('served-study'), '--no-experiment', '--out', at('report-3'));
    expect(whole.arms).toEqual([{ arm: '', players: 20, included: 20 }]);
  });

  it("gets the same rows from Athena's views", ATHENA_TIMEOUT, () => expectAthenaAlike(bucket));

  it('runs the example queries', async () => {
    const folder = new URL('../../../examples/queries/', import.meta.url).pathname;
    const totals = {
      'arms.sql': [(row) => row.players * row.mean_attempted, sent.length],
      'calibration.sql': [
        (row) => row.outcomes * row.win_rate,
        sent.filter(({ result }) => result === 'win').length,
      ],
      'daily-players.sql': [(row) => row.outcomes, sent.length],
      'last-levels.sql': [(row) => row.stopped, 20],
      'volunteers.sql': [(row) => row.answers, 0],
    };
    for (const file of readdirSync(folder)) {
      const [part, total] = totals[file];
      const { rows } = await succeed('query', at('served-study'), '--file', join(folder, file));
      expect(rows.reduce((sum, row) => sum + part(row), 0)).toBeCloseTo(total);
    }
  });

  it('prints CSV, and says what is wrong with a request', async () => {
    const printed = await run(
      'query',
      at('served-odd'),
      "SELECT '=1' AS a, NULL AS b, count(*) AS n FROM levels",
    );
    expect(printed.stdout).toBe("a,b,n\n'=1,,10");
    const fault = async (...args) => (await run(...args)).stderr.join();
    expect(await fault('report', bucket, '--out', at('no'))).toMatch(
      /holds odd, study; choose one with --game/,
    );
    expect(await fault('export', bucket, '--game', 'gone', '--out', at('no'))).toMatch(/has no game "gone"/);
    expect(await fault('report', at('served-study'), '--experiment', 'x', '--out', at('no'))).toMatch(
      /are: curves/,
    );
    expect(await fault('query', at('served-odd'), 'SELECT nope FROM outcomes')).toMatch(/nope/);
  });
});
