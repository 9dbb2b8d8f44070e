import { nearest } from '../../core/arithmetic.ts';
import { quantile, type Sample, toSample } from '../statistics/sample.ts';
import type { Ledger } from './ledger.ts';
import type { Measured, MeasuredPlayer } from './players.ts';

const EXAMPLE_QUANTILES = [0.5, 0.75, 0.9];
/** More marks than this would touch in a panel of the figure. */
export const MAX_STEPS = 30;
const RATING_BIN = 50;

export interface Step {
  ratingAfter: number;
  levelRating: number;
  result: string;
}

/** What the figures need of one arm's included players, beyond their measures. */
export interface ArmSeries {
  completedRatings: Sample;
  /** The first outcomes of the players at the 50th, 75th and 90th percentile of outcomes played. */
  examples: Step[][];
  /** Wins and losses by the rating that the player had reached, from their second outcome on. */
  byRating: Map<number, { wins: number; trials: number }>;
}

function chooseExamples(players: readonly MeasuredPlayer[]): Set<MeasuredPlayer> {
  const candidates = players.filter(({ included, outcomes }) => included && outcomes > 0);
  const lengths = toSample(candidates.map(({ outcomes }) => outcomes));
  const chosen = new Set<MeasuredPlayer>();
  for (const share of EXAMPLE_QUANTILES) {
    const least = quantile(lengths, share) ?? 0;
    const length = lengths.find((value) => value >= least);
    const player = candidates.find((candidate) => candidate.outcomes === length && !chosen.has(candidate));
    if (player) chosen.add(player);
  }
  return chosen;
}

/** `levelRatings` has the latest rating of each level that was played. */
export function collectSeries(
  ledger: Ledger,
  { forEachCounted }: Measured,
  arms: readonly (readonly MeasuredPlayer[])[],
): { arms: ArmSeries[]; levelRatings: Sample } {
  const armOf = new Int8Array(ledger.players.length).fill(-1);
  const stepsOf = new Map<number, Step[]>();
  const drafts = arms.map((players, index) => {
    let wins = 0;
    for (const { included, participant, completed } of players) {
      if (!included) continue;
      armOf[participant.index] = index;
      wins += completed;
    }
    const examples = Array.from(chooseExamples(players), ({ participant }) => {
      const steps: Step[] = [];
      stepsOf.set(participant.index, steps);
      return steps;
    });
    return {
      ratings: new Float64Array(wins),
      filled: 0,
      examples,
      byRating: new Map() as ArmSeries['byRating'],
    };
  });
  const levelRatings = new Float64Array(ledger.levels.length).fill(Number.NaN);
  const levelTimes = new Float64Array(ledger.levels.length);
  const playerRatings = new Float64Array(ledger.players.length).fill(Number.NaN);

  forEachCounted(({ row, level, result, player: { index } }) => {
    const levelRating = ledger.levelRating.at(row);
    const ratingAfter = ledger.ratingAfter.at(row);
    const time = ledger.time.at(row) || 0;
    if (time >= (levelTimes[level.index] as number)) {
      levelTimes[level.index] = time;
      levelRatings[level.index] = levelRating;
    }
    const draft = drafts[armOf[index] as number];
    if (!draft) return;
    if (result === 'win') draft.ratings[draft.filled++] = levelRating;
    const steps = stepsOf.get(index);
    if (steps && steps.length < MAX_STEPS) steps.push({ ratingAfter, levelRating, result });

    const bin = nearest((playerRatings[index] as number) / RATING_BIN) * RATING_BIN;
    playerRatings[index] = ratingAfter;
    if (Number.isNaN(bin) || (result !== 'win' && result !== 'loss')) return;
    const tally = draft.byRating.get(bin) ?? { wins: 0, trials: 0 };
    if (tally.trials++ === 0) draft.byRating.set(bin, tally);
    if (result === 'win') tally.wins++;
  });

  return {
    arms: drafts.map(({ ratings, examples, byRating }) => ({
      completedRatings: toSample(ratings),
      examples,
      byRating,
    })),
    levelRatings: toSample(levelRatings.filter(Number.isFinite)),
  };
}
