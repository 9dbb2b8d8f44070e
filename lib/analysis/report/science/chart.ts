import * as Plot from '@observablehq/plot';
import { max, min } from 'd3-array';
import type { Markup } from '../markup.ts';
import { ACROSS, colourOf, GAP, MARGIN_LEFT, plotBlock, stack, textBlock } from '../plot.ts';
import { CONFIDENCE_BINS, type PoolResults, type Science } from './results.ts';

const FILLS = { agreed: colourOf(0), disputed: colourOf(1) } as const;
/** The axis starts here, unless some task is less sure. */
const USUAL_START = 0.5;

interface Bar {
  x1: number;
  x2: number;
  tasks: number;
  fill: string;
}

function barsOf({ bins }: PoolResults): Bar[] {
  return (['agreed', 'disputed'] as const)
    .flatMap((state) =>
      bins[state].map((tasks, bin) => ({
        x1: bin / CONFIDENCE_BINS,
        x2: (bin + 1) / CONFIDENCE_BINS,
        tasks,
        fill: FILLS[state],
      })),
    )
    .filter(({ tasks }) => tasks > 0);
}

/** A histogram for each pool, of the confidence of its agreed and disputed tasks. */
export function confidenceChart({ pools }: Science, width: number): Markup | undefined {
  const panels = pools
    .map((pool) => ({ pool: pool.pool, bars: barsOf(pool) }))
    .filter(({ bars }) => bars.length > 0);
  if (panels.length === 0) return undefined;
  const start = Math.min(USUAL_START, min(panels, ({ bars }) => min(bars, ({ x1 }) => x1)) ?? 1);
  const blocks = panels.flatMap(({ pool, bars }) => [
    GAP,
    textBlock(`Tasks in ${pool}`, width),
    plotBlock({
      width,
      height: 150,
      marginTop: 8,
      marginLeft: MARGIN_LEFT,
      marginRight: 20,
      x: { ...ACROSS, label: 'Confidence', domain: [start, 1], tickFormat: '.0%', ticks: 5 },
      y: {
        label: null,
        grid: true,
        tickFormat: '~s',
        ticks: Math.min(3, max(bars, (bar) => bar.tasks) ?? 1),
      },
      marks: [
        Plot.rectY(bars, { x1: 'x1', x2: 'x2', y: 'tasks', fill: 'fill', insetLeft: 1 }),
        Plot.ruleY([0]),
      ],
    }),
  ]);
  return stack("Histograms of tasks' confidence", width, blocks);
}
