import * as Plot from '@observablehq/plot';
import { bisectLeft, max, min, range, sum, tickStep } from 'd3-array';
import type { Sample } from '../statistics/sample.ts';
import type { Markup } from './markup.ts';
import { ACROSS, colourOf, draw, GAP, MARGIN_LEFT, plotBlock, stack, textBlock } from './plot.ts';
import type { Study } from './study.ts';

const BINS = 14;
const LEAST_SPAN = 100;
const RATING_AXIS = { ...ACROSS, label: 'Level rating', tickFormat: 'd' } as const;
const PANEL_HEIGHT = 70;

interface Bin {
  x1: number;
  x2: number;
  count: number;
}

/** Counts `sample` in round bins that are the same for the whole study. */
function binsOf({ levelRatings, arms }: Study, sample: Sample): Bin[] {
  const samples = [levelRatings, ...arms.map(({ completedRatings }) => completedRatings)];
  const [low = 0, high = 0] = [min(samples, (values) => values[0]), max(samples, (values) => values.at(-1))];
  const step = tickStep(low, Math.max(high, low + LEAST_SPAN), BINS);
  // A lone bin would fill the plot.
  const spare = Math.max(0, LEAST_SPAN - (high - low)) / 2;
  return range(Math.floor((low - spare) / step), Math.floor((high + spare) / step) + 1).map((index) => {
    const [x1, x2] = [index * step, (index + 1) * step];
    return { x1, x2, count: bisectLeft(sample, x2) - bisectLeft(sample, x1) };
  });
}

export function levelHistogram(study: Study, width: number): Markup | undefined {
  if (study.levelRatings.length === 0) return undefined;
  const bins = binsOf(study, study.levelRatings);
  return draw('Histogram of level ratings', {
    width,
    height: 240,
    marginLeft: MARGIN_LEFT,
    x: RATING_AXIS,
    y: {
      label: 'Levels',
      labelArrow: false,
      grid: true,
      tickFormat: '~s',
      ticks: Math.min(5, max(bins, ({ count }) => count) ?? 1),
    },
    marks: [
      Plot.rectY(bins, { x1: 'x1', x2: 'x2', y: 'count', fill: '#777', insetLeft: 1 }),
      Plot.ruleY([0]),
    ],
  });
}

/** With `perLevel`, each bin's wins are first divided by the levels in it. */
export function completedHistogram(study: Study, width: number, perLevel: boolean): Markup | undefined {
  if (study.arms.every(({ completedRatings }) => completedRatings.length === 0)) return undefined;
  const pool = binsOf(study, study.levelRatings);
  const bars = study.arms.map(({ completedRatings }) => {
    const bins = binsOf(study, completedRatings).map((bin, index) => ({
      ...bin,
      weight: perLevel ? bin.count / Math.max(1, pool[index]?.count ?? 0) : bin.count,
    }));
    const total = sum(bins, ({ weight }) => weight) || 1;
    return bins.map((bin) => ({ ...bin, share: (100 * bin.weight) / total }));
  });
  const domain = [0, max(bars.flat(), ({ share }) => share)];
  const panels = study.arms.flatMap(({ arm }, index) => {
    const hasAxis = index === study.arms.length - 1;
    const marginBottom = hasAxis ? 42 : 12;
    const plot = plotBlock({
      width,
      height: 6 + PANEL_HEIGHT + marginBottom,
      marginTop: 6,
      marginBottom,
      marginLeft: MARGIN_LEFT,
      marginRight: 20,
      x: { ...RATING_AXIS, axis: hasAxis ? 'bottom' : null },
      y: { label: null, domain, grid: true, ticks: 3 },
      marks: [
        Plot.rectY(bars[index], { x1: 'x1', x2: 'x2', y: 'share', fill: colourOf(index), insetLeft: 1 }),
        Plot.ruleY([0]),
      ],
    });
    return [textBlock(arm, width), plot];
  });
  const label = textBlock(`Completed levels${perLevel ? ', per level in the bin' : ''} (%)`, width, { x: 3 });
  return stack("Histograms of completed levels' ratings", width, [label, GAP, ...panels]);
}
