import { dot, line, type PlotOptions, ruleX } from '@observablehq/plot';
import { count } from '../../../analysis/count.ts';
import { wilsonBound } from '../../../analysis/statistics/wilson.ts';
import { percent } from '../../../operator/wording.ts';
import type { CalibrationBin } from '../../../service/console/schema.ts';
import { tone, WIN_RATE_AXIS } from './chart.tsx';

const Z_95 = 1.96;

const bound = ({ outcomes, observed }: CalibrationBin, z: number): number =>
  wilsonBound(observed * outcomes, outcomes, z);

export function calibrationChart(items: CalibrationBin[]): PlotOptions {
  return {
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
          `${count(bin.outcomes, 'outcome')}\n${percent(bin.forecast)} forecast, ${percent(bin.observed)} observed`,
        tip: true,
      }),
    ],
  };
}
