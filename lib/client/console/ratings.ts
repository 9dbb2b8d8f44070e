import { areaY, binX, dot, line, rectY, ruleY } from '@observablehq/plot';
import type { NextPick, Overview } from '../../service/console/schema.ts';
import { draw, tone, WIN_RATE_AXIS } from './chart.ts';
import { setText } from './dom.ts';
import { counted, percent, points, scope } from './format.ts';

const BARS = 36;

type CurvePoint = Overview['curve'][number];

function ratingAxis({ curve }: Overview): { domain: [number, number]; label: string; tickFormat: string } {
  return { domain: [curve[0]?.rating ?? 0, curve.at(-1)?.rating ?? 0], label: 'Rating', tickFormat: 'd' };
}

/** Players above the axis and levels below it, each as a share of its own kind. */
export function showHistograms(overview: Overview): void {
  const { players, levels, pool } = overview;
  const inPlay = levels.items.filter((level) => level.pool === pool && level.active && !level.retired);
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
          title: (bin: unknown[]) => counted(bin.length, noun),
        },
        { x: 'rating', thresholds },
      ),
      fill: tone(`${noun}s`),
    });

  const shown = `${scope(players.items.length, 'player', players.complete)} and ${scope(inPlay.length, 'level', levels.complete)}`;
  setText('ratings-note', `From ${shown} in play in the pool “${pool}”.`);
  draw('histograms', {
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
  });
}

function describeMisfits(picks: NextPick[]): string {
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

export function showPicks(overview: Overview): void {
  const { picks, curve, window } = overview;
  setText(
    'picks-note',
    picks.items.length === 0
      ? 'Nobody has played yet.'
      : `The next level of ${scope(picks.items.length, 'player', picks.complete)}. ${describeMisfits(picks.items)}`,
  );
  draw('picks', {
    height: 240,
    ariaLabel: "The desired win rate, and the chance of winning each player's next level",
    x: ratingAxis(overview),
    y: { ...WIN_RATE_AXIS, label: 'Chance of a win' },
    marks: [
      areaY(curve, {
        x: 'rating',
        y1: ({ desiredWinRate }: CurvePoint) => Math.max(0, desiredWinRate - window),
        y2: ({ desiredWinRate }: CurvePoint) => Math.min(1, desiredWinRate + window),
        fillOpacity: 0.14,
      }),
      line(curve, { x: 'rating', y: 'desiredWinRate' }),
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
  });
}
