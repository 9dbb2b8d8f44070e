// What an analyst would write in place of `levelmatch replay`: plain-replay LOG FOLDER. It trusts the file.
import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Glicko2Rating, rate, UNRATED, winChance } from './textbook.ts';

const [log = '', out = ''] = process.argv.slice(2);
const players = new Map<string, Glicko2Rating>();
const levels = new Map<string, Glicko2Rating>();
const predictions = ['player,level,result,probability'];

for (const line of readFileSync(log, 'utf8').trim().split('\n').slice(1)) {
  const [playerId = '', levelId = '', result] = line.split(',');
  const player = players.get(playerId) ?? UNRATED;
  const level = levels.get(levelId) ?? UNRATED;
  const score = result === 'win' ? 1 : 0;
  predictions.push(`${line},${winChance(player, level)}`);
  players.set(playerId, rate(player, level, score));
  levels.set(levelId, rate(level, player, 1 - score));
}

mkdirSync(out, { recursive: true });
writeFileSync(join(out, 'predictions.csv'), predictions.join('\n'));
for (const [name, ratings] of Object.entries({ players, levels })) {
  const rows = Array.from(ratings, ([id, { rating, deviation }]) => `${id},${rating},${deviation}`);
  writeFileSync(join(out, `${name}.csv`), ['id,rating,deviation', ...rows].join('\n'));
}
