import type { Player } from '../../core/player.ts';
import type { Rules } from '../../core/rules.ts';
import type { Ordering } from '../../core/selection/listing.ts';
import { type Selection, selectLevels } from '../../core/selection/select.ts';
import type { LevelSource } from '../../core/selection/source.ts';
import type { Game } from '../games/store/games.ts';
import { memoize, settleAll } from '../platform/batching.ts';
import type { Table } from '../platform/table.ts';
import { LevelIndex } from '../play/store/level-index.ts';
import { levelReader, levelSource } from '../play/store/level-source.ts';
import { fitOf } from './figures.ts';
import type { NextPick } from './schema.ts';

/** A search takes a handful of rounds, unless its player has seen thousands of the levels around them. */
const MAX_ROUNDS = 30;

async function selectWithinBudget(steps: ReturnType<typeof selectLevels>): Promise<Selection | undefined> {
  let step = steps.next();
  for (let round = 1; !step.done; round++) {
    const answer = await step.value;
    if (round > MAX_ROUNDS) return undefined;
    step = steps.next(answer);
  }
  return step.value;
}

/**
 * Runs the search of `next` for each player, and saves nothing. A sample of the levels could not show that none fits;
 * the search reads the index, so it can. A player whose search runs long is left out.
 */
export async function previewPicks(
  table: Table,
  game: Game,
  rules: Rules,
  sample: Player[],
  ask: { pool: string; time: number },
): Promise<NextPick[]> {
  // These picks may miss the desired rate on purpose, so they say nothing of the catalogue.
  const plainRules = {
    ...rules,
    settings: { ...rules.settings, tutorial: [], firstLevel: null, explore: 0, placement: 0 },
  };
  const readLevel = levelReader(table, game.uid);
  const readPool = memoize((ordering) =>
    LevelIndex.of(table).whole(game.uid, ask.pool, ordering as Ordering),
  );

  async function preview(player: Player): Promise<NextPick[]> {
    const source: LevelSource = {
      ...levelSource(table, game, player.id, readLevel),
      whole: (_, ordering) => readPool(ordering),
      // A preview must keep no level from the players.
      hold: () => true,
    };
    const selection = await selectWithinBudget(
      selectLevels(plainRules, player, { ...ask, count: 1 }, source),
    );
    if (!selection) return [];
    const { desiredWinRate, levels: offers } = selection.reply;
    const winProbability = offers[0]?.winProbability;
    const fit =
      winProbability === undefined ? 'nothing' : fitOf(winProbability, desiredWinRate, rules.settings.window);
    return [{ player: player.id, rating: player.estimate.rating, desiredWinRate, winProbability, fit }];
  }
  return (await settleAll(sample.map(preview))).flat();
}
