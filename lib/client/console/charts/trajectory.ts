import { areaY, dot, line, type PlotOptions, ruleY } from '@observablehq/plot';
import type { Rating } from '../../../core/rating/model.ts';
import { describeResult, percent, points } from '../../../operator/wording.ts';
import type { LoggedOutcome } from '../../../service/play/log-routes.ts';
import { tone } from './chart.tsx';

const MAX_TICKS = 8;

function toneOf({ rated, result, verdict }: LoggedOutcome): string {
  if (!rated) return tone('muted');
  return tone((verdict ?? result) === 'win' ? 'fits' : 'tooHard');
}

/** `log` is in order. `rating` is the player's now, which a rebuild may have moved off the logged path. */
export function trajectoryChart(log: LoggedOutcome[], rating: number): PlotOptions {
  const path = [
    ...log.slice(0, 1).map(({ sequence, before }) => ({ sequence: sequence - 1, ...before })),
    ...log.map(({ sequence, after }) => ({ sequence, ...after })),
  ];
  return {
    height: 280,
    marginLeft: 44,
    ariaLabel: "The player's rating after each outcome, and the levels that they played",
    x: { label: 'Outcome', tickFormat: 'd', ticks: Math.min(MAX_TICKS, log.length) },
    y: { label: 'Rating', tickFormat: 'd', grid: true },
    marks: [
      areaY(path, {
        x: 'sequence',
        y1: (point: Rating) => point.rating - point.deviation,
        y2: (point: Rating) => point.rating + point.deviation,
        fill: tone('players'),
        fillOpacity: 0.13,
      }),
      ruleY([rating], { stroke: tone('tooEasy'), strokeDasharray: '4 4' }),
      line(path, { x: 'sequence', y: 'rating', stroke: tone('players'), strokeWidth: 2 }),
      dot(log, {
        x: 'sequence',
        y: ({ against }: LoggedOutcome) => against.rating,
        r: log.length > 100 ? 2 : 4,
        fill: toneOf,
        title: (outcome: LoggedOutcome) =>
          `${outcome.level}, rated ${points(outcome.against.rating)}\n${describeResult(outcome)}, ${percent(outcome.forecast)} forecast`,
        tip: true,
      }),
    ],
  };
}
