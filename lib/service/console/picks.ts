import { rulesFor } from '../../core/experiments/enrolment.ts';
import type { Player } from '../../core/player.ts';
import type { Rules } from '../../core/rules.ts';
import type { Ordering } from '../../core/selection/listing.ts';
import { type Selection, selectLevels } from '../../core/selection/select.ts';
import type { LevelSource } from '../../core/selection/source.ts';
import { readEnrolment } from '../experiments/enrolments.ts';
import type { Game } from '../games/store/games.ts';
import { memoize, settleAll } from '../platform/batching.ts';
import type { Table } from '../platform/table.ts';
import { LevelIndex } from '../play/store/level-index.ts';
import { levelReader, levelSource } from '../play/store/level-source.ts';
import { fitOf, isMatched, isRated } from './flags.ts';
import type { NextPick, Overview } from './schema.ts';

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
): Promise<Overview['picks']> {
  const readLevel = levelReader(table, game.uid);
  const readPool = memoize((ordering) =>
    LevelIndex.of(table).whole(game.uid, ask.pool, ordering as Ordering),
  );

  async function preview(player: Player): Promise<NextPick | 'locked' | 'unjudged' | 'too-long'> {
    const own = rulesFor(rules, await readEnrolment(table, game, player.id));
    if (!isMatched(own, ask.pool)) return 'unjudged';
    // These picks may miss the desired rate on purpose, so they say nothing of the catalogue.
    const plainRules = {
      ...own,
      settings: { ...own.settings, tutorial: [], firstLevel: null, explore: 0, placement: 0 },
    };
    const source: LevelSource = {
      ...levelSource(table, game, player.id, readLevel),
      whole: (_, ordering) => readPool(ordering),
      // A preview must keep no level from the players.
      hold: () => true,
    };
    const selection = await selectWithinBudget(
      selectLevels(plainRules, player, { ...ask, count: 1 }, source),
    );
    if (!selection) return 'too-long';
    const {
      desiredWinRate,
      levels: [offer],
      empty,
    } = selection.reply;
    if (empty === 'rating-too-low') return 'locked';
    const level = offer && (await readLevel(offer.id))?.state.level;
    if (level && !isRated(level)) return 'unjudged';
    const winProbability = offer?.winProbability;
    const fit =
      winProbability === undefined ? 'nothing' : fitOf(winProbability, desiredWinRate, own.settings.window);
    return { player: player.id, rating: player.estimate.rating, desiredWinRate, winProbability, fit };
  }
  const previews = await settleAll(sample.map(preview));
  return {
    items: previews.filter((pick) => typeof pick !== 'string'),
    locked: previews.filter((pick) => pick === 'locked').length,
    complete: !previews.includes('too-long'),
  };
}
