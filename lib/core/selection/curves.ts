import type { Curve, Part, Point } from './curve-settings.ts';

export interface Progress {
  rating: number;
  played: number;
}

/** Straight between the points, and level beyond them. */
function interpolate(points: readonly Point[], x: number): number {
  const index = points.findIndex(([at]) => at > x);
  const right = points.at(index) as Point;
  const left = points[index - 1];
  if (!left) return right[1];
  return left[1] + ((right[1] - left[1]) * (x - left[0])) / (right[0] - left[0]);
}

function partAt(part: Part, progress: Progress): number {
  if (typeof part === 'number') return part;
  const x = progress[part.over];
  switch (part.curve) {
    case 'logistic':
      return 1 / (1 + Math.exp(part.steepness * (x - part.midpoint)));
    case 'linear':
      return interpolate([part.from, part.to], x);
    case 'table':
      return interpolate(part.points, x);
    case 'exponential':
      return (
        part.towards + (part.from[1] - part.towards) * 0.5 ** (Math.max(0, x - part.from[0]) / part.halfLife)
      );
  }
}

export function curveAt(curve: Curve, progress: Progress): number {
  if (typeof curve === 'number' || !('of' in curve)) return partAt(curve, progress);
  if (curve.curve === 'product')
    return curve.of.reduce<number>((value, part) => value * partAt(part, progress), 1);
  const [first = 0, ...rest] = curve.of;
  return rest.reduce<number>((x, part) => partAt(part, { rating: x, played: x }), partAt(first, progress));
}
