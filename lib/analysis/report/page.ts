import { sum } from 'd3-array';
import { count } from '../count.ts';
import type { TestResult } from '../statistics/distributions.ts';
import type { Comparison, MeasureResult, RateResult } from './compare.ts';
import { CHARTS, type ChartName, type Figures } from './figures.ts';
import { type Findings, LEAST_EXPECTED_COUNT } from './findings.ts';
import { armLabel, decimals, number, pEquals, percent, pValue, withInterval } from './format.ts';
import { type Content, html, Markup, table } from './markup.ts';
import { LABELS, PER_WIN } from './measures.ts';
import { methodsOf } from './methods.ts';
import type { Study } from './study.ts';

/** A part of the page. Make its body with `html` and `table`, which keep text as text. */
export interface Section {
  title: string;
  body: Content;
}

const STYLE = new Markup(`
body { font: 16px/1.5 system-ui, sans-serif; color: #111; background: #fff; max-width: 64rem; margin: 2rem auto; padding: 0 1rem; overflow-wrap: break-word }
h1 { margin-bottom: 0 } h2 { margin-top: 2.5rem; border-bottom: 1px solid #ccc } h3 { margin: 2rem 0 .25rem }
li { margin: .3rem 0 }
.headline { font-size: 1.25rem; font-weight: 600 }
.warning { background: #fff4e0; border-left: 4px solid #d55e00; padding: .5rem .75rem }
.note, figcaption { color: #555; font-size: .875rem }
.scroll { overflow-x: auto; margin: .75rem 0 }
table { border-collapse: collapse; font-size: .875rem; font-variant-numeric: tabular-nums }
th, td { padding: .25rem .6rem; border-bottom: 1px solid #ddd } th { border-bottom-color: #111; vertical-align: bottom }
.text { text-align: left } .number { text-align: right } td.number { white-space: nowrap }
figure { margin: 1.25rem 0; break-inside: avoid } svg { max-width: 100%; height: auto }
`);

const emphasised = (text: string, isStrong: boolean): Content =>
  isStrong ? html`<strong>${text}</strong>` : text;

function describeTest(symbol: string, { statistic, df, p }: TestResult): string {
  return `${symbol}(${df}) = ${Number.isFinite(statistic) ? decimals(statistic) : '∞'}, ${pEquals(p)}`;
}

function playersSection({ arms, exclusions, sampleRatio, hasWeights }: Study): Content {
  const [players, weights] = [sum(arms, (arm) => arm.players.length), sum(arms, ({ weight }) => weight)];
  const rows = arms.map((arm) => [
    armLabel(arm.arm),
    number(arm.players.length),
    percent(players > 0 ? arm.players.length / players : undefined),
    percent(sampleRatio || arms.length === 1 ? arm.weight / weights : undefined),
    ...arm.excluded.map(number),
    number(arm.included),
  ]);
  const header = [
    'Arm',
    'Players',
    'Share',
    hasWeights ? 'Planned' : 'If equal',
    ...exclusions.map((reason) => `Excluded: ${reason}`),
    'Included',
  ];
  return [
    table(header, rows),
    sampleRatio && html`<p>Sample-ratio check: ${describeTest('χ²', sampleRatio)}.</p>`,
  ];
}

/** One row for each measure and one column for each arm, like the papers' first tables. */
function overview({ arms, options }: Study, { measures, rates }: Comparison): Markup {
  const compares = arms.length > 1;
  const verdict = (test: TestResult | undefined, mark: string): Content[] =>
    compares ? [emphasised(pValue(test?.p) + mark, !mark && (test?.p ?? 1) < options.alpha)] : [];
  const isSparse = ({ test }: RateResult): boolean =>
    test !== undefined && test.leastExpected < LEAST_EXPECTED_COUNT;
  return table(
    ['Measure', ...arms.map(({ arm }) => armLabel(arm)), ...(compares ? ['p'] : [])],
    [
      ...measures.map(({ name, arms, test }) => [
        LABELS[name],
        ...arms.map(({ median }) => number(median)),
        ...verdict(test, name === PER_WIN ? ' †' : ''),
      ]),
      ...rates.map((rate) => [
        LABELS[rate.name],
        ...rate.arms.map(({ share }) => percent(share)),
        ...verdict(rate.test, isSparse(rate) ? ' †' : ''),
      ]),
    ],
  );
}

