import { ENVIRONMENT } from './environment.ts';

/** How long to allow for what is not read from its source, in seconds. */
export interface Lag {
  /** Before a written level is in the indexes. It usually takes a fraction of a second. */
  indexes: number;
  /** Before a queue's counts show a message. */
  counts: number;
}

export const NO_LAG: Lag = { indexes: 0, counts: 0 };
const ON_AWS: Lag = { indexes: 3, counts: 60 };

/** Only the embedded runtime sets the variable, since it knows its own lag. */
export function lagOfEnvironment(): Lag {
  const seconds = process.env[ENVIRONMENT.localLag];
  return seconds ? { indexes: Number(seconds), counts: Number(seconds) } : ON_AWS;
}
