import { MemoryGame } from '../../core/engine/memory-game.ts';
import { applyToPlayer } from '../../core/engine/steps.ts';
import { createLevel, editLevel, type Level, type LevelEdit } from '../../core/level.ts';
import type { Outcome } from '../../core/outcome.ts';
import { createPlayer, type Player } from '../../core/player.ts';
import type { Settings } from '../../core/settings.ts';
import { Scores } from '../scores.ts';
import type { Entry, Ledger } from './ledger.ts';

/**
 * Fills in the forecasts and ratings of a log that has none, as Sarkar et al. 2017 did: one playback rates the
 * levels, and a second rates the players against those levels, frozen. With one alone, an arm that comes early in
 * the file would meet unrated levels, and so differ from the others for no reason of its own.
 */
export function rateByReplay(ledger: Ledger, settings: Settings, catalogue: readonly LevelEdit[]): void {
  const outcomeOf = ({ row, player, level, result }: Entry): Outcome => ({
    id: '',
    player: player.id,
    level: level.id,
    result,
    credit: ledger.credit.get(row),
    seconds: ledger.seconds.get(row),
  });

  const game = new MemoryGame(settings, { selects: false });
  for (const edit of catalogue) game.editLevel(edit);
  const untagged = new Set(ledger.levels);
  ledger.scores = new Scores();
  ledger.forEach((entry) => {
    const { id, skills } = entry.level;
    if (untagged.delete(entry.level) && skills) game.editLevel({ id, skills: [...skills] });
    if (entry.player.isExcluded) return;
    ledger.scores.addRecord(game.record(outcomeOf(entry), ledger.time.get(entry.row) ?? 0));
  });

  const { rules } = game;
  const levels = ledger.levels.map(({ id }): Level => {
    const level = game.levels.get(id) ?? createLevel(rules, id, 0);
    if (level.seed.rating === undefined) return level;
    const { estimate } = editLevel(rules, createLevel(rules, id, level.ordinal), { id, ...level.seed });
    return { ...level, estimate };
  });
  const players = ledger.players.map((participant) => {
    const player = createPlayer(rules, participant.id);
    participant.firstRating = player.estimate.rating;
    return player;
  });
  ledger.forEach((entry) => {
    const {
      row,
      player: { index },
    } = entry;
    const level = levels[entry.level.index] as Level;
    const receivedAt = ledger.time.get(row) ?? 0;
    const { player } = applyToPlayer(rules, players[index] as Player, level, outcomeOf(entry), {
      receivedAt,
    });
    players[index] = player;
    ledger.ratingAfter.set(row, player.estimate.rating);
    ledger.levelRating.set(row, level.estimate.rating);
  });
}
