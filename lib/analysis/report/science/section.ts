import { sum } from 'd3-array';
import { count } from '../../count.ts';
import { number, percent, withInterval } from '../format.ts';
import { type Content, html, wideTable } from '../markup.ts';
import { describeTest, figureAtTwoWidths, note } from '../page.ts';
import { NARROW_WIDTH, WIDTH } from '../plot.ts';
import { confidenceChart } from './chart.ts';
import type { PoolResults, Science } from './results.ts';

type Line = readonly [label: string, cell: (pool: PoolResults) => string];

/** The section in a sentence or two, for the page's opening. */
export function scienceFinding({ pools, volunteers }: Science): string {
  const total = (value: (pool: PoolResults) => number): number => sum(pools, value);
  const answers = total((pool) => pool.answers);
  const [tasks, finished] = [total((pool) => pool.tasks), total((pool) => pool.finished)];
  const [agreed, disputed] = [total((pool) => pool.agreed), total((pool) => pool.disputed)];
  const effort = `In the whole game, ${count(volunteers, 'volunteer')} gave ${count(answers, 'answer')}`;
  if (tasks === 0) return `${effort}. No pool has tasks with consensus.`;
  const done = `${effort}, and ${number(finished)} of ${count(tasks, 'task')} ${finished === 1 ? 'is' : 'are'} finished${disputed > 0 ? `, with ${number(disputed)} more disputed` : ''}.`;
  if (agreed === 0) return done;
  const meanOverAgreed = (value: (pool: PoolResults) => number | undefined): number =>
    total((pool) => (value(pool) ?? 0) * pool.agreed) / agreed;
  const cost = number(meanOverAgreed((pool) => pool.perAgreed.mean));
  return `${done} On average an agreed task took ${cost} answers, and has a confidence of ${percent(meanOverAgreed((pool) => pool.meanConfidence))}.`;
}

/** A column for each pool, which suits a phone better than a column for each figure. */
function byPool(corner: string, pools: readonly PoolResults[], lines: readonly (Line | false)[]): Content {
  return wideTable(
    [corner, ...pools.map(({ pool }) => pool)],
    lines.filter((line) => line !== false).map(([label, cell]) => [label, ...pools.map(cell)]),
  );
}

function progress(pools: readonly PoolResults[]): Content {
  const any = (field: 'withdrawn' | 'other'): boolean => pools.some((pool) => pool[field] > 0);
  return [
    html`<h3>How much was done</h3>`,
    byPool('Pool', pools, [
      ['Tasks', ({ tasks }) => number(tasks)],
      ['Finished', ({ finished, tasks }) => percent(tasks > 0 ? finished / tasks : undefined)],
      ['Agreed by volunteers', ({ agreed }) => number(agreed)],
      ['Decided by an expert', ({ decided }) => number(decided)],
      ['Disputed', ({ disputed }) => number(disputed)],
      ['Started, and still open', ({ open }) => number(open)],
      ['Not started', ({ unstarted }) => number(unstarted)],
      ['Gold levels', ({ gold }) => number(gold)],
      any('withdrawn') && ['Withdrawn while open', ({ withdrawn }) => number(withdrawn)],
      any('other') && ['Answered, with no consensus', ({ other }) => number(other)],
    ]),
    note(
      'A task is finished once it is agreed or decided. A disputed one ran out of answers while still unsure. Gold levels and withdrawn tasks are not among the tasks.',
    ),
  ];
}

function sureness(science: Science): Content {
  const chart = confidenceChart(science, WIDTH);
  return [
    html`<h3>How sure it is</h3>`,
    byPool('Pool', science.pools, [
      ['Mean confidence of agreed tasks', ({ meanConfidence }) => percent(meanConfidence)],
      [
        'Agreed tasks expected to be wrong',
        ({ agreed, meanConfidence }) => number(meanConfidence && Math.round(agreed * (1 - meanConfidence))),
      ],
      ['Answers judged by gold', ({ judged }) => number(judged)],
      ['Of those, right', ({ goldAccuracy }) => percent(goldAccuracy)],
    ]),
    note(
      "Confidence is the service's own estimate that a task's answer is right. Only gold can show it a mistake that most volunteers share. Newcomers and the doubtful get the most gold, so the share right on it may be lower than on tasks.",
    ),
    chart &&
      figureAtTwoWidths(
        chart,
        confidenceChart(science, NARROW_WIDTH),
        'The confidence of agreed tasks, in blue, and of disputed ones, in orange.',
      ),
  ];
}

function cost(pools: readonly PoolResults[]): Content {
  return [
    html`<h3>What it cost</h3>`,
    byPool('Answers', pools, [
      ['In all', ({ answers }) => number(answers)],
      ['To gold levels', ({ goldAnswers }) => number(goldAnswers)],
      ['That did not count', ({ uncounted }) => number(uncounted)],
      ['To an agreed task, median', ({ perAgreed }) => number(perAgreed.median)],
      ['To an agreed task, mean', ({ perAgreed }) => number(perAgreed.mean)],
      ['To an agreed task, 90th percentile', ({ perAgreed }) => number(perAgreed.p90)],
      ['To a disputed task, mean', ({ perDisputed }) => number(perDisputed.mean)],
      ['In all, for each finished task', ({ perFinished }) => number(perFinished)],
    ]),
    note(
      'Every answer is a cost, even one that did not count or came after its task had retired. The last row also charges the answers to gold and to unfinished tasks.',
    ),
  ];
}

function byArm({ arms, test }: Science): Content {
  const rows = [
    ['Players', ...arms.map(({ n }) => number(n))],
    ['Answers', ...arms.map(({ answers }) => number(answers))],
    ['Median', ...arms.map((arm) => withInterval(arm.median, arm.medianInterval, number))],
    ['Mean', ...arms.map((arm) => withInterval(arm.mean, arm.meanInterval, number))],
  ];
  return [
    html`<h3>Answers per volunteer</h3>`,
    test && html`<p class="test">Kruskal–Wallis ${describeTest('H', test)}.</p>`,
    wideTable(['Arm', ...arms.map(({ arm }) => arm)], rows),
    note(
      `The answers that each included player gave during the experiment, with 0 for one who gave none.${test ? ' This p is not corrected for the other tests, and the opening does not use it.' : ''}`,
    ),
  ];
}

/** The body of the report's section on science. */
export function scienceSection(science: Science): Content {
  const hasArms = science.arms.length > 0;
  return [
    hasArms && note("The arms share their tasks, so the figures for pools are the whole game's."),
    progress(science.pools),
    sureness(science),
    cost(science.pools),
    hasArms && byArm(science),
  ];
}
