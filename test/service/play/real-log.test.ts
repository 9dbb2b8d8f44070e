import { execFile } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, it } from 'vitest';
import { useService } from '../../support/service.ts';

const log = `${process.env.LEVELMATCH_DATA}/reef-diver.csv`;
const service = useService();

function talliesBy(rows, column) {
  const tallies = {};
  for (const row of rows) {
    tallies[row[column]] ??= { wins: 0, losses: 0, skips: 0 };
    tallies[row[column]][{ win: 'wins', loss: 'losses', skip: 'skips' }[row[2]]]++;
  }
  return tallies;
}

// Needs LEVELMATCH_DATA to name a folder with the Virtual Reef Diver log (Santos-Fernández and Mengersen, 2021).
it.skipIf(!existsSync(log))(
  'takes a real log through both queues, and serves from it',
  { timeout: 0 },
  async () => {
    const game = await service.newGame({ preset: 'paradox' });
    const { url, adminKey } = service.runtime;
    const command = [
      'dist/bin/levelmatch.js',
      'import',
      log,
      '--url',
      url,
      '--key',
      adminKey,
      '--game',
      game.name,
    ];
    await promisify(execFile)(process.execPath, command);

    const rows = readFileSync(log, 'utf8')
      .trim()
      .split('\n')
      .slice(1)
      .map((line) => line.split(','));
    const [players, levels] = [await game.all('/players'), await game.all('/levels')];
    const stored = (items) =>
      Object.fromEntries(items.map(({ id, wins, losses, skips }) => [id, { wins, losses, skips }]));
    expect(stored(players)).toEqual(talliesBy(rows, 0));
    expect(stored(levels)).toEqual(talliesBy(rows, 1));
    expect(await game.get('/status')).toMatchObject({ pending: 0, deadLetters: 0 });

    let logged = 0;
    for (const { id: player, rating } of [{ id: 'newcomer', rating: 1500 }, ...players]) {
      logged += (await game.all('/outcomes', { player })).length;
      const seen = new Set(rows.filter((row) => row[0] === player).map((row) => row[1]));
      const unseen = levels.filter(({ id }) => !seen.has(id));
      const desired = 1 - 1 / (1 + Math.exp(-0.005 * (rating - 1900)));
      const steps = (level) =>
        Math.ceil(Math.abs(1 / (1 + 10 ** ((level.rating - rating) / 400)) - desired) / 0.05);
      const [served] = (await game.post('/next', { player })).levels;
      if (unseen.length === 0) continue;
      expect(seen.has(served.id)).toBe(false);
      expect(steps(served)).toBe(Math.min(...unseen.map(steps)));
    }
    expect(logged).toBe(rows.length);
  },
);
