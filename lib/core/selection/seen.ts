import { type Bitmap, hasBit, union, withBit } from '../bitmap.ts';

/** Ordinals below this live in the player's own bitmap (200 bytes at most). The rest overflow into separate storage. */
export const INLINE_ORDINALS = 1200;

/** One pass of a player through a pool. Recycling the pool starts the next. */
export interface Cycle {
  pool: string;
  cycle: number;
}

/** The levels that have left a player's pool in the current cycle. */
export interface Seen extends Cycle {
  inline: Bitmap;
  /** Whether any ordinal has overflowed, so that most players never pay for looking. */
  spilled: boolean;
  /** Levels that they have played but that are in the pool again, or still. */
  earlier?: Bitmap | undefined;
  /** Whether they have finished a task here with `done`. */
  answered?: true | undefined;
}

/** A seen level that the caller must store beside the player. Storing it twice is harmless. */
export interface Overflow extends Cycle {
  ordinal: number;
}

export function seenIn(all: readonly Seen[], pool: string): Seen {
  return all.find((seen) => seen.pool === pool) ?? { pool, cycle: 0, inline: '', spilled: false };
}

/** The sets whose levels a pool must not offer: its own, and any with an answer, since a task may have changed pools. */
export function closedTo(all: readonly Seen[], own: Seen): Seen[] {
  return [own, ...all.filter(({ pool, answered }) => answered && pool !== own.pool)];
}

function replace(all: readonly Seen[], changed: Seen): readonly Seen[] {
  const index = all.findIndex((seen) => seen.pool === changed.pool);
  return index === -1 ? [...all, changed] : all.with(index, changed);
}

/** Takes a level out of the player's pool. */
export function markSeen(
  all: readonly Seen[],
  pool: string,
  ordinal: number,
  isAnswer: boolean,
): readonly Seen[] {
  const seen = seenIn(all, pool);
  const inline = ordinal < INLINE_ORDINALS ? withBit(seen.inline, ordinal) : seen.inline;
  const spilled = seen.spilled || ordinal >= INLINE_ORDINALS;
  const answered = isAnswer || seen.answered;
  if (inline === seen.inline && spilled === seen.spilled && answered === seen.answered) return all;
  return replace(all, { pool, cycle: seen.cycle, inline, spilled, earlier: seen.earlier, answered });
}

/** Notes a play that leaves the level in the player's pool. */
export function markTried(all: readonly Seen[], pool: string, ordinal: number): readonly Seen[] {
  const seen = seenIn(all, pool);
  return ordinal < INLINE_ORDINALS
    ? replace(all, { ...seen, earlier: withBit(seen.earlier ?? '', ordinal) })
    : all;
}

/** Cycles are numbered so that a repeated or late request to start one changes nothing. */
export function startCycle(all: readonly Seen[], { pool, cycle }: Cycle): readonly Seen[] {
  const seen = seenIn(all, pool);
  // A request to start one may have set out before the player's answer arrived.
  if (cycle <= seen.cycle || seen.answered) return all;
  return replace(all, {
    ...seen,
    cycle,
    inline: '',
    spilled: false,
    earlier: union(seen.inline, seen.earlier ?? ''),
  });
}

/** For a level that is in the player's pool. Past the bitmap, every level of a recycled pool counts as a repeat. */
export function isRepeat(seen: Seen, ordinal: number): boolean {
  return ordinal < INLINE_ORDINALS ? hasBit(seen.earlier ?? '', ordinal) : seen.cycle > 0;
}
