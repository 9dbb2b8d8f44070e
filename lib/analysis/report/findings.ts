import { groups, maxIndex, minIndex, sum } from 'd3-array';
import { count } from '../count.ts';
import { holm } from '../statistics/holm.ts';
import type { ArmShare, MeasureResult, RateResult, Summary } from './compare.ts';
import { list, number, pEquals, percent } from './format.ts';
import { LABELS, PER_WIN } from './measures.ts';
import type { Study } from './study.ts';
import { alarmsOf, warningsOf } from './warnings.ts';

/** All the pairs of four arms. More make a sentence that nobody can read. */
const MAX_PAIRS_NAMED = 6;

/** For the labels that do not read as nouns. */
const PHRASES: Partial<typeof LABELS> = {
  returned: 'the share who came back',
  returnedDay1: 'day-1 returns',
  returnedDay7: 'day-7 returns',
  started: 'the share who attempted a level',
  finished: 'the share who finished',
  included: 'the share who met the inclusion rules',
};

interface Verdict {
  headline: string;
  /** The measures that differ between arms, after allowing for how many were tested. */
  significant: string[];
  details: string[];
}

export interface Findings extends Verdict {
  /** The warnings that go before the headline. */
  alarms: string[];
  /** All of them, the alarms first. */
  warnings: string[];
}

interface Lead {
  high: Summary;
  low: Summary;
}

function describeLeads(leads: readonly Lead[]): string {
  const shows = (key: 'median' | 'mean', { high, low }: Lead): boolean =>
    (high[key] ?? 0) > (low[key] ?? 0) && number(high[key]) !== number(low[key]);
  // Small counts often differ in rank while their medians are equal.
  const needsMeans = leads.some((lead) => !shows('median', lead));
  // A few extreme players can turn the means round too.
  const verb = leads.every((lead) => shows('median', lead) || shows('mean', lead))
    ? 'is above'
    : 'tends to rank above';
  const show = ({ arm, median, mean }: Summary): string =>
    `“${arm}” (median ${number(median)}${needsMeans ? `, mean ${number(mean)}` : ''})`;
  return groups(leads, ({ high }) => high)
    .sort(([, a], [, b]) => b.length - a.length)
    .map(
      ([high, over]) =>
        `${show(high)} ${verb} ${list(over.map(({ low }) => (needsMeans ? show(low) : `“${low.arm}” (${number(low.median)})`)))}`,
    )
    .join('; ');
}

function describeMeasure({ arms, pairs, test }: MeasureResult): string {
  const leads = pairs
    .filter(({ significant }) => significant)
    .map(({ a, b, effect }) => (effect > 0 ? { high: a, low: b } : { high: b, low: a }));
  if (leads.length > 0 && leads.length <= MAX_PAIRS_NAMED) return describeLeads(leads);
  const ranks = test?.meanRanks ?? [];
  if (leads.length > 0) {
    const rankOf = (arm: Summary): number => ranks[arms.indexOf(arm)] ?? 0;
    const falling = arms.filter(({ n }) => n > 0).sort((a, b) => rankOf(b) - rankOf(a));
    const shown = falling.map(({ arm, median }) => `“${arm}” (median ${number(median)})`);
    return `${leads.length} of ${pairs.length} pairs differ; from the highest in rank, the arms are ${list(shown)}`;
  }
  const [high, low] = [arms[maxIndex(ranks)], arms[minIndex(ranks)]] as [Summary, Summary];
  const ends = describeLeads([{ high, low }]);
  return pairs.length > 1 ? `no one pair clearly differs; at the extremes, ${ends}` : ends;
}

function describeRate({ arms }: RateResult): string {
  const [first, ...rest] = arms
    .filter(({ trials }) => trials > 0)
    .sort((a, b) => (b.share ?? 0) - (a.share ?? 0));
  const show = ({ arm, share }: ArmShare): string => `“${arm}” (${percent(share)})`;
  const ends = `${show(first as ArmShare)} is above ${show(rest.at(-1) as ArmShare)}`;
  return rest.length > 1 ? `at the extremes, ${ends}` : ends;
}

function compareArms({ measures, rates, options }: Study): Verdict | undefined {
  // One player's wins are not independent, so the test of each win is too eager to support a finding.
  const tests = [
    ...measures.flatMap((result) =>
      result.test && result.name !== PER_WIN
        ? [{ name: result.name, p: result.test.p, text: describeMeasure(result) }]
        : [],
    ),
    ...rates.flatMap((result) =>
      result.test ? [{ name: result.name, p: result.test.p, text: describeRate(result) }] : [],
    ),
  ];
  if (tests.length === 0) return undefined;
  const adjusted = holm(tests.map(({ p }) => p));
  const clear = tests.filter((_, index) => (adjusted[index] ?? 1) < options.alpha);
  const hints = tests.filter((test) => test.p < options.alpha && !clear.includes(test));
  const rest = tests.filter(({ p }) => p >= options.alpha);
  const names = (some: typeof tests): string =>
    list(some.map(({ name }) => PHRASES[name] ?? LABELS[name].toLowerCase()));

  const details = [
    ...clear.map(({ name, p, text }) => `${LABELS[name]} (${pEquals(p)}): ${text}.`),
    ...hints.map(
      ({ name, p, text }) =>
        `${LABELS[name]} (${pEquals(p)}, which could be chance among ${tests.length} tests): ${text}.`,
    ),
  ];
  if (rest.length > 0) {
    details.push(
      `No significant difference in ${names(rest)}. That does not show the arms to be equal: a real difference can be missed, and more easily with few players.`,
    );
  }
  const headline =
    clear.length > 0
      ? `The arms differ in ${names(clear)}.`
      : 'No clear difference between the arms was found.';
  return { headline, significant: clear.map(({ name }) => name), details };
}

function describeGame({ arms, measures, rates }: Study): Verdict {
  const players = count(
    sum(arms, ({ included }) => included),
    'player',
  );
  if (arms.length > 1) {
    return {
      headline: `There is too little to compare the arms on, with ${players} included.`,
      significant: [],
      details: [],
    };
  }
  const details = [
    ...measures.flatMap(({ name, arms }) =>
      arms.map(
        ({ median, p25, p75 }) =>
          `${LABELS[name]}: a median of ${number(median)}, with the middle half from ${number(p25)} to ${number(p75)}.`,
      ),
    ),
    ...rates.flatMap(({ name, arms }) =>
      arms.map(({ share }) => `${LABELS[name]}: ${percent(share)} of players.`),
    ),
  ];
  const why = arms[0]?.arm ? 'There is only one arm' : 'There are no arms';
  return { headline: `This describes ${players}. ${why}, so nothing is compared.`, significant: [], details };
}

/** What was found, in plain words. */
export function findingsOf(study: Study): Findings {
  const alarms = alarmsOf(study);
  return {
    ...(compareArms(study) ?? describeGame(study)),
    alarms,
    warnings: [...alarms, ...warningsOf(study)],
  };
}
