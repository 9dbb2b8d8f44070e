import { MemoryGame } from '../../../lib/core/engine/memory-game.ts';
import { resolveSettings } from '../../../lib/core/settings.ts';

export const gameOf = (settings = {}) => new MemoryGame(resolveSettings(settings), { selects: false });

export const eloChance = (player, level) => 1 / (1 + 10 ** ((level - player) / 400));

export function play(game, player, level, won, more: { time?: number; credit?: number } = {}) {
  return game.record({ id: '1', player, level, result: won ? 'win' : 'loss', ...more }, more.time ?? 0);
}
