import { countRated } from '../player.ts';
import { POINTS_PER_LOGIT } from '../rating/model.ts';
import { hasLost } from './history.ts';
import type { Picker } from './picker.ts';

const PLACING_RESULTS = 8;
/** In rating points. */
const LARGEST_STEP = 150;
/** Harder than this would be harsh, and would say less about the player. */
const EVEN_ODDS = 0.5;

/**
 * The win rate to aim at. A likely win says little, so a strong newcomer would be bored for long before their rating
 * found them. Until they first lose, each win brings a harder level than the rating alone would.
 */
export function aimOf({ rules, player, forecaster: { desired } }: Picker): number {
  const { plays, tally } = player;
  const wins = countRated(player) - (tally.graded ?? 0);
  if (!plays || hasLost(plays) || wins >= PLACING_RESULTS) return desired;
  const step = Math.min(LARGEST_STEP, rules.settings.placement * wins);
  if (step <= 0) return desired;
  const aim = desired / (desired + (1 - desired) * Math.exp(step / POINTS_PER_LOGIT));
  return Math.min(desired, Math.max(EVEN_ODDS, aim));
}
