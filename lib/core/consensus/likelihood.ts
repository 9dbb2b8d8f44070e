import type { CrowdView } from './crowd.ts';
import { oddsRatio, scaleOdds, shrink } from './odds.ts';
import type { Question } from './settings.ts';
import { countsOf, type Tally } from './tally.ts';
import { skillOf } from './volunteer.ts';

// How many lessons it takes to move each estimate half way from the broader one that it shrinks to.
/** The crowd's accuracy on one label. It is high because one hard task gives many lessons. */
const LABEL_STRENGTH = 50;
/** The share of the crowd's mistakes on one label that go to another. */
const MIXUP_STRENGTH = 10;
/** A volunteer's liking for one label. */
const BIAS_STRENGTH = 8;

/** The chance that someone gives a certain answer, by what is true. */
export interface Likelihood {
  ifTrue: number;
  /** For every other label. */
  ifOther: [label: string, chance: number][];
}

export function meanChance(chances: Likelihood['ifOther']): number {
  return chances.reduce((sum, [, chance]) => sum + chance, 0) / chances.length;
}

/**
 * One column of a volunteer's confusion matrix. It starts as the crowd's, moves with their overall skill, and
 * then with how often they have given this answer rightly and wrongly.
 */
export function likelihoodOf(
  { labels }: Question,
  crowd: CrowdView,
  record: Tally,
  answer: string,
): Likelihood {
  const others = labels.filter((label) => label !== answer);
  const skill = oddsRatio(skillOf(record, crowd.accuracy), crowd.accuracy);
  const hitRate = (right: number, wasTrue: number): number =>
    scaleOdds(shrink(right, wasTrue, crowd.accuracy, LABEL_STRENGTH), skill);

  const mixups = crowd.mixupsWith(answer);
  const expected = others.map((label): [string, number] => {
    const { wasTrue, said, right } = countsOf(label, crowd.tally);
    const mixedUp = mixups.get(label) ?? 0;
    const mistakes = Math.max(mixedUp, wasTrue + said - 2 * right);
    const share = others.length > 1 ? shrink(mixedUp, mistakes, 1 / others.length, MIXUP_STRENGTH) : 1;
    return [label, (1 - hitRate(right, wasTrue)) * share];
  });

  const own = countsOf(answer, record);
  const falseAlarms = Math.max(0, own.said - own.right);
  const usual = meanChance(expected);
  // Among many labels each false alarm is rare, and a single one says little about a habit.
  const strength = BIAS_STRENGTH * Math.sqrt(others.length);
  const chances = Math.max(falseAlarms, record.total - own.wasTrue);
  const bias = oddsRatio(shrink(falseAlarms, chances, usual, strength), usual);
  const pooled = countsOf(answer, crowd.tally);
  return {
    ifTrue: shrink(own.right, own.wasTrue, hitRate(pooled.right, pooled.wasTrue), BIAS_STRENGTH),
    ifOther: expected.map(([label, chance]) => [label, scaleOdds(chance, bias)]),
  };
}
