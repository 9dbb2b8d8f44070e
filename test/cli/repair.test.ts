import { setTimeout as sleep } from 'node:timers/promises';
import { expect, it, vi } from 'vitest';
import { createRandom } from '../../lib/core/random.ts';
import { createEngine } from '../../lib/index.ts';
import { useService } from '../support/service.ts';
import { run } from './run.ts';

// The embedded runtime's indexes never lag, so there is no need to wait for them.
vi.mock('../../lib/operator/sleep.ts', () => ({ sleep: (ms) => sleep(ms === 2000 ? 0 : ms) }));

const service = useService();
const PARADOX = { preset: 'paradox' };
const SLOW = { timeout: 120_000 };

function command(game, name, ...args) {
  const { url, adminKey } = service.runtime;
  return run(name, '--url', url, '--key', adminKey, '--game', game.name, '--wait', '0.3', ...args);
}

async function succeed(...call) {
  const { stdout, stderr, code } = await command(...call, '--json');
  expect({ stderr, code }).toEqual({ stderr: [], code: 0 });
  return JSON.parse(stdout);
}

let outcomes = 0;
const outcome = (player, level, result = 'win') => ({ id: String(++outcomes), player, level, result });

async function playInTurn(game, ...all) {
  for (const one of all) {
    await game.post('/outcomes', { outcomes: [one] });
    await game.drained();
  }
}

const everyone = async (game) => [...(await game.all('/players')), ...(await game.all('/levels'))];

it('takes out a junk flood while play goes on', SLOW, async () => {
  const random = createRandom(7);
  const pick = (options) => options[Math.floor(random() * options.length)];
  const levels = ['quiet0', 'quiet1', 'quiet2', 'busy0', 'busy1'].map((id, index) => ({
    id,
    rating: 1300 + 100 * index,
  }));
  const players = ['calm0', 'calm1', 'calm2', 'keen0', 'keen1'];
  const levelIds = levels.map(({ id }) => id);
  const game = await service.newGame(PARADOX, levels);
  const leaked = await game.post('/keys', { role: 'server' });
  const clean = [];
  const send = (batch) => game.post('/outcomes', { outcomes: batch }).then(() => clean.push(...batch));
  const draw = (length, from, on) =>
    Array.from({ length }, () => outcome(pick(from), pick(on), pick(['win', 'loss', 'skip'])));
  for (let round = 0; round < 3; round++) {
    await send(draw(20, players, levelIds));
    const junk = Array.from({ length: 50 }, () => outcome(pick(['bot', 'calm0', 'keen0']), pick(levelIds)));
    await game.withKey(leaked.key).post('/outcomes', { outcomes: junk });
  }
  await game.drained();

  expect(await succeed(game, 'void', '--sent-by', leaked.id, '--dry-run')).toMatchObject({
    changed: 150,
    players: 3,
  });
  expect(await succeed(game, 'void', '--sent-by', leaked.key)).toMatchObject({ matched: 150, changed: 150 });
  expect(await succeed(game, 'void', '--sent-by', leaked.id)).toMatchObject({ matched: 150, changed: 0 });
  let rebuilding = true;
  const playing = (async () => {
    while (rebuilding) await send(draw(2, players.slice(3), levelIds.slice(3))).then(() => sleep(40));
  })();
  const result = await succeed(game, 'rebuild').finally(() => {
    rebuilding = false;
  });
  await playing;
  await game.drained();
  expect(result).toMatchObject({ generation: 1, void: 150 });
  expect(result.caughtUp).toBeGreaterThan(0);

  const log = (await Promise.all(players.map((player) => game.all('/outcomes', { player })))).flat();
  const engine = createEngine(PARADOX);
  engine.addLevels(levels);
  const replay = log
    .filter((record) => !record.void && record.receivedAt <= result.cutOff)
    .sort(
      (a, b) =>
        a.receivedAt.localeCompare(b.receivedAt) ||
        a.player.localeCompare(b.player) ||
        a.sequence - b.sequence,
    );
  for (const { id, player, level, result } of replay) engine.record({ id, player, level, result });
  for (const id of players.slice(0, 3)) expect(await game.get('/players', { id })).toEqual(engine.player(id));
  for (const id of levelIds.slice(0, 3)) expect(await game.get('/levels', { id })).toEqual(engine.level(id));
  for (const { id, wins, losses, skips } of await everyone(game)) {
    const own = clean.filter(({ player, level }) => player === id || level === id);
    const count = (result) => own.filter((one) => one.result === result).length;
    expect([id, wins, losses, skips]).toEqual([id, count('win'), count('loss'), count('skip')]);
  }
});

