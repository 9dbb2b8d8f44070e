import { nearest } from '../arithmetic.ts';

export function logit(probability: number): number {
  return Math.log(probability / (1 - probability));
}

export function logistic(logOdds: number): number {
  return 1 / (1 + Math.exp(-logOdds));
}

/** The mean of a rate after `hits` in `tries`, when it was expected to be `prior` as firmly as `strength` tries. */
export function shrink(hits: number, tries: number, prior: number, strength: number): number {
  return (hits + prior * strength) / (tries + strength);
}

/** Stored numbers are short, because storage is paid for by the byte. */
export function hundredths(value: number): number {
  return nearest(value * 100) / 100;
}

/** `probability`, with its odds multiplied by `ratio`. */
export function scaleOdds(probability: number, ratio: number): number {
  return (probability * ratio) / (1 - probability + probability * ratio);
}

export function oddsRatio(probability: number, base: number): number {
  return (probability * (1 - base)) / (base * (1 - probability));
}

/** By Chernoff's bound, n tries at this chance give so extreme a share with a chance of at most exp(-n × this). */
export function divergence(share: number, chance: number): number {
  const term = (seen: number, expected: number): number => (seen > 0 ? seen * Math.log(seen / expected) : 0);
  return term(share, chance) + term(1 - share, 1 - chance);
}
