// Times `levelmatch report` on a synthetic four-arm experiment in DynamoDB's export format.
// After `npm run build`: tsx bench/export.ts [OUTCOMES] [FOLDER]. A folder that is given is kept, and used again.
import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import type { OutcomeRecord } from '../lib/core/outcome.ts';
import { createRandom } from '../lib/core/random.ts';
import { resolveSettings } from '../lib/core/settings.ts';
import { type TypedItem, writeFullExport } from '../lib/local/table-export.ts';
import { settingsKey } from '../lib/service/games/store/games.ts';
import { hashId, mainKey } from '../lib/service/platform/keys.ts';
import { PLAY_ITEMS } from '../lib/service/play/store/items.ts';
import { logKey } from '../lib/service/play/store/log-ids.ts';

const size = Number(process.argv[2] ?? 1_000_000);
const OUTCOMES_PER_PLAYER = 20;
const LEVELS = 500;
const ARMS = ['logistic', 'fixed', 'random', 'linear'];
const UID = 'benchmark-00';

function item(type: string, key: object, attributes: Record<string, string | number>): TypedItem {
  const typed: TypedItem = {};
  for (const [name, value] of Object.entries({ ...key, type, version: 1, ...attributes }))
    typed[name] = typeof value === 'number' ? { N: String(value) } : { S: value };
  return typed;
}

function* items(): Generator<TypedItem> {
  const random = createRandom(1);
  const rating = (): { rating: number; deviation: number } => ({
    rating: 1300 + 400 * random(),
    deviation: 50 + 300 * random(),
  });
  const settings = JSON.stringify(resolveSettings({ experiment: { name: 'curves', template: 'foldit' } }));
  yield item('settings', settingsKey('bench', 1), { number: 1, uid: UID, settings });
  for (let index = 0; index < LEVELS; index++) {
    const id = `level-${index}`;
    const state = JSON.stringify({ level: { id, estimate: rating() } });
    yield item('level', mainKey(PLAY_ITEMS.level, UID, hashId(UID, id)), { state });
  }
  for (let index = 0, left = size; left > 0; index++) {
    const [player, arm] = [`player-${index}`, ARMS[index % ARMS.length]];
    const hash = hashId(UID, player);
    const main = mainKey(PLAY_ITEMS.player, UID, hash);
    const enrolledAt = Date.UTC(2025, 0, 1) + Math.floor(random() * 3e10);
    const segment = index % 3 === 0 ? 'casual' : 'hardcore';
    const entry = JSON.stringify({ player, experiment: 'curves', arm, enrolledAt, segment });
    yield item('journalEntry', { ...main, sk: 'enrolment#0' }, { kind: 'enrolment', entry });
    const played = Math.min(left, 1 + Math.floor(random() * (2 * OUTCOMES_PER_PLAYER - 1)));
    left -= played;
    for (let sequence = 1, after = rating(); sequence <= played; sequence++) {
      const [before, forecast] = [after, 0.4 + 0.6 * random()];
      const id = random().toFixed(16).slice(2);
      after = rating();
      const record: OutcomeRecord = {
        outcome: {
          id,
          player,
          level: `level-${Math.floor(random() * LEVELS)}`,
          result: random() < forecast ? 'win' : 'loss',
          seconds: Math.ceil(random() * 100),
        },
        receivedAt: enrolledAt + sequence * 60_000,
        key: '3f9c0a7d51e2b864',
        sequence,
        settings: 1,
        experiment: 'curves',
        arm,
        before,
        after,
        against: rating(),
        forecast,
        moves: 'player',
        evidence: [random(), random()],
      };
      const key = logKey(UID, hash + id);
      if (sequence < played)
        yield item('outcome', key, { position: sequence, record: JSON.stringify(record) });
      else {
        // As in a real table, the newest record is still only in its player.
        yield item('outcome', key, { position: sequence });
        const state = JSON.stringify({ id: player, sequence, estimate: after });
        yield item('player', main, { state, last: JSON.stringify([[hash + id, record]]) });
      }
    }
  }
}

const REPORT_USAGE = `data:text/javascript,process.on('exit', () => console.log(JSON.stringify(process.resourceUsage())))`;
const scratch = await mkdtemp(join(tmpdir(), 'levelmatch-bench-'));
try {
  const bucket = process.argv[3] ?? join(scratch, 'bucket');
  if (!existsSync(bucket)) await writeFullExport(bucket, items());
  const command = join(import.meta.dirname, '../dist/bin/levelmatch.js');
  const args = [
    '--import',
    REPORT_USAGE,
    command,
    'report',
    bucket,
    '--out',
    join(scratch, 'report'),
    '--json',
  ];
  const started = performance.now();
  const printed = execFileSync(process.execPath, args, { encoding: 'utf8' }).trim().split('\n');
  const [{ outcomes }, { userCPUTime, systemCPUTime, maxRSS }] = printed.map((line) => JSON.parse(line));
  if (outcomes !== size) throw new Error(`The report has ${outcomes} outcomes, not ${size}`);
  console.log(
    `${size} outcomes from export to report: ${((performance.now() - started) / 1000).toFixed(1)} s, ` +
      `${((userCPUTime + systemCPUTime) / 1e6).toFixed(1)} s of CPU, ${Math.round(maxRSS / 1024)} MB at most`,
  );
} finally {
  await rm(scratch, { recursive: true });
}
