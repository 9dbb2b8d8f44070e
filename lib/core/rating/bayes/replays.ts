// Someone who has solved a level may simply remember the answer. So all their later attempts at it, wins less losses,
// add only a few points to their rating. The account is one digit for each level that they remember, in the same order.
import { digit, digitAt } from '../slots.ts';

/** The most, in points, that replays of one level can add. */
const ALLOWANCE = 25;
/** The digit of a level that has not been replayed. Those above it count up to `ALLOWANCE`, from a net loss. */
const NOT_REPLAYED = String.fromCharCode(digit(0));
const EVEN = 60;

/** The points that replays have added, or nothing if the player has not solved the level. `place` is -1 for a new one. */
export function replayGain(accounts: string, place: number, wonLast: boolean): number | undefined {
  const account = place >= 0 && place < accounts.length ? digitAt(accounts, place) : 0;
  if (account > 0) return account - EVEN;
  return wonLast ? 0 : undefined;
}

export function isPlayedOut(gain: number | undefined): boolean {
  return gain !== undefined && gain >= ALLOWANCE;
}

/** The share of a move, in points, that the allowance has room for. */
export function allowedShare(gain: number | undefined, move: number): number {
  return gain === undefined || move <= 0 ? 1 : Math.min(1, (ALLOWANCE - gain) / move);
}

/** Moves a level's account to the front, as its slot has moved, and adds `move` to it. */
export function chargeReplay(
  accounts: string,
  capacity: number,
  place: number,
  gain: number | undefined,
  move: number,
): string | undefined {
  if (gain === undefined && accounts === '') return undefined;
  // Rounding up keeps very small gains from adding up unseen.
  const account = gain === undefined ? 0 : Math.max(1, EVEN + Math.min(ALLOWANCE, gain + Math.ceil(move)));
  const dropAt = place < 0 ? capacity - 1 : place;
  const next = String.fromCharCode(digit(account)) + accounts.slice(0, dropAt) + accounts.slice(dropAt + 1);
  let length = next.length;
  while (next[length - 1] === NOT_REPLAYED) length--;
  return length > 0 ? next.slice(0, length) : undefined;
}
