// A live player's item is written with every outcome, and costs twice as much once it passes 1 KB. So it leaves out
// what it would say twice, and what nearly every player has in common. The export's views put back what they need.

import type { OutcomeRecord } from '../../../core/outcome.ts';
import type { Player } from '../../../core/player.ts';
import type { Rating } from '../../../core/rating/model.ts';
import { DEFAULT_POOL } from '../../../core/selection/constants.ts';
import { lastPlayed } from '../../../core/selection/history.ts';
import type { Entity } from '../../platform/fold.ts';

type Whole = Entity<Player, OutcomeRecord>;

const USUAL_PLAYER = { tutorial: '' };
const USUAL_TALLY = { skips: 0, done: 0 };
const USUAL_SEEN = { pool: DEFAULT_POOL, cycle: 0, spilled: false };

const USUAL_RECORD = { counts: true };

function without(whole: object, implied: Record<string, unknown>): object {
  return Object.fromEntries(Object.entries(whole).filter(([name, value]) => value !== implied[name]));
}

const sameRating = (a: Rating, b: Rating): boolean => a.rating === b.rating && a.deviation === b.deviation;

export function shorten({ state, last, ...entity }: Whole): Entity<unknown, unknown> {
  return {
    ...entity,
    state: {
      ...without(state, { ...USUAL_PLAYER, lastLevel: lastPlayed(state.plays) }),
      tally: without(state.tally, USUAL_TALLY),
      seen: state.seen.map((seen) => without(seen, USUAL_SEEN)),
    },
    last: last.map(([id, { outcome, after, ...record }]) => [
      id,
      {
        outcome: without(outcome, { player: state.id }),
        after: sameRating(after, state.estimate) ? undefined : after,
        ...without(record, USUAL_RECORD),
      },
    ]),
  };
}

/** Takes an entity as `shorten` left it, which lacks some of what its type says. */
export function restore({ state, last, ...entity }: Whole): Whole {
  const { rating, deviation } = state.estimate;
  return {
    ...entity,
    state: {
      ...USUAL_PLAYER,
      lastLevel: lastPlayed(state.plays),
      ...state,
      tally: { ...USUAL_TALLY, ...state.tally },
      seen: state.seen.map((seen) => ({ ...USUAL_SEEN, ...seen })),
    },
    last: last.map(([id, record]) => [
      id,
      {
        ...USUAL_RECORD,
        ...record,
        outcome: { ...record.outcome, player: state.id },
        after: record.after ?? { rating, deviation },
      },
    ]),
  };
}
