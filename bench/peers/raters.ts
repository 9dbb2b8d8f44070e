import { predictWin, type Rating, rate, rating } from 'openskill';
import type { LogRow } from '../../lib/analysis/log.ts';
import { createReplayer } from '../../lib/analysis/replay.ts';
import { MemoryGame } from '../../lib/core/engine/memory-game.ts';
import { logistic } from '../../lib/core/rating/model.ts';
import { resolveSettings, type SettingsInput } from '../../lib/core/settings.ts';

/** Forecasts a win or a loss, then learns from it. */
export type Rater = (row: LogRow) => number;

export function engineRater(settings: SettingsInput): Rater {
  const play = createReplayer(new MemoryGame(resolveSettings(settings), { selects: false }));
  return (row) => play(row).forecast;
}

function entry<Value>(map: Map<string, Value>, id: string, create: () => Value): Value {
  const value = map.get(id) ?? create();
  map.set(id, value);
  return value;
}

/** Elo in logits, with a step of 1 / (1 + n / 20) after n results. */
export function eloRater(): Rater {
  const create = (): { logit: number; results: number } => ({ logit: 0, results: 0 });
  const players = new Map<string, ReturnType<typeof create>>();
  const levels = new Map<string, ReturnType<typeof create>>();
  return ({ outcome }) => {
    const player = entry(players, outcome.player, create);
    const level = entry(levels, outcome.level, create);
    const forecast = logistic(player.logit - level.logit);
    const surprise = (outcome.result === 'win' ? 1 : 0) - forecast;
    player.logit += surprise / (1 + player.results++ / 20);
    level.logit -= surprise / (1 + level.results++ / 20);
    return forecast;
  };
}

/** The `openskill` package with its defaults. */
export function openskillRater(): Rater {
  const players = new Map<string, Rating>();
  const levels = new Map<string, Rating>();
  return ({ outcome }) => {
    const teams = [[entry(players, outcome.player, rating)], [entry(levels, outcome.level, rating)]];
    const [forecast = Number.NaN] = predictWin(teams);
    const [player, level] = rate(teams, { rank: outcome.result === 'win' ? [1, 2] : [2, 1] }).flat();
    if (player) players.set(outcome.player, player);
    if (level) levels.set(outcome.level, level);
    return forecast;
  };
}
