import { boxPlot } from './box-plot.ts';
import { calibrationChart, LEAST_OUTCOMES_PER_POINT, progressChart, winRateChart } from './curves.ts';
import { completedHistogram, levelHistogram } from './histograms.ts';
import type { Markup } from './markup.ts';
import { type Measure, PER_WIN, PLAYER_MEASURES } from './measures.ts';
import { MAX_STEPS } from './series.ts';
import type { Study } from './study.ts';
import { trajectoryChart } from './trajectories.ts';

export const CHARTS = {
  progress: { draw: progressChart, caption: 'The share of players who completed at least so many levels.' },
  trajectories: {
    draw: trajectoryChart,
    caption:
      `The first ${MAX_STEPS} outcomes of three players, at the 50th, 75th and 90th percentile of outcomes played. The line is the ` +
      "player's rating after each. The marks are the levels' ratings: a dot for a win, a cross for a loss, a ring for the rest.",
  },
  'win-rate': {
    draw: winRateChart,
    caption:
      `The difficulty curve that players met, in bins of 50 points with ${LEAST_OUTCOMES_PER_POINT} outcomes or more. ` +
      "Where the settings say what an arm aimed at, a pale band is its desired win rate for a new player of each rating: in the arm's colour, or grey if all share it.",
  },
  'level-ratings': { draw: levelHistogram, caption: 'The ratings of the levels that were played.' },
  'completed-ratings': {
    draw: (study: Study, width: number) => completedHistogram(study, width, false),
    caption: 'The ratings of all completed levels.',
  },
  'completed-ratings-per-level': {
    draw: (study: Study, width: number) => completedHistogram(study, width, true),
    caption: 'The same, after dividing each bin by the number of levels in it.',
  },
  calibration: {
    draw: calibrationChart,
    caption:
      'How often players won against what was forecast, in ten bins, with 95% intervals. True forecasts lie on the diagonal.',
  },
};
export type ChartName = keyof typeof CHARTS;
export type FigureName = ChartName | `box-${Measure}`;

/** Every figure that a report can have, by its file's name. One that the study has no data for is undefined. */
export type Figures = ReadonlyMap<FigureName, Markup | undefined>;

export function drawFigures(study: Study, width: number): Figures {
  const boxes = ([...PLAYER_MEASURES, PER_WIN] as const).map((name) => {
    const result = study.measures.find((measure) => measure.name === name);
    return [`box-${name}`, result && boxPlot(result, width)] as const;
  });
  const charts = (Object.keys(CHARTS) as ChartName[]).map(
    (name) => [name, CHARTS[name].draw(study, width)] as const,
  );
  return new Map<FigureName, Markup | undefined>([...boxes, ...charts]);
}
