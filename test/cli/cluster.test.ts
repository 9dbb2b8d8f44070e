import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it, onTestFinished, vi } from 'vitest';
import { fileOf, freshPath } from '../analysis/files.ts';
import { useService } from '../support/service.ts';
import { run } from './run.ts';

const service = useService();
const SLOW = { timeout: 120_000 };

/** Two styles, each with four weak players and four strong ones. */
const OUTCOMES = Array.from({ length: 16 }, (_, index) => {
  const [often, seldom] = index < 8 ? ['kill', 'heal'] : ['heal', 'kill'];
  const rate = index % 8 < 4 ? 2 : 9;
  const components = {
    [often]: { tries: 90, successes: 9 * rate },
    [seldom]: { tries: 10, successes: rate },
  };
  return { id: '1', player: `p${index + 10}`, level: 'a', result: 'win', components };
});
const GROUPS = ['style1-skill1', 'style1-skill2', 'style2-skill1', 'style2-skill2'];
const EXPECTED = OUTCOMES.map(({ player }, index) => `${player},${GROUPS[index >> 2]},${(index >> 2) + 1}`);
const ROWS = OUTCOMES.flatMap(({ player, components }) =>
  Object.entries(components).map(([name, { tries, successes }]) => `${player};${name};${tries};${successes}`),
);
const csvOf = (rows) => fileOf(['Player;Component;Tries;Successes', ...rows].join('\r\n'));
const logOf = (outcomes) => fileOf(outcomes.map((outcome) => JSON.stringify(outcome)).join('\n'));

async function cluster(...args) {
  const out = freshPath();
  const result = await run('cluster', '--out', out, ...args);
  const read = (name) => readFileSync(join(out, name), 'utf8');
  const rows = () =>
    read('groups.csv')
      .trim()
      .split('\n')
      .slice(1)
      .map((row) => row.split(',', 3).join());
  return { ...result, read, rows };
}

const addressOf = (game) => [
  '--url',
  service.runtime.url,
  '--key',
  service.runtime.adminKey,
  '--game',
  game.name,
];

it('clusters a table in any order, or a log with repeats, and draws the clusters', SLOW, async () => {
  for (const file of [
    csvOf(ROWS.toReversed()),
    logOf([...OUTCOMES, { ...OUTCOMES[0], components: OUTCOMES[15].components }]),
  ]) {
    const { code, stderr, rows, read } = await cluster(file);
    expect({ code, stderr, rows: rows() }).toEqual({ code: 0, stderr: [], rows: EXPECTED });
    expect(read('styles.svg')).toContain('>style2<');
    expect(read('skills.svg')).toContain('style2-skill2 (4)');
  }
});

it('reports bad rows, and says what a file or a command lacks', SLOW, async () => {
  const bad = await cluster(csvOf([...ROWS, 'x;kill;1;2']));
  expect([bad.code, bad.rows()]).toEqual([1, EXPECTED]);
  expect(bad.stderr[0]).toContain('line 34: successes: must not be more than tries');
  expect((await cluster(fileOf('player,level\nann,a'))).stderr[0]).toContain('found no counts');
  expect((await cluster(csvOf(ROWS), '--publish')).stderr[0]).toContain('give --url');
  expect((await cluster(csvOf(ROWS), '--min-size', '5', '--max-size', '5')).stderr[0]).toContain(
    'last session has 1 player',
  );
});

it(
  "imports profiles, clusters them and publishes the groups, which go with a player's erasure",
  SLOW,
  async () => {
    const game = await service.newGame({ componentTrees: [{ name: 'kill', children: [{ name: 'heal' }] }] }, [
      { id: 'a' },
    ]);
    const newcomer = { id: '1', player: 'zed', level: 'a', result: 'win' };
    await run('import', logOf([...OUTCOMES, newcomer]), ...addressOf(game));
    await game.post('/outcomes', { outcomes: OUTCOMES });
    await game.drained();
    expect((await game.get('/players', { id: 'p10' })).components).toEqual(OUTCOMES[0].components);

    const { rows, stdout } = await cluster(...addressOf(game), '--publish', '--json');
    expect(JSON.parse(stdout)).toMatchObject({ players: 17, published: 17 });
    expect(rows()).toContain('zed,new,4');
    expect(await game.get('/groups', { player: 'p25' })).toEqual({ player: 'p25', group: 'style2-skill2' });

    const move = (id, group) => game.post('/groups', { id, groups: [{ player: 'p25', group }] });
    await move('first', 'x');
    await move('second', 'y');
    expect(await move('first', 'x')).toEqual({ accepted: 1, rejected: [] });
    expect((await move('first', 'z')).rejected[0].reason).toContain('conflict');
    expect((await game.get('/groups', { player: 'p25' })).group).toBe('y');

    await game.call('DELETE', '/players?id=p25');
    expect((await move('third', 'x')).rejected[0].reason).toContain('erased');
    expect((await game.call('GET', '/groups?player=p25')).status).toBe(404);
  },
);

it('finds its service and game in the environment, as does export', SLOW, async () => {
  await service.newGame();
  const game = await service.newGame({}, [{ id: 'a' }]);
  await game.post('/outcomes', { outcomes: OUTCOMES.slice(0, 1) });
  await game.drained();
  onTestFinished(() => void vi.unstubAllEnvs());
  vi.stubEnv('LEVELMATCH_URL', service.runtime.url);
  vi.stubEnv('LEVELMATCH_KEY', service.runtime.adminKey);
  vi.stubEnv('LEVELMATCH_GAME', game.name);
  expect((await cluster()).stdout).toContain('Placed all 1 player');
  expect((await run('export', '--out', freshPath())).stdout).toContain('Wrote 1 outcome,');
});

it('recomputes profiles in a rebuild', SLOW, async () => {
  const game = await service.newGame({}, [{ id: 'a' }]);
  await game.post('/outcomes', { outcomes: OUTCOMES.slice(0, 2) });
  await game.drained();
  await run('void', ...addressOf(game), '--player', 'p10');
  await run('rebuild', ...addressOf(game));
  expect((await game.get('/players', { id: 'p10' })).components).toBeUndefined();
  expect((await game.get('/players', { id: 'p11' })).components).toEqual(OUTCOMES[1].components);
});

it('draws the styles of two components along one line', SLOW, async () => {
  const out = freshPath();
  const rows = Array.from({ length: 30 }, (_, n) => [
    `p${n};kill;${7 + n * 3};1`,
    `p${n};reach;${101 - n};1`,
  ]);
  await run('cluster', csvOf(rows.flat()), '--out', out);
  const svg = readFileSync(join(out, 'styles.svg'), 'utf8');
  const heights = Array.from(svg.matchAll(/<circle[^>]* cy="([^"]+)"/g), ([, y]) => y);
  expect([heights.length > 10, new Set(heights).size]).toEqual([true, 1]);
});

it('says when there are too few tries to tell players apart', SLOW, async () => {
  const rows = ROWS.filter((row) => row.includes('kill')).flatMap((row, index) =>
    ['a', 'b', 'c'].map((name) => `${row.split(';')[0]};${name};20;${index % 2 ? 6 : 16}`),
  );
  const { code, stderr } = await cluster(csvOf(rows));
  expect([code, stderr]).toEqual([
    0,
    [expect.stringContaining('too few tries to tell players apart: 16 of 16 players have under 50')],
  ]);
});
