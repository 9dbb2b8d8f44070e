import * as Plot from '@observablehq/plot';
import { extent, max } from 'd3-array';
import type { Markup } from './markup.ts';
import {
  ACROSS,
  type Block,
  colourOf,
  GAP,
  MARGIN_LEFT,
  plotBlock,
  ratingDomain,
  stack,
  textBlock,
  WIDTH,
} from './plot.ts';
import type { Step } from './series.ts';
import type { Study } from './study.ts';

const PANEL_HEIGHT = 90;
const AXIS_HEIGHT = 40;

export function trajectoryChart({ arms }: Study, width: number): Markup | undefined {
  const all = arms.flatMap(({ examples }) => examples);
  const [low, high] = extent(
    all.flat().flatMap(({ ratingAfter, levelRating }) => [ratingAfter, levelRating]),
  );
  if (low === undefined) return undefined;
  const longest = Math.max(2, max(all, ({ length }) => length) ?? 0);
  // Side by side on a phone, the marks would run together.
  const across = width < WIDTH ? 1 : (max(arms, ({ examples }) => examples.length) ?? 1);
  const played = arms.map((arm, index) => ({ ...arm, index })).filter(({ examples }) => examples.length > 0);

  const panels = (examples: Step[][], arm: number, hasAxis: boolean): Block => {
    const steps = examples.flatMap((example, fx) =>
      example.map((step, index) => ({ ...step, fx, x: index + 1 })),
    );
    const place = { x: 'x', fx: 'fx' };
    const levels = (results: string[], style: Plot.DotOptions): Plot.Dot =>
      Plot.dot(
        steps.filter(({ result }) => results.includes(result)),
        { ...place, y: 'levelRating', r: 1.9, strokeWidth: 1, ...style },
      );
    const marginBottom = hasAxis ? AXIS_HEIGHT : 8;
    return plotBlock({
      width,
      height: 2 + PANEL_HEIGHT + marginBottom,
      marginTop: 2,
      marginBottom,
      marginLeft: MARGIN_LEFT,
      marginRight: 8,
      x: {
        ...ACROSS,
        axis: hasAxis ? 'bottom' : null,
        label: 'Outcome',
        domain: [1, longest],
        ticks: Math.min(3, longest - 1),
        inset: 8,
        tickFormat: 'd',
      },
      y: { label: null, domain: ratingDomain(low, high), ticks: 3, inset: 6, tickFormat: 'd' },
      fx: { axis: null, domain: Array.from({ length: across }, (_, fx) => fx), padding: 0.03 },
      marks: [
        Plot.frame({ stroke: '#ccc' }),
        Plot.line(steps, { ...place, y: 'ratingAfter', stroke: colourOf(arm), strokeWidth: 2 }),
        levels(['win'], { fill: 'currentColor' }),
        levels(['loss'], { symbol: 'times', r: 2.4 }),
        levels(['skip', 'done'], { stroke: '#777' }),
      ],
    });
  };
  const blocks = played.flatMap(({ arm, examples, index }, place) => {
    const rows = across === 1 ? examples.map((example) => [example]) : [examples];
    const isLast = (row: number): boolean => place === played.length - 1 && row === rows.length - 1;
    return [textBlock(arm, width), ...rows.map((row, at) => panels(row, index, isLast(at)))];
  });
  return stack('Example trajectories', width, [textBlock('Rating', width, { x: 3 }), GAP, ...blocks]);
}
