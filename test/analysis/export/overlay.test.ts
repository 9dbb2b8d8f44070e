import { spawn } from 'node:child_process';
import { once } from 'node:events';
import {
  appendFileSync,
  existsSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  writeFileSync,
} from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { marshall } from '@aws-sdk/util-dynamodb';
import { afterAll, describe, expect, it } from 'vitest';
import { openExport, readJournal } from '../../../lib/analysis/export/index.ts';
import { readStudy } from '../../../lib/analysis/export/study.ts';
import { resolveSettings } from '../../../lib/core/settings.ts';
import { writeExport, writeFullExport } from '../../../lib/local/table-export.ts';
import { settingsKey } from '../../../lib/service/games/store/games.ts';
import { hashId, mainKey } from '../../../lib/service/platform/keys.ts';
import { PLAY_ITEMS } from '../../../lib/service/play/store/items.ts';
import { logId, logKey } from '../../../lib/service/play/store/log-ids.ts';
import { shorten } from '../../../lib/service/play/store/short-player.ts';
import { run } from '../../cli/run.ts';
import { ATHENA_TIMEOUT, expectAthenaAlike } from './athena.ts';

const scratch = mkdtempSync(join(tmpdir(), "levelmatch-[it's]-"));
afterAll(() => rmSync(scratch, { recursive: true }));
const HOUR = 3_600_000;

const item = (type, attributes) =>
  marshall({ type, version: 1, ...attributes }, { removeUndefinedValues: true });
const game = (number, uid, settings = {}) =>
  item('settings', {
    ...settingsKey('g', number),
    number,
    uid,
    settings: JSON.stringify(resolveSettings(settings)),
  });
const recordOf = (player, id, data) => ({
  outcome: { id, player, level: 'l', result: 'win', seconds: Number(id), data },
  sequence: Number(id),
  receivedAt: 1,
});
const playerKey = (id) => mainKey(PLAY_ITEMS.player, 'u', hashId('u', id));
const player = (id, last = []) =>
  item('player', {
    ...playerKey(id),
    state: JSON.stringify({ id }),
    last: JSON.stringify(
      last.map((outcome) => [logId('u', { player: id, id: outcome }), recordOf(id, outcome)]),
    ),
  });
const outcome = (player, id, { data, ...attributes } = {}) =>
  item('outcome', {
    ...logKey('u', logId('u', { player, id })),
    record: JSON.stringify(recordOf(player, id, data)),
    ...attributes,
  });
const entry = (id, kind, value) =>
  item('journalEntry', { ...playerKey(id), sk: `${kind}#1`, kind, entry: JSON.stringify(value) });
const put = (NewImage) => ({ Keys: { pk: NewImage.pk, sk: NewImage.sk }, NewImage });
const remove = (image) => ({ Keys: put(image).Keys });

function writeIncrementalExport(bucket, changes, { from, to }) {
  const Metadata = { WriteTimestampMicros: { N: `${to - 1}000` } };
  const lines = changes.map((change) => JSON.stringify({ Metadata, ...change }));
  return writeExport(bucket, lines, false, {
    version: '2023-08-01',
    exportType: 'INCREMENTAL_EXPORT',
    exportFromTime: new Date(from).toISOString(),
    exportToTime: new Date(to).toISOString(),
    outputView: 'NEW_IMAGE',
  });
}

/** A full export, then an incremental one for each further list, an hour apart. */
async function bucketOf(items, ...increments) {
  const bucket = mkdtempSync(join(scratch, 'bucket-'));
  const folders = [(await writeFullExport(bucket, [game(1, 'u'), ...items], 0)).folder];
  for (const [n, changes] of increments.entries())
    folders.push(
      (await writeIncrementalExport(bucket, changes, { from: n * HOUR, to: (n + 1) * HOUR })).folder,
    );
  return { bucket, folders };
}

async function read(bucket, sql = 'SELECT player || id FROM outcomes ORDER BY 1', options = {}) {
  const { database } = await openExport(bucket, options);
  try {
    return (await database.all(sql)).flat();
  } finally {
    database.close();
  }
}

