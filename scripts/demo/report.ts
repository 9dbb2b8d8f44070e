import type { Contender, Play } from './game.ts';

const ROWS_SHOWN = 5;

export const percent = (share: number): string => `${Math.round(share * 100)}%`;
const mean = (values: number[]): number => values.reduce((sum, value) => sum + value, 0) / values.length;

export function table(rows: (string | number)[][]): string {
  const format = (cell: string | number): string => (typeof cell === 'number' ? cell.toFixed(0) : cell);
  return rows.map((row) => `  ${row.map((cell) => format(cell).padEnd(15)).join('')}`.trimEnd()).join('\n');
}

export function describeSession(plays: Play[]): string {
  return table([
    ['their rating', 'level served', 'its rating', 'win forecast', 'result'],
    ...plays.map((play) => [
      play.playerRating,
      play.level,
      play.levelRating,
      percent(play.forecast),
      play.won ? 'win' : 'loss',
    ]),
  ]);
}

/** Some contenders, evenly spaced from weakest to strongest, with what the service has learned of them. */
export function describeRatings(contenders: Contender[], ratings: Map<string, number>): string {
  const step = (contenders.length - 1) / (ROWS_SHOWN - 1);
  const shown = Array.from(
    { length: ROWS_SHOWN },
    (_, row) => contenders[Math.round(row * step)] ?? [],
  ).flat();
  return table([
    ['', 'rating now', 'hidden truth'],
    ...shown.map(({ id, truth }) => [id, ratings.get(id) ?? '', truth]),
  ]);
}

export function describeWinRate(plays: Play[]): string {
  const reached = percent(mean(plays.map(({ won }) => Number(won))));
  const desired = percent(mean(plays.map(({ desiredWinRate }) => desiredWinRate)));
  return `${reached} reached, ${desired} desired`;
}
