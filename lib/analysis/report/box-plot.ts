import * as Plot from '@observablehq/plot';
import { groups, max, min, range } from 'd3-array';
import { clamp } from '../../core/arithmetic.ts';
import type { MeasureResult } from './compare.ts';
import { number } from './format.ts';
import { LINE_HEIGHT, linesOf, widthOf } from './labels.ts';
import type { Markup } from './markup.ts';
import { LABELS } from './measures.ts';
import { ACROSS, colourOf, draw, ratingDomain } from './plot.ts';

/** The most of the width that the names, and the lines between arms, may each take. */
const MARGIN_SHARE = 0.3;
const LINE_SPACING = 12;
const BOX_HEIGHT = 22;
/** Time goes on a logarithmic axis, as in Stoneman et al. 2022, once the whiskers span this ratio. */
const LOG_AXIS_RATIO = 30;
const LEAST_LOG_SECONDS = 0.01;
const PIXELS_PER_TICK = 64;

/** 1, 3, 10, 30 and so on, thinned to about `most`. */
function logTicks(lowest: number, highest: number, most: number): number[] {
  const powers = range(Math.floor(Math.log10(lowest)), Math.log10(highest) + 1).map((power) => 10 ** power);
  const within = (values: number[]): number[] =>
    values.filter((value) => value >= lowest && value <= highest);
  const fine = within(powers.flatMap((power) => [power, 3 * power]));
  if (fine.length <= most + 1) return fine;
  return within(powers).filter((_, index, all) => index % Math.ceil(all.length / (most + 1)) === 0);
}

function scaleOf(
  name: MeasureResult['name'],
  lowest: number,
  highest: number,
  ticks: number,
): Plot.ScaleOptions & { domain: [number, number] } {
  const label = LABELS[name];
  if (name === 'seconds' && lowest >= LEAST_LOG_SECONDS && highest / lowest > LOG_AXIS_RATIO)
    return {
      label: `${label} (logarithmic)`,
      type: 'log',
      domain: [lowest, highest],
      ticks: logTicks(lowest, highest, ticks),
      tickFormat: (value: number) => number(value),
    };
  if (name === 'highestCompleted' || name === 'peakRating' || name === 'completedRating')
    return { label, domain: ratingDomain(lowest, highest), ticks, tickFormat: 'd' };
  return {
    label,
    domain: [0, Math.max(1, highest)],
    ticks: clamp(Math.floor(highest), 1, ticks),
    tickFormat: ',d',
  };
}

/**
 * Boxes at the 10th, 25th, 50th, 75th and 90th percentiles. A dashed line runs from a square at an arm to a dot at
 * each later one that differs from it, so that all the pairs of twenty arms take only nineteen lines.
 */
export function boxPlot({ name, arms, pairs }: MeasureResult, width: number): Markup {
  const labels = arms.map(({ arm }) => linesOf(arm, width * MARGIN_SHARE));
  const rowHeight = Math.max(BOX_HEIGHT, LINE_HEIGHT * (max(labels, ({ length }) => length) ?? 1)) + 14;
  const leads = groups(
    pairs.filter(({ significant }) => significant),
    ({ a }) => a,
  );
  const spacing = Math.min(LINE_SPACING, (width * MARGIN_SHARE) / Math.max(1, leads.length));
  const marginLeft = 16 + (max(labels.flat(), widthOf) ?? 0);
  const marginRight = 24 + leads.length * spacing;

  const boxes = arms.map((summary, y) => ({ ...summary, y })).filter(({ n }) => n > 0);
  const [lowest = 0, highest = 0] = [min(boxes, ({ p10 }) => p10), max(boxes, ({ p90 }) => p90)];
  const scale = scaleOf(
    name,
    lowest,
    highest,
    Math.max(2, Math.floor((width - marginLeft - marginRight) / PIXELS_PER_TICK)),
  );
  const lines = leads.map(([from, own], index) => {
    const place = { x: scale.domain[1], dx: 16 + index * spacing };
    const [y1, ends] = [arms.indexOf(from), own.map(({ b }) => arms.indexOf(b))];
    const dots = { ...place, y: (y: number) => y, fill: 'currentColor' };
    return [
      Plot.link([0], { ...place, y1, y2: max(ends), strokeDasharray: '3 2', strokeWidth: 1 }),
      Plot.dot([y1], { ...dots, symbol: 'square', r: 3 }),
      Plot.dot(ends, { ...dots, r: 2.2 }),
    ];
  });
  const half = BOX_HEIGHT / 2 / rowHeight;
  const band = { y1: ({ y }: { y: number }) => y - half, y2: ({ y }: { y: number }) => y + half };

  return draw(`Box plot: ${LABELS[name]}`, {
    width,
    height: 52 + rowHeight * arms.length,
    marginTop: 10,
    marginLeft,
    marginRight,
    x: { ...ACROSS, ...scale, label: null, grid: true, insetLeft: 2 },
    y: { domain: [arms.length - 0.5, -0.5], axis: null },
    color: { type: 'identity' },
    marks: [
      Plot.text(labels, {
        y: (_, y) => y,
        text: (parts: string[]) => parts.join('\n'),
        frameAnchor: 'left',
        textAnchor: 'end',
        lineHeight: 1.25,
        dx: -8,
      }),
      // Centred on the figure, since on a phone it can be wider than the plot.
      Plot.text([scale.label], { frameAnchor: 'bottom', dx: (marginRight - marginLeft) / 2, dy: 38 }),
      Plot.ruleY(boxes, { y: 'y', x1: 'p10', x2: 'p25' }),
      Plot.ruleY(boxes, { y: 'y', x1: 'p75', x2: 'p90' }),
      ...['p10', 'p90'].map((x) => Plot.ruleX(boxes, { x, ...band, insetTop: 6, insetBottom: 6 })),
      Plot.rect(boxes, {
        x1: 'p25',
        x2: 'p75',
        ...band,
        fill: ({ y }) => colourOf(y),
        fillOpacity: 0.4,
        stroke: 'currentColor',
      }),
      Plot.ruleX(boxes, { x: 'median', ...band, strokeWidth: 3 }),
      lines,
    ],
  });
}
