// The console bundles this, so it imports nothing.

/** One end of Wilson's interval for a share, `z` standard errors out: the lower if `z` is negative. */
export function wilsonBound(successes: number, trials: number, z: number): number {
  const spread = Math.sqrt((successes * (trials - successes)) / trials + z ** 2 / 4);
  return (successes + z ** 2 / 2 + z * spread) / (trials + z ** 2);
}