it.each(['paradox', 'default'])(
  'changes no %s rating when nothing is void, whatever was edited since',
  SLOW,
  async (preset) => {
    const game = await service.newGame({ preset, tutorial: ['intro'] }, [
      { id: 'a', rating: 1700, revision: 1 },
      { id: 'b' },
    ]);
    await playInTurn(game, outcome('p', 'intro'), outcome('p', 'a'), outcome('q', 'b', 'done'));
    await game.post('/levels', { levels: [{ id: 'a', rating: 1200, revision: 2 }] });
    await game.put({ preset, frozenLevels: true });
    await playInTurn(game, outcome('q', 'a', 'loss'));
    await game.put({ preset });
    await succeed(game, 'void', '--exclude', 'q');
    const { rating } = await game.get('/levels', { id: 'a' });
    await playInTurn(game, outcome('q', 'a'));
    expect(await game.get('/levels', { id: 'a' })).toMatchObject({ rating, wins: 2 });
    expect(await game.get('/players', { id: 'q' })).toMatchObject({ excluded: true, wins: 1 });
    await succeed(game, 'void', '--exclude', 'q', '--undo');
    await playInTurn(game, outcome('q', 'a'), outcome('p', 'b'));
    await game.post('/levels', { levels: [{ id: 'b', revision: 'new' }, { id: 'unplayed' }] });

    const before = await everyone(game);
    expect(await succeed(game, 'rebuild')).toMatchObject({ replayed: 7, caughtUp: 0 });
    expect(await everyone(game)).toEqual(before);
  },
);

it('relists levels, keeps what was seen, and can be undone', SLOW, async () => {
  const game = await service.newGame(PARADOX, [{ id: 'a', retireAfter: 1 }, { id: 'b' }]);
  await playInTurn(game, outcome('p', 'b'), outcome('bot', 'a'), outcome('bot', 'a'));
  const offered = async (player) =>
    (await game.post('/next', { player, count: 2 })).levels.map(({ id }) => id).sort();
  expect(await offered('new')).toEqual(['b']);
  const before = await everyone(game);
  const { model } = await game.get('');

  await succeed(game, 'void', '--player', 'bot');
  await succeed(game, 'rebuild', '--model', '{"name":"glicko2","tau":1}');
  expect((await game.get('')).model.tau).toBe(1);
  expect(await offered('new')).toEqual(['a', 'b']);
  expect((await game.post('/next', { player: 'p' })).levels).toMatchObject([{ id: 'a' }]);
  expect(await game.get('/players', { id: 'bot' })).toMatchObject({ rating: 1500, wins: 0 });

  await playInTurn(game, outcome('late', 'c'));
  const late = (await everyone(game)).filter(({ id }) => id === 'late' || id === 'c');
  expect(await succeed(game, 'rebuild', '--undo')).toMatchObject({ generation: 2, caughtUp: 1 });
  expect((await game.get('')).model).toEqual(model);
  expect((await command(game, 'rebuild', '--undo')).stderr).toEqual([expect.stringContaining('been undone')]);
  const after = await everyone(game);
  expect(after).toEqual(expect.arrayContaining(before));
  expect(after).toEqual(
    expect.arrayContaining(late.map(({ id }) => expect.objectContaining({ id, wins: 1 }))),
  );
});

it('keeps a grade, unless the outcome that it grades is void', SLOW, async () => {
  const game = await service.newGame(PARADOX);
  const done = [outcome('p', 'a', 'done'), outcome('bot', 'a', 'done')];
  await playInTurn(game, ...done);
  await succeed(game, 'void', '--player', 'bot');
  await game.post('/grades', { grades: done.map(({ player, id }) => ({ player, id, result: 'win' })) });
  await game.drained();
  expect(await game.get('/levels', { id: 'a' })).toMatchObject({ done: 2, wins: 2 });
  expect(await succeed(game, 'rebuild')).toMatchObject({ replayed: 2, void: 2 });
  expect(await game.get('/levels', { id: 'a' })).toMatchObject({ done: 1, wins: 1 });
});

it('voids a span of time, and takes that back', SLOW, async () => {
  const game = await service.newGame(PARADOX);
  await playInTurn(game, outcome('p', 'a'), outcome('p', 'b'), outcome('p', 'c'));
  const voided = async () => (await game.all('/outcomes', { player: 'p' })).filter((record) => record.void);
  const [, second, third] = await game.all('/outcomes', { player: 'p' });
  await succeed(game, 'void', '--from', second.receivedAt, '--to', third.receivedAt);
  expect(await voided()).toMatchObject([{ level: 'b' }]);
  expect(await succeed(game, 'void', '--from', '2020-01-01T10:00Z', '--undo')).toMatchObject({
    matched: 3,
    changed: 1,
  });
  expect(await voided()).toEqual([]);
});

it.each([
  [['void'], 'give --sent-by'],
  [['void', '--from', '01/02/2027'], '--from must be a UTC day'],
  [['void', '--to', '2027-01-02T10:00:00'], 'with its zone'],
  [['void', '--from', '2027-01-02', '--to', '2027-01-02'], 'must be before'],
  [['rebuild', '--model', 'nonesuch'], 'model'],
  [['rebuild', '--model', '{name'], 'not valid JSON'],
  [['rebuild', '--undo'], 'never been rebuilt'],
])('refuses %j', async (args, message) => {
  const { code, stderr } = await command(await service.newGame(), ...args);
  expect([code, stderr.at(-1)]).toEqual([1, expect.stringContaining(message)]);
});
