// What keeps a player from a level that is far too hard: any unseen level that is not, and failing that a repeat.
import { hasBit } from '../bitmap.ts';
import type { Level } from '../level.ts';
import { countRated } from '../player.ts';
import { wasJustPlayed, wasLost } from './history.ts';
import type { Finder, Picker } from './picker.ts';
import { bucketNear, type Penalty, type Policy, widenings } from './policies.ts';
import { INLINE_ORDINALS, type Seen } from './seen.ts';
import type { Steps } from './source.ts';

/** Each outweighs the next, and the last any number of windows. */
const COST_OF = { tooHard: 1e4, justPlayed: 2e3 };
const RATIO_STEP = 0.25;
const LEAST_TOLD_APART = 0.01;
/** A repeat must be at least this much likelier to be won than the new level that it replaces. */
const LEAST_RELIEF = 0.1;

/** Serves a level whose win rate is under `floor` only when there is no other. */
export function sparing(floor: number): Penalty {
  // A window would not tell 13% from 8%, so these go by the ratio of their win rates.
  return (forecast) =>
    forecast < floor
      ? COST_OF.tooHard + Math.ceil(-Math.log(Math.max(forecast, LEAST_TOLD_APART)) / RATIO_STEP)
      : 0;
}

/** A second answer from one volunteer is no second opinion, and one to a gold level would prove nothing. */
function isTask({ gold, retireAfter, consensus, tally }: Level): boolean {
  return gold !== undefined || retireAfter !== undefined || consensus !== undefined || tally.done > 0;
}

/** Seen levels with a win rate of `least` or more: first one that the player lost, and last one that they just played. */
function repeating({ rules, player, forecaster }: Picker, seen: Seen, floor: number, least: number): Policy {
  const { desired } = forecaster;
  const { window } = rules.settings;
  const { plays = [] } = player;
  const cost = (ordinal: number, forecast: number): number => {
    if (forecast < least) return Infinity;
    const fit = widenings(Math.abs(forecast - desired), window);
    const justPlayed = wasJustPlayed(plays, ordinal) ? COST_OF.justPlayed : 0;
    if (forecast < floor) return COST_OF.tooHard + justPlayed + fit;
    return justPlayed + (wasLost(plays, ordinal) ? 0 : fit);
  };
  // Past the bitmap it needs no proof: the search for unseen levels would have found one that fits so much better.
  const isSeen = (ordinal: number): boolean =>
    ordinal < INLINE_ORDINALS ? hasBit(seen.inline, ordinal) : seen.spilled;
  return {
    ordering: 'rating',
    startBucket: bucketNear(forecaster, desired, window),
    cost: (level) => (isTask(level) ? Infinity : cost(level.ordinal, forecaster.ofLevel(level))),
    leastCost: (listing) =>
      isSeen(listing.ordinal) ? cost(listing.ordinal, forecaster.ofListing(listing)) : Infinity,
    leastCostBetween: (low, high) => (1 - forecaster.leastGap(1, low, high) < least ? Infinity : 0),
  };
}

/**
 * Repeats to serve in place of those of `picked` whose win rate is under `floor`. The best goes to the earliest.
 * `withinReach` keeps a policy to the skill chain.
 */
export function* findRepeats(
  picker: Picker,
  find: Finder,
  { seen, floor, withinReach }: { seen: Seen; floor: number; withinReach: (policy: Policy) => Policy },
  picked: readonly Level[],
): Steps<Map<Level, Level>> {
  const { rules, player, forecaster, taken } = picker;
  const repeats = new Map<Level, Level>();
  const tooHard = picked.filter((level) => forecaster.ofLevel(level) < floor);
  const mayRepeat = rules.settings.recycle && !seen.answered && (seen.inline !== '' || seen.spilled);
  // Someone who has only skipped has nothing that they would want again.
  if (tooHard.length === 0 || !mayRepeat || countRated(player) === 0) return repeats;

  const bar = (level: Level): number => forecaster.ofLevel(level) + LEAST_RELIEF;
  const found = yield* find({
    count: tooHard.length,
    optional: true,
    policy: withinReach(repeating(picker, seen, floor, Math.min(...tooHard.map(bar)))),
    seen: { ...seen, inline: '', spilled: false },
    avoided: [player.lastLevel],
  });
  for (const repeat of found) {
    const replaced = tooHard.find((level) => !repeats.has(level) && forecaster.ofLevel(repeat) >= bar(level));
    if (replaced) repeats.set(replaced, repeat);
    else taken.delete(repeat.id);
  }
  return repeats;
}
