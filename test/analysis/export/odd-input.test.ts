// Whatever the API accepts, every way out must take.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import { startRuntime } from '../../../lib/local/runtime.ts';
import { run } from '../../cli/run.ts';
import { callerFor } from '../../support/service.ts';
import { freshPath } from '../files.ts';

const [data, bucket, served, parquet] = [freshPath(), freshPath(), freshPath(), freshPath()];

async function succeed(...args) {
  const { stdout, stderr, code } = await run(...args, '--json');
  expect({ code, stderr: code ? stderr : [] }).toEqual({ code: 0, stderr: [] });
  return JSON.parse(stdout);
}

const TIMES = [
  ...[
    '0001-01-01T00:00:00Z',
    '0000-01-01T00:00:00+23:59',
    '1969-12-31T23:59:59.9999Z',
    '9999-12-31T23:59:59-23:59',
  ],
  ...[
    '2001-01-01T00:00:00.123456789+00:30',
    '2999-01-01T00:00:00-00:00',
    0,
    1_700_000_000,
    253_402_300_799_999,
  ],
];
const TEXTS = [
  ...[
    '\0',
    'a\0b',
    '\r',
    'a\r\nb',
    ' ',
    '\ufeff',
    '\ufeffx',
    '\uffff',
    '\u2028',
    '\\',
    '\\ud800',
    '"',
    ' "x',
    "'",
    '```',
  ],
  ...[
    'player',
    'game',
    'null',
    'NaN',
    '__proto__',
    '7.65612E+16',
    '1,5',
    '(other)',
    '🙂'.repeat(64),
    'x\u0001',
  ],
  ...fc.sample(fc.string({ unit: 'binary', minLength: 1 }), { seed: 1, numRuns: 30 }),
].filter((text, index, all) => all.indexOf(text) === index);
const NUMBERS = [0, 5e-324, 1.234, 1e-7, 2 ** 53 + 2, 1e21, Number.MAX_VALUE];
const DATA = [
  '',
  '{',
  '\ud800',
  0.1,
  false,
  [],
  { '': { 'a.b': ['\0'] } },
  JSON.parse('['.repeat(400) + ']'.repeat(400)),
];
const cycle = (values, index) => values[index % values.length];

/** Each plays twice: once with no time, and once with a wrong clock. */
const sent = TEXTS.flatMap((text, n) => [
  { id: 'first', player: text, level: 'plain', result: 'loss', seconds: 10 },
  {
    id: text,
    player: text,
    level: text,
    result: 'win',
    time: cycle(TIMES, n),
    credit: cycle([5e-324, 1], n),
    seconds: cycle(NUMBERS, n),
    moves: cycle(NUMBERS, n + 1),
    score: 0 - cycle(NUMBERS, n + 2),
    data: cycle(DATA, n),
  },
]);

beforeAll(async () => {
  const runtime = await startRuntime({ data, log() {} });
  try {
    const game = callerFor(runtime, 'odd', runtime.adminKey);
    await game.put({ experiment: { name: 'e', arms: [{ name: 'a' }, { name: 'b' }] } });
    await game.post('/levels', { levels: [{ id: 'plain' }] });
    const early = { id: 'early', player: 'cheat', level: 'plain', result: 'win' };
    await game.post('/next', { player: 'cheat' });
    await game.post('/outcomes', { outcomes: [early, { ...early, player: 'outsider' }] });
    await Promise.all(
      TEXTS.map(async (player, n) => {
        await game.post('/next', { player, segment: player });
        await game.post('/outcomes', { outcomes: sent.slice(2 * n, 2 * n + 2) });
        const version = n < 20 ? cycle(['new', 'old'], n) : player;
        await game.post('/surveys', {
          id: player,
          player,
          version,
          segment: 'all',
          answers: Array(38).fill(n % 2 ? 2 : 6),
        });
      }),
    );
    await game.drained();
    await game.post('/repair/exclude', { player: 'cheat', excluded: true });
    await succeed(
      'export',
      '--url',
      runtime.url,
      '--game',
      'odd',
      '--key',
      runtime.adminKey,
      '--out',
      served,
    );
  } finally {
    await runtime.stop();
  }
  await succeed('dump', '--data', data, '--out', bucket);
  await succeed('export', bucket, '--format', 'parquet', '--out', parquet);
}, 180_000);

describe.each([
  ["DynamoDB's export", bucket],
  ['CSV from the API', served],
  ['Parquet', parquet],
])('%s', { timeout: 60_000 }, (_, source) => {
  it('keeps everything as it was sent', async () => {
    const { rows } = await succeed(
      'query',
      source,
      `SELECT to_json([id, player, level]) AS ids, result, "time", credit, seconds, moves, score, data FROM outcomes WHERE result = 'win' AND id <> 'early'`,
    );
    const wellFormed = (value) => (typeof value === 'string' ? value.toWellFormed() : value);
    const found = rows.map(({ ids, data, ...row }) => {
      const [id, player, level] = JSON.parse(ids);
      return [id, { id, player, level, ...row, data: wellFormed(JSON.parse(data)) }];
    });
    const expected = sent
      .filter(({ result }) => result === 'win')
      .map(({ time, data, ...outcome }) => [
        outcome.id,
        { ...outcome, time: new Date(time).toISOString(), data: wellFormed(data) },
      ]);
    expect(new Map(found)).toEqual(new Map(expected));
  });

  it('reports by the time of arrival, on any number of segments, and without the excluded', async () => {
    const out = freshPath();
    const { outcomes, significant } = await succeed(
      'report',
      source,
      '--out',
      out,
      '--baseline',
      'new',
      '--reverse',
      '1',
    );
    const text = (name) => readFileSync(join(out, name), 'utf8');
    expect([outcomes, significant]).toEqual([sent.length + 1, []]);
    expect(text('summary.csv')).not.toContain('returnedDay');
    expect(text('summary.csv').match(/^returned,[ab],\d+,0,/gm)).toHaveLength(2);
    expect(text('summary.csv').match(/^seconds,[ab],\d+,10(\.\d+)?,/gm)).toHaveLength(2);
    expect(text('left-out.csv')).toMatch(/^[ab],player,were excluded by the game,1$/m);
    expect(text('left-out.csv')).toContain(',row,were played outside the experiment,1');
    const page = text('report.html');
    expect(page).toContain('<h3>(other) (');
    expect(page).toContain('Reversed items: 1.');
    expect(page).toContain('1 is old (10 players), 2 is new (10 players)');
    expect(page).not.toMatch(/Infinity|∞|undefined|"[^"<>]*NaN[^"<>]*"/);
  });
});

it('writes the same outcomes from the table as from the API', { timeout: 60_000 }, async () => {
  const out = freshPath();
  await succeed('export', bucket, '--out', out);
  const [ours, theirs] = [out, served].map((folder) => readFileSync(join(folder, 'outcomes.csv'), 'utf8'));
  // Half a surrogate pair is no text to DuckDB.
  expect(ours).toBe(theirs.replaceAll('""\\ud800""', '""\ufffd""'));
});

it("reports on an export's outcomes.csv as a log", { timeout: 60_000 }, async () => {
  const args = ['--enrolments', join(served, 'enrolments.csv'), '--out', freshPath()];
  expect(await succeed('report', join(served, 'outcomes.csv'), ...args)).toMatchObject({
    outcomes: sent.length + 2,
  });
});
