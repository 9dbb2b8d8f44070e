// Records what this version stores, for later versions to open: `npx tsx test/support/record-format.ts FILE`.
// Run it once for each new format, into a new file in test/fixtures. Never overwrite a released one.
import { execFile } from 'node:child_process';
import { mkdtemp, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { ClassicLevel } from 'classic-level';
import { startRuntime } from '../../lib/local/runtime.ts';
import { callerFor } from './caller.ts';

const ADMIN_KEY = 'admin-key-of-a-test-fixture';
const data = await mkdtemp(join(tmpdir(), 'levelmatch-format-'));
await writeFile(join(data, 'admin-key'), ADMIN_KEY, { mode: 0o600 });
let stalled = false;
const runtime = await startRuntime({
  data,
  log() {},
  intercept: (call, proceed) =>
    stalled && call.function === 'rate-players' ? Promise.reject(new Error()) : proceed(),
});

const games = {};
for (const [name, settings] of Object.entries({
  bayes: { tutorial: ['intro'], skillChain: { fold: [], pack: ['fold'] } },
  foldit: { preset: 'foldit', experiment: { name: 'pace', template: 'foldit', freezeLevels: false } },
})) {
  const game = callerFor(runtime, name, ADMIN_KEY);
  await game.put({
    ...settings,
    pools: {
      default: {},
      science: { share: 0 },
      reef: { share: 0, consensus: { labels: ['coral', 'sand'] } },
    },
  });
  await game.patch({ seed: 5 });
  const levels = [
    { id: 'a', rating: 1400, skills: ['fold'], data: { size: 3 }, revision: 1 },
    { id: 'task', pool: 'science', retireAfter: 2 },
    { id: 'gold', pool: 'reef', gold: 'sand' },
    { id: 'picture', pool: 'reef' },
  ];
  await game.post('/levels', { levels });
  const key = (await game.post('/keys', { role: 'server', name: 'back end' })).key;
  const publicKey = (await game.post('/keys', { role: 'public' })).key;
  const { player: guest, recoveryCode } = await game.withKey(publicKey).post('/guests', {});

  await game.post('/next', { player: 'p', segment: 'casual' });
  const outcomes = [
    { id: '1', player: 'p', level: 'intro', result: 'win' },
    { id: '2', player: 'p', level: 'a', result: 'loss', seconds: 4.5, time: '2027-01-01T12:00:00Z' },
    { id: '3', player: 'p', level: 'a', result: 'win', components: { jump: { tries: 3, successes: 2 } } },
    { id: '4', player: 'p', level: 'task', result: 'done', data: { label: 'coral' } },
    { id: '1', player: guest, level: 'a', result: 'skip' },
    ...['gold', 'picture'].map((level) => ({
      id: level,
      player: 'volunteer',
      level,
      result: 'done',
      answer: 'sand',
    })),
  ];
  const junk = ['void', 'erased'].map((player) => ({ id: '1', player, level: 'a', result: 'win' }));
  await game.post('/outcomes', { outcomes: [...outcomes, ...junk] });
  await game.drained();
  await game.post('/grades', { grades: [{ player: 'p', id: '4', result: 'win' }] });
  await game.post('/next', { player: 'q', pool: 'science' });
  await game.post('/waves', {
    id: 'w',
    player: 'p',
    traits: { accuracy: 0.9, livesLost: 0, enemiesPerWave: 1, enemiesTotal: 1 },
  });
  await game.post('/surveys', { id: 's', player: 'p', answers: Array(38).fill(4) });
  await game.post('/groups', { id: 'g', groups: [{ player: 'p', group: 'jumpers' }] });
  await game.post('/rounds', { rounds: [{ id: 'r', platform: 'pc', capacity: 4 }] });
  await game.post('/tickets', { player: 'p', platform: 'pc', age: 30 });
  await game.post('/rounds/results', { results: [{ round: 'r0', player: 'p', kills: 9, seconds: 600 }] });
  await game.post('/tickets', { player: 'waiting', platform: 'phone' });
  await game.post('/repair/ban', { player: 'banned', banned: true });
  await game.call('DELETE', '/players?id=erased');
  await game.drained();
  for (const command of [['void', '--player', 'void'], ['rebuild']]) {
    const options = ['--url', runtime.url, '--key', ADMIN_KEY, '--game', name];
    await promisify(execFile)(process.execPath, ['dist/bin/levelmatch.js', ...command, ...options]);
  }

  const paths = [
    '',
    '/players?id=p',
    `/players?id=${guest}`,
    '/levels?id=a',
    '/levels?id=task',
    '/levels?id=picture',
    '/answers?level=picture',
    '/players?state=banned',
    '/versions',
    '/outcomes?player=p',
    '/outcomes?player=void',
    '/rounds?id=r',
    '/rounds/averages?player=p',
    '/groups?player=p',
    ...['enrolment', 'wave', 'survey', 'round'].map((kind) => `/journal?player=p&kind=${kind}`),
  ];
  const replies = Object.fromEntries(
    await Promise.all(paths.map(async (path) => [path, (await game.call('GET', path)).body])),
  );
  games[name] = { key, publicKey, guest, recoveryCode, outcomes, replies };
}

stalled = true;
const queued = { id: '1', player: 'queued', level: 'unheard-of', result: 'win' };
await callerFor(runtime, 'bayes', ADMIN_KEY).post('/outcomes', { outcomes: [queued] });
await runtime.stop();

const database = new ClassicLevel(join(data, 'database'));
const entries = await database.iterator().all();
await database.close();
await rm(data, { recursive: true });
const lines = [{ adminKey: ADMIN_KEY, games }, ...entries].map((line) => `${JSON.stringify(line)}\n`);
await writeFile(process.argv[2], lines.join(''));
