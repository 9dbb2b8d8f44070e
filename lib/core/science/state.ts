import type { Crowd } from '../consensus/crowd.ts';
import type { Question } from '../consensus/settings.ts';
import { hashText } from '../random.ts';
import { hasTag, type Recent, tagOf, withTag } from '../recent.ts';

/** What a game knows of its science as a whole. */
export interface ScienceState {
  /** Each pool's statistics. They are approximate: a batch may be lost. */
  crowds: readonly (readonly [pool: string, crowd: Crowd])[];
  /** The labels that are some level's gold. */
  goldLabels: Recent;
  /** The pools that have had gold. */
  goldPools: readonly string[];
  /** The highest hash of any gold level: a number that the library and the service agree on, and no guest is shown. */
  secret: number;
}

export const NO_SCIENCE: ScienceState = { crowds: [], goldLabels: '', goldPools: [], secret: 0 };

const MAX_GOLD_LABELS = 500;

/** Pools are kept in lists, since one may be named `constructor`. */
export function ofPool<Value>(
  all: readonly (readonly [string, Value])[] | undefined,
  pool: string,
): Value | undefined {
  return all?.find(([name]) => name === pool)?.[1];
}

export function withPool<Value>(
  all: readonly (readonly [string, Value])[] | undefined,
  pool: string,
  value: Value,
): (readonly [string, Value])[] {
  return [...(all ?? []).filter(([name]) => name !== pool), [pool, value]];
}

export interface Gold {
  id: string;
  pool: string;
  gold?: string | null | undefined;
}

export function noteGold(science: ScienceState, { id, pool, gold }: Gold): ScienceState {
  if (typeof gold !== 'string') return science;
  const tag = tagOf(gold);
  const secret = Math.max(science.secret, hashText(`${gold} ${id}`));
  const goldPools = [...new Set([...science.goldPools, pool])];
  if (secret === science.secret && hasTag(science.goldLabels, tag) && science.goldPools.includes(pool))
    return science;
  return { ...science, secret, goldPools, goldLabels: withTag(science.goldLabels, tag, MAX_GOLD_LABELS) };
}

/** Whether the game has gold that a volunteer could prove themselves on, for this question. */
export function hasGoldFor({ goldLabels }: ScienceState, { labels }: Question): boolean {
  return goldLabels !== '' && labels.some((label) => hasTag(goldLabels, tagOf(label)));
}
