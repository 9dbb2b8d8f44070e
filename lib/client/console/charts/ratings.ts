import { areaY, binX, dot, line, type PlotOptions, rectY, ruleX, ruleY } from '@observablehq/plot';
import { count } from '../../../analysis/count.ts';
import { percent, points } from '../../../operator/wording.ts';
import type { NextPick, Overview } from '../../../service/console/schema.ts';
import { tone, WIN_RATE_AXIS } from './chart.tsx';

const BARS = 36;

type CurvePoint = Overview['curve'][number];

function ratingAxis({ curve }: Overview): { domain: [number, number]; label: string; tickFormat: string } {
  return { domain: [curve[0]?.rating ?? 0, curve.at(-1)?.rating ?? 0], label: 'Rating', tickFormat: 'd' };
}

/** Players above the axis and levels below it, each as a share of its own kind. */
export function histogramChart(overview: Overview, inPlay: { rating: number }[]): PlotOptions {
  const { players } = overview;
  const x = ratingAxis(overview);
  const [low, high] = x.domain;
  const thresholds = Array.from({ length: BARS + 1 }, (_, bar) => low + ((high - low) * bar) / BARS);
  const histogram = (
    items: { rating: number }[],
    noun: 'player' | 'level',
    sign: number,
  ): ReturnType<typeof rectY> =>
    rectY(items, {
      ...binX(
        {
          y: (bin: unknown[]) => (sign * bin.length) / items.length,
          title: (bin: unknown[]) => count(bin.length, noun),
        },
        { x: 'rating', thresholds },
      ),
      fill: tone(`${noun}s`),
    });

  return {
    height: 210,
    ariaLabel: 'Histograms of player and level ratings',
    x,
    y: {
      label: 'Share',
      labelArrow: 'none',
      grid: true,
      ticks: 5,
      tickFormat: (share: number) => percent(Math.abs(share)),
    },
    marks: [histogram(players.items, 'player', 1), histogram(inPlay, 'level', -1), ruleY([0])],
  };
}

export function describeMisfits(picks: NextPick[]): string {
  const clauses = Object.entries({
    tooHard: 'would get one too hard',
    tooEasy: 'would get one too easy',
    nothing: 'would get none at all',
  }).flatMap(([fit, clause]) => {
    const ratings = picks.filter((pick) => pick.fit === fit).map(({ rating }) => rating);
    if (ratings.length === 0) return [];
    const range = new Set([Math.min(...ratings), Math.max(...ratings)].map(points));
    return [`${ratings.length} (rated ${[...range].join(' to ')}) ${clause}`];
  });
  return clauses.length > 0 ? `${clauses.join('; ')}.` : 'Each would get one that fits.';
}

export function picksChart(overview: Overview): PlotOptions {
  const { picks, curve, window } = overview;
  return {
    height: 240,
    ariaLabel: "The desired win rate, and the chance of winning each player's next level",
    x: ratingAxis(overview),
    y: { ...WIN_RATE_AXIS, label: 'Chance of a win' },
    marks: [
      areaY(curve, {
        x: 'rating',
        y1: ({ desiredWinRate }: CurvePoint) => Math.max(0, desiredWinRate - window),
        y2: ({ desiredWinRate }: CurvePoint) => Math.min(1, desiredWinRate + window),
        fill: tone('players'),
        fillOpacity: 0.14,
      }),
      line(curve, { x: 'rating', y: 'desiredWinRate', stroke: tone('players') }),
      // Each player has a desired rate of their own, which an arm or their experience may take off the curve.
      ruleX(picks.items, {
        x: 'rating',
        y1: 'desiredWinRate',
        y2: ({ winProbability }: NextPick) => winProbability ?? 0,
        strokeOpacity: 0.35,
      }),
      dot(picks.items, {
        x: 'rating',
        y: ({ winProbability }: NextPick) => winProbability ?? 0,
        fill: ({ fit }: NextPick) => tone(fit === 'nothing' ? 'muted' : fit),
        stroke: tone('card'),
        strokeWidth: 1,
        r: 4.5,
        title: ({ player, winProbability, desiredWinRate }: NextPick) =>
          `${player}\n${winProbability === undefined ? 'No level' : percent(winProbability)}, ${percent(desiredWinRate)} desired`,
        tip: true,
      }),
    ],
  };
}
