import { dot, line, ruleX } from '@observablehq/plot';
import { sum } from 'd3-array';
import { wilsonBound } from '../../analysis/statistics/wilson.ts';
import type { CalibrationBin, Overview } from '../../service/console/schema.ts';
import { draw, tone, WIN_RATE_AXIS } from './chart.ts';
import { setText } from './dom.ts';
import { counted, percent, scope } from './format.ts';

const Z_95 = 1.96;

const bound = ({ outcomes, observed }: CalibrationBin, z: number): number =>
  wilsonBound(observed * outcomes, outcomes, z);

export function showCalibration({ calibration: { items, complete } }: Overview): void {
  const outcomes = sum(items.map((bin) => bin.outcomes));
  setText(
    'calibration-note',
    outcomes === 0
      ? 'No outcome has been rated yet.'
      : `From ${scope(outcomes, 'rated outcome', complete)}. True forecasts lie on the diagonal; bars are 95% intervals.`,
  );
  draw('calibration', {
    height: 310,
    ariaLabel: 'Forecast against observed win rate',
    x: { ...WIN_RATE_AXIS, label: 'Forecast' },
    y: { ...WIN_RATE_AXIS, label: 'Observed win rate' },
    r: { range: [2, 8] },
    marks: [
      line([0, 1], {
        x: (rate: number) => rate,
        y: (rate: number) => rate,
        strokeDasharray: '3 4',
        strokeWidth: 1,
      }),
      ruleX(items, {
        x: 'forecast',
        y1: (bin: CalibrationBin) => bound(bin, -Z_95),
        y2: (bin: CalibrationBin) => bound(bin, Z_95),
        stroke: tone('players'),
        strokeOpacity: 0.45,
      }),
      dot(items, {
        x: 'forecast',
        y: 'observed',
        r: 'outcomes',
        fill: tone('players'),
        title: (bin: CalibrationBin) =>
          `${counted(bin.outcomes, 'outcome')}\n${percent(bin.forecast)} forecast, ${percent(bin.observed)} observed`,
        tip: true,
      }),
    ],
  });
}
