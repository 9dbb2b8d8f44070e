import type { Level } from '../level.ts';
import type { Player } from '../player.ts';
import type { Rules } from '../rules.ts';
import type { Forecaster } from './forecaster.ts';
import type { Offer } from './reply.ts';
import type { Search } from './search.ts';
import type { Cycle, Seen } from './seen.ts';
import type { LevelSource, Steps } from './source.ts';

export interface Ask {
  count: number;
  pool?: string | undefined;
  choices?: boolean | undefined;
  consent?: boolean | undefined;
  segment?: string | undefined;
  time: number;
  guest?: boolean | undefined;
  /** Ordinals just played that the player may not show as seen, because a new cycle is still in the queue. */
  recent?: readonly number[] | undefined;
}

export interface Pick {
  level: Level;
  reason: Offer['reason'];
  choice?: Offer['choice'];
}

/** One request for levels, as it is being answered. */
export interface Picker {
  rules: Rules;
  ask: Ask;
  source: LevelSource;
  forecaster: Forecaster;
  seed: number;
  /** With `cycles` applied. */
  player: Player;
  /** The cycles that this request has begun. */
  cycles: Cycle[];
  /** The ids that this request has picked, or passed over. */
  taken: Set<string>;
}

export type Wish = Partial<Omit<Search, 'seen'>> & {
  count: number;
  /** In place of what the player has seen of the pool. */
  seen?: Seen;
  /** Ordinals to pass over. */
  avoided?: readonly (number | undefined)[];
};

/** Searches one pool for this request, which will not be given the same level again. */
export type Finder = (wish: Wish) => Steps<Level[]>;