function measureSection({ name, arms, test, pairs }: MeasureResult, figures: Figures): Content {
  const isPerWin = name === PER_WIN;
  const summaries = arms.map((arm) => [
    armLabel(arm.arm),
    number(arm.n),
    withInterval(arm.median, arm.medianInterval, number),
    withInterval(arm.mean, arm.meanInterval, number),
  ]);
  const pairRows = pairs.map(({ a, b, u, p, pAdjusted, effect, effectInterval, significant }) => [
    emphasised(`${a.arm} / ${b.arm}`, significant),
    u.toLocaleString('en'),
    pValue(p),
    emphasised(pValue(pAdjusted), significant),
    withInterval(effect, effectInterval, decimals),
  ]);
  return html`<h3>${LABELS[name]}</h3>
${test && html`<p>Kruskal–Wallis ${describeTest('H', test)}.</p>`}
${test && isPerWin && html`<p class="note">As in Sarkar et al. (2017), this takes every win as independent. One player's wins are not, so these p-values are too small.</p>`}
<figure>${figures.get(`box-${name}`)}</figure>
${table(['Arm', isPerWin ? 'Wins' : 'Players', 'Median', 'Mean'], summaries)}
${test && table(['Pair', 'U', 'p', 'Adjusted p', 'Rank-biserial r'], pairRows)}`;
}

function rateSection({ name, arms, test }: RateResult): Content {
  const rows = arms.map(({ arm, successes, trials, share, interval }) => [
    armLabel(arm),
    number(successes),
    number(trials),
    withInterval(share, interval, percent),
  ]);
  return html`<h3>${LABELS[name]}</h3>${test && html`<p>${describeTest('χ²', test)}.</p>`}${table(['Arm', 'Players', 'Of', 'Share'], rows)}`;
}

function sectionsOf(study: Study, figures: Figures): Section[] {
  const { arms, measures, rates, segments, scores } = study;
  const compares = arms.length > 1;
  const charts = (...names: ChartName[]): Markup[] =>
    names.flatMap((name) => {
      const svg = figures.get(name);
      return svg ? [html`<figure>${svg}<figcaption>${CHARTS[name].caption}</figcaption></figure>`] : [];
    });
  const note = (text: string): Markup => html`<p class="note">${text}</p>`;
  const tableKey = `Medians, and shares of players.${compares ? ' Each p tests all arms at once. † marks one that is not to be relied on: see the methods.' : ''}`;
  const boxKey = `Boxes show the 10th, 25th, 50th, 75th and 90th percentiles.${compares ? ' Dashed lines and bold type mark the pairs that differ significantly.' : ''}`;
  const bySegment = segments.map(
    (part) =>
      html`<h3>${part.segment || 'No segment'} (${count(part.players, 'player')})</h3>${overview(study, part)}`,
  );
  const scoresText = `Over all ${number(scores.count)} wins and losses, excluded players' too: log loss ${decimals(scores.logLoss, 4)}, calibration error ${decimals(scores.calibrationError, 4)}, AUC ${decimals(scores.auc, 3)}.`;

  return [
    { title: 'At a glance', body: [overview(study, study), note(tableKey)] },
    { title: 'Players', body: playersSection(study) },
    {
      title: 'Measures',
      body: measures.length > 0 && [note(boxKey), measures.map((result) => measureSection(result, figures))],
    },
    { title: 'Return visits and drop-out', body: rates.length > 0 && rates.map(rateSection) },
    { title: 'Progress', body: measures.length > 0 && charts('progress', 'trajectories', 'win-rate') },
    {
      title: 'Levels',
      body:
        study.levelRatings.length > 0 &&
        charts('level-ratings', 'completed-ratings', 'completed-ratings-per-level'),
    },
    { title: 'Forecasts', body: scores.count > 0 && [html`<p>${scoresText}</p>`, charts('calibration')] },
    {
      title: 'Segments',
      body: segments.length > 0 && [
        compares &&
          note(
            'Exploratory: these p-values are not corrected for the number of segments, and a difference that is significant in one segment alone does not show that the segments differ.',
          ),
        bySegment,
      ],
    },
  ];
}

/** One page that needs no other file, and runs no script. */
export function renderPage(
  title: string,
  study: Study,
  findings: Findings,
  figures: Figures,
  extra: readonly Section[],
): string {
  const methods = methodsOf(study).map(([topic, text]) => html`<p><strong>${topic}.</strong> ${text}</p>\n`);
  const sections = [...sectionsOf(study, figures), ...extra, { title: 'Methods', body: methods }];
  const players = sum(study.arms, (arm) => arm.players.length);
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<title>${title}</title>
<style>${STYLE}</style>
</head>
<body>
<h1>${title}</h1>
<p class="note">${count(study.outcomes, 'outcome')}, ${count(players, 'player')}, ${count(study.levelRatings.length, 'level')}</p>
<h2>What was found</h2>
<p class="headline">${findings.headline}</p>
${findings.warnings.map((warning) => html`<p class="warning">${warning}</p>\n`)}
<ul>${findings.details.map((detail) => html`<li>${detail}</li>\n`)}</ul>
${sections.map(({ title, body }) => body && html`<section><h2>${title}</h2>\n${body}</section>\n`)}
</body>
</html>
`.source;
}
