import { countRated } from '../player.ts';
import { hasLost } from './history.ts';
import type { Picker } from './picker.ts';

const PLACING_RESULTS = 8;
const LARGEST_DROP = 0.2;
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
  const drop = Math.min(LARGEST_DROP, rules.settings.placement * wins);
  return Math.min(desired, Math.max(EVEN_ODDS, desired - drop));
}
