import type { OutcomeRecord } from '../core/outcome.ts';

const CALIBRATION_BINS = 10;
/** Forecasts within one bin count as tied for the AUC. */
const FINE_BINS = 4000;
/** Keeps a forecast of exactly 0 or 1 from making the log loss infinite. */
const LEAST_PROBABILITY = 1e-15;

export interface CalibrationBin {
  count: number;
  wins: number;
  /** The mean forecast. */
  forecast: number;
}

/** A score is undefined when there is nothing to compute it from. */
export interface ScoreSummary {
  count: number;
  logLoss: number | undefined;
  /** The gap between forecast and win rate in ten equal bins, averaged by their counts. */
  calibrationError: number | undefined;
  auc: number | undefined;
}

interface FineBin {
  count: number;
  wins: number;
  forecastSum: number;
}

/** Scores forecasts of wins as they stream past, in constant memory. */
export class Scores {
  readonly #bins: FineBin[] = Array.from({ length: FINE_BINS }, () => ({
    count: 0,
    wins: 0,
    forecastSum: 0,
  }));
  #count = 0;
  #loss = 0;

  add(forecast: number, won: boolean): void {
    const bin = this.#bins[Math.min(FINE_BINS - 1, Math.floor(forecast * FINE_BINS))];
    if (!bin || forecast > 1) throw new RangeError(`a forecast must be from 0 to 1, not ${forecast}`);
    bin.count++;
    bin.forecastSum += forecast;
    if (won) bin.wins++;
    this.#count++;
    this.#loss -= Math.log(Math.max(LEAST_PROBABILITY, won ? forecast : 1 - forecast));
  }

  /** Scores a win or a loss, and ignores other results. */
  addRecord({ outcome, verdict, forecast }: OutcomeRecord): void {
    const result = verdict ?? outcome.result;
    if (result === 'win' || result === 'loss') this.add(forecast, result === 'win');
  }

  /** The bins that hold a forecast, from the lowest. */
  calibration(): CalibrationBin[] {
    const width = FINE_BINS / CALIBRATION_BINS;
    return Array.from({ length: CALIBRATION_BINS }, (_, index) => {
      const bins = this.#bins.slice(index * width, (index + 1) * width);
      const total = (field: keyof FineBin): number => bins.reduce((sum, bin) => sum + bin[field], 0);
      return { count: total('count'), wins: total('wins'), forecast: total('forecastSum') / total('count') };
    }).filter(({ count }) => count > 0);
  }

  summary(): ScoreSummary {
    const count = this.#count;
    if (count === 0) return { count, logLoss: undefined, calibrationError: undefined, auc: undefined };
    const gaps = this.calibration().reduce(
      (sum, bin) => sum + Math.abs(bin.forecast * bin.count - bin.wins),
      0,
    );
    return { count, logLoss: this.#loss / count, calibrationError: gaps / count, auc: this.#auc() };
  }

  #auc(): number | undefined {
    let lossesBelow = 0;
    let orderedPairs = 0;
    for (const { count, wins } of this.#bins) {
      orderedPairs += wins * (lossesBelow + (count - wins) / 2);
      lossesBelow += count - wins;
    }
    const pairs = lossesBelow * (this.#count - lossesBelow);
    return pairs > 0 ? orderedPairs / pairs : undefined;
  }
}
