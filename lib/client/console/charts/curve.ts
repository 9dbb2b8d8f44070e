import { areaY, line, type PlotOptions } from '@observablehq/plot';
import { ticks } from 'd3-array';
import type { Curve } from '../../../core/selection/curve-settings.ts';
import { curveAt } from '../../../core/selection/curves.ts';
import type { Settings } from '../../../core/settings.ts';
import { tone, WIN_RATE_AXIS } from './chart.tsx';

const POINTS = 120;
const RATING_SPAN = 1000;
const PLAYS_SHOWN = 100;

function isOverPlays(curve: Curve): boolean {
  if (typeof curve === 'number') return false;
  return 'of' in curve ? curve.of.some(isOverPlays) : curve.over === 'played';
}

/** The draft's desired win rate with its window, beside the one in force. What is not on the axis is a newcomer's. */
export function curveChart(saved: Settings, draft: Settings): PlotOptions {
  const { rating } = draft.playerStart;
  const overPlays = isOverPlays(draft.desiredWinRate);
  const xs = overPlays
    ? ticks(0, PLAYS_SHOWN, POINTS)
    : ticks(rating - RATING_SPAN, rating + RATING_SPAN, POINTS);
  const rateOf =
    ({ desiredWinRate }: Settings) =>
    (x: number): number =>
      curveAt(desiredWinRate, overPlays ? { rating, played: x } : { rating: x, played: 0 });
  const x = (value: number): number => value;
  const drafted = rateOf(draft);
  return {
    height: 220,
    ariaLabel: 'The desired win rate',
    x: { label: overPlays ? 'Levels played' : "Player's rating", tickFormat: 'd' },
    y: { ...WIN_RATE_AXIS, label: 'Desired win rate' },
    marks: [
      areaY(xs, {
        x,
        y1: (at: number) => Math.max(0, drafted(at) - draft.window),
        y2: (at: number) => Math.min(1, drafted(at) + draft.window),
        fill: tone('players'),
        fillOpacity: 0.14,
      }),
      line(xs, { x, y: rateOf(saved), stroke: tone('muted'), strokeDasharray: '4 4' }),
      line(xs, { x, y: drafted, stroke: tone('players'), strokeWidth: 2 }),
    ],
  };
}
