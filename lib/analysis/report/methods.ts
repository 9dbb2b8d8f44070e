import { count } from '../count.ts';
import { LEAST_EXPECTED, MAX_DRAWS } from '../statistics/p-values.ts';
import type { Study } from './study.ts';
import { SAMPLE_RATIO_ALARM } from './warnings.ts';

/** How the report was made, in paragraphs that a paper's methods section can start from. */
export function methodsOf({
  arms,
  options,
  exclusions,
  isRecorded,
  settings,
}: Study): [topic: string, text: string][] {
  const tests: [string, string][] = [
    [
      'Tests',
      'Each measure is compared across all arms by a Kruskal–Wallis test, corrected for ties. Pairs of arms are compared by ' +
        'two-sided Wilcoxon rank-sum tests (normal approximation, with tie and continuity corrections), ' +
        `${options.correction === 'holm' ? "with Holm's correction within each measure" : 'with no correction for the number of pairs'}. ` +
        `A pair is significant when both its p and that of all arms are below ${options.alpha}. U is the smaller of the two, and the ` +
        'rank-biserial correlation is 1 − 2U/(n₁n₂), given here a minus sign when the first arm is the lower. Shares are compared by ' +
        "Pearson's chi-squared test, with Yates's correction for two arms. The sample ratio is tested by chi-squared before any " +
        `exclusion, with an alarm below p = ${SAMPLE_RATIO_ALARM}.`,
    ],
    [
      'Small and lopsided data',
      `Those approximations are used only where every arm is expected to hold ${LEAST_EXPECTED} values other than the commonest one. Elsewhere p ` +
        "comes from the same statistic's permutation distribution, from Fisher's exact test for two shares, or from binomial tests for the sample ratio. " +
        `A permutation test is exact, or drawn from up to ${count(MAX_DRAWS, 'seeded permutation')} with Besag and Clifford's stopping rule. Each test says which.`,
    ],
    [
      'Findings',
      "The opening calls a difference clear only if it survives Holm's correction across all the tests of all arms. It leaves out the " +
        "rating of each completed level, since one player's wins are not independent. The p-values shown are not " +
        'corrected across measures. They assume that players were assigned at random, and that the time to stop was not chosen by looking at the results.',
    ],
  ];
  return [
    [
      'Players',
      exclusions.length > 0
        ? `Players were excluded if they ${exclusions.join(', or ')}.`
        : 'No inclusion rule was applied.',
    ],
    [
      'Measures',
      'They follow Sarkar et al. (2017) and Stoneman et al. (2022). An attempt is any outcome but a skip, and a completed level is a ' +
        'win; repeats count each time, and tutorial levels named in the settings never do. The highest level completed is of players ' +
        `with a win. The peak rating includes the rating at the start. A visit ends after ${options.visitGap} minutes with no outcome. ` +
        "Day n is the 24 hours that begin n days after a player's first outcome, and players whose day n had not begun when the log ends are left out of it.",
    ],
    [
      'Ratings',
      isRecorded
        ? 'Forecasts and ratings are those that were recorded with each outcome.'
        : `The log was played back with the ${settings.model.name} model (preset ${settings.preset}), which gave each forecast before its ` +
          'result was seen. Levels were then frozen at their final ratings, or at those of the catalogue, and the players rated again, ' +
          'so that all are measured on one scale. These are not the ratings that the game used at the time.',
    ],
    ...(arms.length > 1 ? tests : []),
    [
      'Intervals',
      "Ranges in brackets are 95% confidence intervals, each on its own: from order statistics for medians, Student's for means, " +
        "Wilson's for shares, and DeLong's on Fisher's scale for rank-biserial correlations. One that the data are too few or too alike for is left out.",
    ],
  ];
}
