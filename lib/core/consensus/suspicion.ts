// Signs that a volunteer is not really looking. They are for a person to judge, and change no weight.

import { divergence } from './odds.ts';
import type { Tally } from './tally.ts';
import { recordOf, type Volunteer } from './volunteer.ts';

/** An honest volunteer is flagged by bad luck at most about once in this many looks. */
const ODDS = 200;
/** What an honest volunteer is taken to get right of gold, at the least. */
const HONEST_ACCURACY = 0.75;
export const ANSWERS_TO_JUDGE = 12;
export const ONE_ANSWER_SHARE = 0.95;
/** Where one label is nearly always true, always giving it is no sign of anything. */
const LEAST_MISSES = 0.25;

export const SIGNS = ['wrongOnGold', 'oneAnswer', 'tooFast'] as const;

export interface Suspicion {
  sign: (typeof SIGNS)[number];
  reason: string;
}

function wrongOnGold({ right, total }: Tally): Suspicion[] {
  const share = right / total;
  if (!(share < HONEST_ACCURACY) || total * divergence(share, HONEST_ACCURACY) < Math.log(ODDS)) return [];
  return [
    { sign: 'wrongOnGold', reason: `Right on ${Math.round(right)} of ${Math.round(total)} gold levels` },
  ];
}

function oneAnswer({ right, total, rows }: Tally): Suspicion[] {
  const most = Math.max(0, ...rows.map(([, , said]) => said));
  const [label] = rows.find(([, , said]) => said === most) ?? [];
  if (total < ANSWERS_TO_JUDGE || most < ONE_ANSWER_SHARE * total || right > (1 - LEAST_MISSES) * total)
    return [];
  const reason = `Says ${JSON.stringify(label)} to ${Math.round((100 * most) / total)}% of levels, and is right on ${Math.round((100 * right) / total)}%`;
  return [{ sign: 'oneAnswer', reason }];
}

/** What a volunteer's record in one pool shows. */
export function suspicionsOf(volunteer: Volunteer): Suspicion[] {
  return [...(volunteer.checked ? wrongOnGold(volunteer.checked) : []), ...oneAnswer(recordOf(volunteer))];
}
