// Bounds one player's say in the game-wide terms. The player keeps how far their own outcomes have pulled each term.
// Most players' pulls cancel out, so they can teach the game for thousands of attempts. One who keeps pulling the
// same way soon reaches the bound, and the game learns no more from them.
import { nearest } from '../../arithmetic.ts';
import type { Terms } from '../model.ts';
import { BASE, digit, pairAt } from '../slots.ts';
import { DOUBTS, TERM_COUNT, termAt } from './terms.ts';

/** Two digits for each term, or nothing at all once the say is spent. A newcomer has none yet. */
export type Pulls = string;
export const SPENT: Pulls = '';

/** How far one player may move all the terms together, in standard deviations of what is known of each. */
const SAY = 1.5;
/** A term that the game knows nothing of yet has to be learned from whoever comes first, who gets this many more. */
const PIONEER_SAY = 12;
const ZERO = (BASE * BASE) / 2;
const LIMIT = ZERO - 1;

const codes = Array.from({ length: 2 * TERM_COUNT }, () => 0);

/** Adds one outcome. `scores` holds the slope of its log likelihood in each term. */
export function addPulls(pulls: Pulls | undefined, terms: Terms, scores: readonly number[]): Pulls {
  let squares = 0;
  for (let term = 0; term < TERM_COUNT; term++) {
    let pull = pulls === undefined ? 0 : pairAt(pulls, 2 * term) - ZERO;
    const score = scores[term] ?? 0;
    if (score !== 0) {
      const deviation = Math.sqrt(termAt(terms, TERM_COUNT + term));
      const say = SAY + (PIONEER_SAY * deviation) / termAt(DOUBTS, term);
      pull += nearest((LIMIT * deviation * score) / say);
    }
    squares += pull * pull;
    const high = Math.floor((pull + ZERO) / BASE);
    codes[2 * term] = digit(high);
    codes[2 * term + 1] = digit(pull + ZERO - high * BASE);
  }
  return squares > LIMIT * LIMIT ? SPENT : String.fromCharCode(...codes);
}
