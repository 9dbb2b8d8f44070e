import * as Plot from '@observablehq/plot';
import { max, min } from 'd3-array';
import { clamp } from '../../core/arithmetic.ts';
import type { MeasureResult } from './compare.ts';
import type { Markup } from './markup.ts';
import { LABELS } from './measures.ts';
import { colourOf, draw, labelOf, marginFor } from './plot.ts';

const MAX_BRACKETS = 10;
const BRACKET_WIDTH = 12;
/** Time goes on a logarithmic axis, as in Stoneman et al. 2022, once the whiskers span this ratio. */
const LOG_AXIS_RATIO = 30;

/** Boxes at the 10th, 25th, 50th, 75th and 90th percentiles, with dashed lines joining arms that differ. */
export function boxPlot({ name, arms, pairs }: MeasureResult): Markup {
  const labels = arms.map(({ arm }) => labelOf(arm));
  const boxes = arms.map((summary, y) => ({ ...summary, y })).filter(({ n }) => n > 0);
  const [lowest = 0, highest = 0] = [min(boxes, ({ p10 }) => p10), max(boxes, ({ p90 }) => p90)];
  const isLog = name === 'seconds' && lowest > 0 && highest / lowest > LOG_AXIS_RATIO;
  const isCount = name === 'attempted' || name === 'completed' || name === 'visits';
  const significant = pairs.filter((pair) => pair.significant);
  const brackets = (significant.length > MAX_BRACKETS ? [] : significant).flatMap(({ a, b }, index) => {
    const [y1, y2] = [arms.indexOf(a), arms.indexOf(b)];
    const dx = 16 + index * BRACKET_WIDTH;
    return [
      Plot.link([0], { x: highest, y1, y2, dx, strokeDasharray: '3 2', strokeWidth: 1 }),
      Plot.dot([y1, y2], { x: highest, y: (y: number) => y, dx, r: 2, fill: 'currentColor' }),
    ];
  });
  const band = { y1: ({ y }: { y: number }) => y - 0.3, y2: ({ y }: { y: number }) => y + 0.3 };

  return draw(`Box plot: ${LABELS[name]}`, {
    height: 56 + 36 * arms.length,
    marginTop: 10,
    marginLeft: marginFor(labels),
    marginRight: 30 + (brackets.length / 2) * BRACKET_WIDTH,
    x: {
      type: isLog ? 'log' : 'linear',
      label: LABELS[name] + (isLog ? ' (logarithmic)' : ''),
      labelAnchor: 'center',
      labelArrow: false,
      grid: true,
      ...(!isLog && { tickFormat: '~f' }),
      ...(isCount && {
        domain: [0, Math.max(1, highest)],
        ticks: clamp(Math.floor(highest), 1, 8),
        tickFormat: ',d',
      }),
    },
    y: {
      domain: [arms.length - 0.5, -0.5],
      ticks: [...labels.keys()],
      tickFormat: (y: number) => labels[y],
      tickSize: 0,
      label: null,
    },
    color: { type: 'identity' },
    marks: [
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
      brackets,
    ],
  });
}