describe('an export', { timeout: 30_000 }, () => {
  it('has each record once, whether it is in the log, in its player or in both', async () => {
    const { bucket } = await bucketOf([
      player('a', ['2', '3', '4', '5']),
      outcome('a', '1'),
      outcome('a', '2'),
      outcome('a', '3', { record: undefined }),
      outcome('a', '5', { record: undefined, void: true }),
    ]);
    expect(await read(bucket)).toEqual(['a1', 'a2', 'a3', 'a4']);
  });

  it('takes the newest change to each item, and nothing from behind a tombstone', async () => {
    const tombstone = item('player', { ...playerKey('b'), erased: true });
    const { bucket } = await bucketOf(
      [
        player('a'),
        player('b'),
        outcome('a', '1'),
        outcome('a', '2'),
        outcome('b', '1'),
        entry('b', 'survey', { n: 2 }),
      ],
      [
        put(outcome('a', '1', { void: true })),
        put(outcome('a', '3')),
        put(outcome('a', '4')),
        put(entry('a', 'survey', { n: 1 })),
      ],
      [],
      [
        put(outcome('a', '1', { void: false })),
        remove(outcome('a', '2')),
        remove(outcome('a', '4')),
        put(tombstone),
      ],
    );
    expect(await read(bucket)).toEqual(['a1', 'a3']);
    const entries = [];
    for await (const found of readJournal(bucket, { kind: 'survey' })) entries.push(found);
    expect(entries).toEqual([{ n: 1 }]);
  });

  it('is laid over its changes in the same way by Athena', ATHENA_TIMEOUT, async () => {
    const withOutcome = (id, fields) => {
      const record = recordOf('c', id);
      return outcome('c', id, {
        record: JSON.stringify({ ...record, outcome: { ...record.outcome, ...fields } }),
      });
    };
    const times = ['0001-01-01T00:00:00Z', '2025-03-01T10:00:00.123456+05:30', 0, 253_402_300_799_999];
    const { bucket } = await bucketOf(
      [
        ...[player('a', ['2', '3', '4', '5']), outcome('a', '1'), outcome('a', '2'), outcome('a', '6')],
        ...[outcome('a', '3', { record: undefined }), outcome('a', '5', { record: undefined, void: true })],
        ...[player('b'), outcome('b', '1'), entry('b', 'survey', { n: 2 }), outcome('nobody', '1')],
        ...[player('c'), ...times.map((time, n) => withOutcome(String(n), { time }))],
      ],
      [put(outcome('a', '1', { void: true })), put(outcome('a', '7')), put(entry('a', 'survey', { n: 1 }))],
      [],
      [
        ...[put(outcome('a', '1', { void: false })), remove(outcome('a', '6')), remove(outcome('a', '7'))],
        put(item('player', { ...playerKey('b'), erased: true })),
        put(withOutcome('9', { grades: '1', result: 'loss' })),
      ],
    );
    expect(await read(bucket)).toEqual(['a1', 'a2', 'a3', 'a4', 'c0', 'c1', 'c2', 'c3']);
    await expectAthenaAlike(bucket);
  });

  it('shows nothing of an earlier game of the same name, or of an older full export', async () => {
    const { bucket } = await bucketOf([player('a'), outcome('a', '1')], [put(game(2, 'again'))]);
    expect(await read(bucket)).toEqual([]);
    await writeFullExport(bucket, [game(1, 'u'), player('c', ['1'])], 2 * HOUR);
    expect(await read(bucket)).toEqual(['c1']);
  });

  it('brings its survey answers, and who played before the experiment, into the report', async () => {
    const enrolled = (id) =>
      entry(id, 'enrolment', { player: id, experiment: 'e', arm: 'x', enrolledAt: 2e12 });
    const survey = entry('a', 'survey', { player: 'a', version: 'on', answers: Array(38).fill(4) });
    const inside = { ...recordOf('b', '1'), receivedAt: 2e12, experiment: 'e', arm: 'x' };
    const { bucket } = await bucketOf([
      ...[player('a', ['1']), enrolled('a'), survey],
      ...[player('b'), enrolled('b'), outcome('b', '1', { record: JSON.stringify(inside) })],
    ]);
    const out = join(scratch, 'report');
    const { stdout } = await run('report', bucket, '--joined-after', '2020-01-01', '--out', out, '--json');
    expect(JSON.parse(stdout)).toMatchObject({ outcomes: 1, arms: [{ players: 2, included: 1 }] });
    expect(readFileSync(join(out, 'report.html'), 'utf8')).toContain(
      'Core Elements of the Gaming Experience',
    );
  });

  it('keeps to an ORDER BY in a result that is large enough for several threads', async () => {
    const { bucket } = await bucketOf([player('a')]);
    const { database } = await openExport(bucket);
    await database.run(
      'SET threads = 4; CREATE TABLE numbers AS SELECT (range * 7 % 600000)::INT AS n FROM range(600000)',
    );
    let [expected, misplaced] = [0, 0];
    for await (const rows of database.stream('SELECT n FROM numbers ORDER BY n'))
      for (const [n] of rows) if (n !== expected++) misplaced++;
    database.close();
    expect({ expected, misplaced }).toEqual({ expected: 600_000, misplaced: 0 });
  });

  it("gives a report each player's outcomes in order, even on a level that is not stored", async () => {
    const { bucket } = await bucketOf([
      ...[player('b', ['3']), outcome('b', '2'), outcome('b', '1')],
      ...[player('a'), outcome('a', '1')],
    ]);
    const { database } = await openExport(bucket);
    const read = [];
    for await (const batch of (await readStudy(database, { mayLackRatings: false })).source.outcomes)
      read.push(...batch);
    expect(read.map(({ player, level, seconds }) => `${player} ${level} ${seconds}`)).toEqual([
      'a l 1',
      'b l 1',
      'b l 2',
      'b l 3',
    ]);
  });

  it('reads the largest item that DynamoDB allows, and refuses a line that is not JSON', async () => {
    const data = '"'.repeat(190_000);
    const { bucket } = await bucketOf([player('a'), outcome('a', '1', { data })]);
    expect(await read(bucket, 'SELECT data FROM outcomes')).toEqual([JSON.stringify(data)]);
    await writeExport(bucket, ['{"Item":'], true, { exportTime: new Date(HOUR).toISOString() });
    await expect(read(bucket)).rejects.toThrow(/Malformed JSON/);
  });

  it('is queried quietly into a pipe that closes early, and leaves no scratch folder', async () => {
    const { bucket } = await bucketOf([player('a')]);
    const TMPDIR = mkdtempSync(join(scratch, 'tmp-'));
    const command = ['dist/bin/levelmatch.js', 'query', bucket, 'FROM range(1000000000)'];
    const child = spawn(process.execPath, command, { env: { ...process.env, TMPDIR } });
    child.stdout.once('data', () => child.stdout.destroy());
    const [stderr, [code]] = await Promise.all([text(child.stderr), once(child, 'close')]);
    expect({ stderr, code, left: readdirSync(TMPDIR) }).toEqual({ stderr: '', code: 0, left: [] });
  });

  describe('whose tables were edited', () => {
    async function playersOf(outcomes) {
      const [{ bucket }, out] = [await bucketOf([player('a')]), mkdtempSync(join(scratch, 'tables-'))];
      await run('export', bucket, '--out', out);
      writeFileSync(join(out, 'outcomes.csv'), `game,player,level,result,sequence,received_at\n${outcomes}`);
      const { database } = await openExport(out);
      try {
        const players = [];
        for await (const batch of (await readStudy(database, {})).source.outcomes)
          for (const { player } of batch) players.push(player);
        return players;
      } finally {
        database.close();
      }
    }

    it('is played back in order of arrival if the ratings are gone', async () => {
      const rows =
        'g,a,l,win,1,2025-01-01T01:00Z\ng,b,l,win,1,2025-01-01T02:00Z\ng,a,l,win,2,2025-01-01T03:00Z';
      expect(await playersOf(rows)).toEqual(['a', 'b', 'a']);
    });

    it.each([
      ['g,,l,win', /no player/],
      ['g,a,,win', /no level/],
      ['g,a,l,draw', /result that is none of/],
    ])('is refused for the row %s', async (row, message) => {
      await expect(playersOf(row)).rejects.toThrow(message);
    });
  });

  it('survives half a surrogate pair in what a player sent', async () => {
    const { bucket } = await bucketOf([player('a'), outcome('a', '1', { data: ['\ud83d', '\\ud83d'] })]);
    expect(JSON.parse((await read(bucket, 'SELECT data FROM outcomes'))[0])).toEqual(['\ufffd', '\\ud83d']);
  });

  it('gives no planned weights when they changed during the experiment', async () => {
    const arms = (weight) => ({ experiment: { name: 'e', arms: [{ name: 'x', weight }, { name: 'y' }] } });
    const enrolment = entry('a', 'enrolment', { player: 'a', experiment: 'e', arm: 'x', enrolledAt: 5 });
    const { bucket, folders } = await bucketOf(
      [game(2, 'u', arms(3)), player('a'), enrolment],
      [put(game(3, 'u', arms(1)))],
    );
    const sources = [];
    for (const path of [folders[0], bucket]) {
      const { database } = await openExport(path);
      sources.push((await readStudy(database, {})).source);
      database.close();
    }
    expect(sources).toMatchObject([
      {
        weights: new Map([
          ['x', 3],
          ['y', 1],
        ]),
      },
      { hasNoPlan: true },
    ]);
  });

  const dataFile = ([full]) => join(full, 'data', readdirSync(join(full, 'data'))[0]);
  const miscount = (folder, ...files) => {
    for (const file of files.map((name) => join(folder, `manifest-${name}.json`)))
      writeFileSync(file, readFileSync(file, 'utf8').replace('"itemCount":2', '"itemCount":3'));
  };
  it.each([
    [/does not match its checksum/, (folders) => appendFileSync(dataFile(folders), ' ')],
    [/json.gz is missing/, (folders) => rmSync(dataFile(folders))],
    [/lists 2 items, but/, ([full]) => miscount(full, 'summary')],
    [/manifest-files.json does not match its checksum/, ([full]) => miscount(full, 'summary', 'files')],
    [
      /holds 2 items, but its manifest says 3/,
      ([full]) => {
        miscount(full, 'summary', 'files');
        rmSync(join(full, 'manifest-files.md5'));
      },
    ],
    [
      /no export covers 1970-01-01T00:00.* to 1970-01-01T01:00/,
      (folders) => rmSync(folders[1], { recursive: true }),
    ],
    [/only incremental exports/, ([full]) => rmSync(full, { recursive: true })],
  ])('is refused with %s', async (message, damage) => {
    const { bucket, folders } = await bucketOf([player('a')], [], []);
    damage(folders);
    await expect(read(bucket)).rejects.toThrow(message);
  });

  it('is refused if a newer release wrote it', async () => {
    const { bucket } = await bucketOf([player('a'), outcome('a', '1', { version: 99 })]);
    await expect(read(bucket)).rejects.toThrow(/newer levelmatch/);
  });
});

