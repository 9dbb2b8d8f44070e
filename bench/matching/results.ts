import { existsSync, readFileSync } from 'node:fs';
import { group, sum } from 'd3-array';
import Papa from 'papaparse';
import { pack } from '../../lib/service/platform/batching.ts';
import { createMatchService } from './service.ts';

type Row = Record<'match' | 'round' | 'map' | 'player' | 'kills' | 'round_seconds', string>;

/** Sends the 2018 Call of Duty World League (Activision Publishing, Inc.) as round results, a tenth of it twice. */
export async function checkResults(): Promise<void> {
  const file = `${process.env.LEVELMATCH_DATA}/cwl-rounds.csv`;
  if (!existsSync(file))
    return console.log('Skipped the real results: LEVELMATCH_DATA has no cwl-rounds.csv');
  const { data: rows } = Papa.parse<Row>(readFileSync(file, 'utf8'), { header: true, skipEmptyLines: true });
  const { call } = await createMatchService();
  for (const [index, some] of pack(rows, 100).entries()) {
    const results = some.map((row) => ({
      round: `${row.match}/${row.round}`,
      player: row.player,
      kills: Number(row.kills),
      seconds: Number(row.round_seconds),
      level: row.map,
    }));
    for (let sends = index % 10 === 0 ? 2 : 1; sends > 0; sends--) {
      const { rejected } = await call<{ rejected: unknown[] }>('POST', '/rounds/results', { results });
      if (rejected.length > 0) throw new Error(JSON.stringify(rejected));
    }
  }

  let worst = 0;
  const players = group(rows, ({ player }) => player);
  for (const [player, own] of players) {
    const recent = own.slice(-10).reverse();
    const expected =
      sum(recent, (row, age) => 0.8 ** age * Number(row.kills)) /
      sum(recent, (row, age) => 0.8 ** age * Number(row.round_seconds));
    const { skill, rounds } = await call<{ skill: number; rounds: number }>(
      'GET',
      `/rounds/averages?player=${player}`,
    );
    worst = Math.max(worst, Math.abs(skill - expected));
    if (rounds !== own.length || !(worst < 1e-12)) throw new Error(`${player} differs from the file`);
  }
  console.log(
    `${rows.length} results of ${players.size} players; the largest difference in skill is ${worst}`,
  );
}
