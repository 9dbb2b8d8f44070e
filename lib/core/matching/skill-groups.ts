// Step 2.
import type { MatchingSettings } from './settings.ts';
import type { Lineup } from './traits.ts';

/** A place on the scale of skill, or a play style's name. Nothing, for players who have neither, suits every group. */
export type MatchGroup = number | string | undefined;

/** Logarithmic, so that the same settings suit a game with one kill a minute and one with thirty. */
export function skillScale({ skillFloor, skillRatio }: MatchingSettings, skill: number): number {
  return Math.max(0, 1 + Math.log(skill / skillFloor) / Math.log(skillRatio));
}

export function matchGroupOf(settings: MatchingSettings, { skill, style }: Lineup): MatchGroup {
  if (settings.rule === 'random') return undefined;
  if (settings.groupBy === 'style') return style;
  return skill === undefined ? undefined : skillScale(settings, skill);
}

/** How many groups away from its own a ticket may go after this wait. */
export function reachAfter({ widenSeconds }: MatchingSettings, waitedMs: number): number {
  return Math.max(0, Math.floor(waitedMs / 1000 / widenSeconds));
}

/** How far a ticket will have reached by the time that it would rather open a round than wait to share one. */
export function sharingReach(settings: MatchingSettings, waitedMs: number): number {
  return reachAfter(settings, Math.max(waitedMs, settings.shareSeconds * 1000));
}

/**
 * A skill group is centred on the player, since fixed bands would part two near equals at an edge.
 * Styles have no order, so each is one step from every other.
 */
export function groupsApart(a: MatchGroup, b: MatchGroup): number {
  if (a === undefined || b === undefined || a === b) return 0;
  return typeof a === 'number' && typeof b === 'number' ? Math.floor(Math.abs(a - b)) : 1;
}