const real = join(process.env.LEVELMATCH_DATA ?? '', 'dynamodb-export');
it.skipIf(!existsSync(real))('reads what DynamoDB itself wrote', async () => {
  const warnings = [];
  const options = { allowSeveral: true, warn: (message) => warnings.push(message) };
  const keys = (folder) =>
    read(join(real, folder), "SELECT pk || '/' || sk FROM raw_items ORDER BY 1", options);
  expect(await keys('full-and-incremental')).toEqual([
    '1/2',
    '1/3',
    '2/1',
    '2/2',
    '3/1',
    '3/2',
    '3/3',
    '4/2',
  ]);
  expect(warnings).toEqual([expect.stringMatching(/no export covers .*10:18:50.* to .*10:20:00/)]);
  expect(await keys('full')).toHaveLength(3);
});

it("fills in from the player's state what a record in `last` leaves out", async () => {
  const after = { rating: 1612.5, deviation: 290 };
  const { state, last } = shorten({
    state: { id: 'a', estimate: after, tally: {}, seen: [] },
    last: [[logId('u', { player: 'a', id: '1' }), { ...recordOf('a', '1'), after }]],
  });
  const stored = item('player', {
    ...playerKey('a'),
    state: JSON.stringify(state),
    last: JSON.stringify(last),
  });
  const { bucket } = await bucketOf([stored]);
  const sql = "SELECT concat_ws(' ', player, rating_after, deviation_after) FROM outcomes";
  expect(await read(bucket, sql)).toEqual(['a 1612.5 290.0']);
});
