import * as Plot from '@observablehq/plot';
import { bisectLeft, extent, max, range } from 'd3-array';
import type { Curve } from '../../core/selection/curve-settings.ts';
import { curveAt } from '../../core/selection/curves.ts';
import { settingsOfArm } from '../../core/settings.ts';
import { shareInterval } from '../statistics/intervals.ts';
import { quantile, toSample } from '../statistics/sample.ts';
import type { Markup } from './markup.ts';
import {
  ACROSS,
  colourOf,
  dashOf,
  draw,
  GAP,
  MARGIN_LEFT,
  plotBlock,
  ratingDomain,
  stack,
  textBlock,
} from './plot.ts';
import type { Study } from './study.ts';

const LEAST_LEVELS_SHOWN = 15;
const MAX_POINTS = 200;
export const LEAST_OUTCOMES_PER_POINT = 20;
const PERCENT = { domain: [0, 100], percent: true, labelArrow: false, grid: true };

/** One line for each arm, with a key. */
function drawLines(
  title: string,
  study: Study,
  lines: [number, number][][],
  options: Plot.PlotOptions & { width: number },
): Markup {
  const { width } = options;
  const drawn = lines.map((points, arm) => [
    Plot.line(points, { stroke: colourOf(arm), strokeDasharray: dashOf(arm), strokeWidth: 2 }),
    points.length <= 2 * LEAST_LEVELS_SHOWN ? Plot.dot(points, { fill: colourOf(arm), r: 2 }) : undefined,
  ]);
  const key = study.arms.length > 1 ? study.arms.map(({ arm }, line) => textBlock(arm, width, { line })) : [];
  return stack(title, width, [
    plotBlock({
      height: 300,
      marginLeft: MARGIN_LEFT,
      marginRight: 20,
      ...options,
      marks: [options.marks, drawn, Plot.ruleY([0])],
    }),
    GAP,
    ...key,
  ]);
}

export function progressChart(study: Study, width: number): Markup | undefined {
  const samples = study.arms.map(({ players }) =>
    toSample(players.filter(({ included }) => included).map(({ completed }) => completed)),
  );
  const most = max(samples, (sample) => quantile(sample, 0.9));
  if (most === undefined) return undefined;
  const last = Math.max(LEAST_LEVELS_SHOWN, most);
  const counts = range(0, last + 1, Math.ceil(last / MAX_POINTS));
  const lines = samples.map((sample) =>
    sample.length > 0
      ? counts.map((n): [number, number] => [n, 1 - bisectLeft(sample, n) / sample.length])
      : [],
  );
  return drawLines('Share of players who completed at least so many levels', study, lines, {
    width,
    x: { ...ACROSS, label: 'Levels completed, at least' },
    y: { ...PERCENT, label: 'Players (%)' },
  });
}

/** Nothing where the settings do not say what the arm aimed at, or where it is served with no aim. */
function desiredCurve({ settings, hasSettings, arms }: Study, name: string): Curve | undefined {
  const arm = settings.experiment?.arms?.find((planned) => planned.name === name);
  if (!hasSettings || (!arm && arms.length > 1)) return undefined;
  const { policy, pools, desiredWinRate } = arm ? settingsOfArm(settings, arm) : settings;
  const ofPools = Object.values(pools).map((pool) => pool.policy ?? policy);
  const aims = (ofPools.length > 0 ? ofPools : [policy]).some(
    (used) => used === 'windowed' || used === 'closest',
  );
  return aims ? desiredWinRate : undefined;
}

export function winRateChart(study: Study, width: number): Markup | undefined {
  const lines = study.arms.map(({ byRating }) =>
    [...byRating]
      .filter(([, { trials }]) => trials >= LEAST_OUTCOMES_PER_POINT)
      .map(([rating, { wins, trials }]): [number, number] => [rating, wins / trials])
      .sort(([a], [b]) => a - b),
  );
  const [low, high] = extent(lines.flat(), ([rating]) => rating);
  if (low === undefined) return undefined;
  const domain = ratingDomain(low, high);
  const curves = study.arms.map(({ arm }) => desiredCurve(study, arm));
  const isShared = new Set(curves.map((curve) => JSON.stringify(curve))).size === 1;
  const bands = (isShared ? curves.slice(0, 1) : curves).map((curve, arm) =>
    curve === undefined
      ? undefined
      : Plot.line(
          range(domain[0], domain[1] + 1, 10).map((rating) => [
            rating,
            curveAt(curve, { rating, played: 0 }),
          ]),
          {
            ariaDescription: 'Desired win rate',
            stroke: isShared ? '#777' : colourOf(arm),
            strokeOpacity: 0.3,
            strokeWidth: 6,
          },
        ),
  );
  return drawLines("Win rate by the player's rating", study, lines, {
    width,
    x: { ...ACROSS, domain, label: 'Player rating', tickFormat: 'd' },
    y: { ...PERCENT, label: 'Wins (%)' },
    marks: bands,
  });
}

export function calibrationChart({ calibration }: Study, width: number): Markup | undefined {
  if (calibration.length === 0) return undefined;
  const points = calibration.map(({ forecast, wins, count }) => ({
    forecast,
    share: wins / count,
    ...shareInterval(wins, count),
  }));
  const side = Math.min(width, 380);
  return draw('Calibration of the forecasts', {
    width: side,
    height: side,
    x: { ...PERCENT, ...ACROSS, label: 'Forecast chance of a win (%)' },
    y: { ...PERCENT, label: 'Wins (%)' },
    marks: [
      Plot.line(
        [
          [0, 0],
          [1, 1],
        ],
        { stroke: '#999', strokeDasharray: '4 3' },
      ),
      Plot.ruleX(points, { x: 'forecast', y1: 'low', y2: 'high', stroke: colourOf(0) }),
      Plot.dot(points, { x: 'forecast', y: 'share', fill: colourOf(0) }),
    ],
  });
}
