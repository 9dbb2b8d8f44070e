// The client bundles this, so it must not import zod.

export function clamp(value: number, min: number, max: number): number {
  return Math.min(max, Math.max(min, value));
}

/** In Node 20, `** 2` is a call to `pow`. */
export function square(value: number): number {
  return value * value;
}

/** `Math.round`, without the branch that makes it several times slower. It never gives -0, which JSON cannot hold. */
export function nearest(value: number): number {
  return Math.floor(value + 0.5);
}
