// The note that a player's update leaves for the level's and for the terms'. It is stored, so it is whole numbers.
import { nearest } from '../../arithmetic.ts';
import { noSlopes } from './terms.ts';

export interface Evidence {
  /** The player's lead over the level that they saw, in logits, with every shift. */
  lead: number;
  playerVariance: number;
  /** The share of the surprise that is news about the level. */
  weight: number;
  /** Earlier attempts at this level that the player remembers. */
  repeats: number;
  /** The forecast's log-odds are about `base` plus `slopes` times the terms. */
  base: number;
  slopes: readonly number[];
  /** What the slow terms added to those log-odds, at the values that they had. */
  used: number;
  /** Whether the game-wide terms may learn from it. */
  hasSay: boolean;
  /** The player's earlier attempts at any level. It is kept only with a say. */
  attempts: number;
}

const FINE = 1000;
const COARSE = 100;
const HEAD = 7;
/** In place of the attempts. */
const NO_SAY = -1;

const whole = (value: number): number => nearest(value) | 0;

export function roundSlope(slope: number): number {
  return whole(slope * COARSE) / COARSE;
}

export function packEvidence(evidence: Evidence): number[] {
  const { lead, playerVariance, weight, repeats, base, slopes, used, hasSay, attempts } = evidence;
  const packed = [
    whole(lead * FINE),
    whole(playerVariance * COARSE),
    whole(weight * COARSE),
    repeats,
    whole(base * FINE),
    whole(used * FINE),
    hasSay ? attempts : NO_SAY,
  ];
  let length = slopes.length;
  while (slopes[length - 1] === 0) length--;
  for (let index = 0; index < length; index++) packed.push(whole((slopes[index] ?? 0) * COARSE));
  return packed;
}

/** Undefined for a record that another model wrote. */
export function unpackEvidence(packed: readonly number[] | undefined): Evidence | undefined {
  if (!packed || packed.length < HEAD) return undefined;
  const slopes = noSlopes();
  for (let index = HEAD; index < packed.length; index++) slopes[index - HEAD] = (packed[index] ?? 0) / COARSE;
  return {
    lead: (packed[0] ?? 0) / FINE,
    playerVariance: (packed[1] ?? 0) / COARSE,
    weight: (packed[2] ?? 0) / COARSE,
    repeats: packed[3] ?? 0,
    base: (packed[4] ?? 0) / FINE,
    slopes,
    used: (packed[5] ?? 0) / FINE,
    hasSay: packed[6] !== NO_SAY,
    attempts: packed[6] ?? 0,
  };
}
