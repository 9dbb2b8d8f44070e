import { greatest, sum } from 'd3-array';
import { count } from '../count.ts';
import { list, number, percent } from './format.ts';
import type { LeftOut } from './left-out.ts';
import type { Study } from './study.ts';

/** GrowthBook's default: strict, because the check runs on every experiment. */
export const SAMPLE_RATIO_ALARM = 0.001;

/** One player's share of the outcomes is worth a warning past this, among enough players. */
const DOMINANT = { share: 0.2, among: 30 };

const isText = (value: unknown): value is string => typeof value === 'string';

function describeLeftOut({ unit, reason, byArm, isUneven }: LeftOut): string {
  const total = sum(byArm.values());
  const [first] = byArm.keys();
  const parts = Array.from(byArm, ([arm, rows]) => `${number(rows)} in ${arm ? `“${arm}”` : 'no known arm'}`);
  const where =
    byArm.size > 1 ? `: ${list(parts)}` : first ? `, ${total > 1 ? 'all ' : ''}in the arm “${first}”` : '';
  const effect = isUneven
    ? ' That is uneven between the arms, which can itself make a difference or hide one.'
    : '';
  return `Left out ${count(total, unit)} that ${reason}${where}.${effect}`;
}

/** What can make the findings false, and so must be read before them. */
export function alarmsOf({ arms, sampleRatio, hasWeights, leftOut, rates, options }: Study): string[] {
  const sizes = list(arms.map(({ players }) => number(players.length)));
  return [
    ...leftOut.filter(({ isUnreadable, isUneven }) => isUnreadable || isUneven).map(describeLeftOut),
    sampleRatio &&
      sampleRatio.p < SAMPLE_RATIO_ALARM &&
      `The arms' sizes (${sizes}) do not fit ${hasWeights ? 'the planned weights' : 'an equal split, which is assumed without --weights'}. If players were lost or misassigned, no comparison here can be trusted.`,
    rates.some(({ name, test }) => name === 'included' && test && test.p < options.alpha) &&
      'The inclusion rules removed more players from some arms than from others, which can itself make a difference or hide one.',
  ].filter(isText);
}

function describeDominant(arms: Study['arms']): string | false {
  const players = arms.flatMap((arm) => arm.players.filter(({ included }) => included));
  const top = greatest(players, ({ outcomes }) => outcomes);
  const share = (top?.outcomes ?? 0) / sum(players, ({ outcomes }) => outcomes);
  return (
    players.length >= DOMINANT.among &&
    share > DOMINANT.share &&
    `One player made ${percent(share)} of the outcomes. The findings count them once, but the means, and the figures that count each outcome, lean on them.`
  );
}

export function warningsOf({ arms, oddities }: Study): string[] {
  const {
    playersInSeveralArms,
    playersWithoutArm,
    outcomesOutside,
    outcomesWithoutSeconds,
    outcomesTooLong,
  } = oddities;
  return [
    new Set(arms.map(({ arm }) => arm.toLowerCase())).size < arms.length &&
      "Some arms' names differ only in letter case. They are treated as different arms.",
    playersInSeveralArms > 0 &&
      `${count(playersInSeveralArms, 'player')} appeared in more than one arm, and counted in their first.`,
    playersWithoutArm > 0 && `Left out ${count(playersWithoutArm, 'player')} with no arm.`,
    outcomesOutside > 0 &&
      `Left out ${count(outcomesOutside, 'outcome')} with no arm, or from before enrolment.`,
    describeDominant(arms),
    outcomesWithoutSeconds > 0 &&
      `${count(outcomesWithoutSeconds, 'outcome')} had no seconds, so the time in levels is understated.`,
    outcomesTooLong > 0 &&
      `${count(outcomesTooLong, 'outcome')} claimed to have lasted over a week. Those seconds are not counted.`,
  ].filter(isText);
}
