import type { Offer } from '../../core/selection/reply.ts';

/** Of the levels that were served from the pool: tutorials, a fixed first level and retries are left out. */
export interface WinRates {
  desired: number;
  /** The mean true chance of a win. */
  actual: number;
  /** The mean distance of a served level's true chance from the desired one. */
  gap: number;
  /** The share whose forecast lay `HOPELESS` or more below the desired rate, and the share whose true chance did. */
  hopeless: number;
  trulyHopeless: number;
  /** The share that the player had played before. */
  repeats: number;
}

const HOPELESS = 0.3;

export class ServedLevels {
  #count = 0;
  readonly #sums: WinRates = { desired: 0, actual: 0, gap: 0, hopeless: 0, trulyHopeless: 0, repeats: 0 };

  /** `chance` is the true chance of a win. */
  add({ reason, winProbability, repeat }: Offer, desired: number, chance: number): void {
    if (reason === 'tutorial' || reason === 'first-level') return;
    const sums = this.#sums;
    this.#count++;
    sums.desired += desired;
    sums.actual += chance;
    sums.gap += Math.abs(chance - desired);
    sums.hopeless += Number(desired - winProbability >= HOPELESS);
    sums.trulyHopeless += Number(desired - chance >= HOPELESS);
    sums.repeats += Number(repeat);
  }

  summary(): WinRates | undefined {
    if (this.#count === 0) return undefined;
    const means = Object.entries(this.#sums).map(([name, sum]) => [name, sum / this.#count]);
    return Object.fromEntries(means);
  }
}
