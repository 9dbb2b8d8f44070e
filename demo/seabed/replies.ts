// What the game's own back end tells its page. The service tells a guest none of this.
import type { LevelView } from '../../lib/index.ts';

export interface Standing {
  /** Absent until their first answer. */
  volunteer?: { rating: number; rank: number; of: number; weight: number | undefined };
  gold: { right: number; of: number };
  tasks: { settled: number; of: number };
}

/** What became of an answer. A picture has either `gold` or `consensus`. */
export interface Review extends Pick<LevelView, 'gold' | 'consensus'> {
  /** Those that counted for a task, in order. */
  answers: { who: string; isOwn: boolean; answer: string; weight: number }[];
}
