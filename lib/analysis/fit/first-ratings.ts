import { deviation, least, mean, sum } from 'd3-array';
import { clamp } from '../../core/arithmetic.ts';
import type { MemoryGame } from '../../core/engine/memory-game.ts';
import type { Level } from '../../core/level.ts';
import { MAX_DEVIATION, RATING_LIMIT, type Rating } from '../../core/rating/model.ts';
import type { Features } from './features.ts';
import { fitRidge, type Row, type Sample } from './ridge.ts';

export interface RatedLevel extends Partial<Rating> {
  id: string;
  skills: readonly string[];
  /** `unrated` is an unplayed level in a game with too few played ones to go by. */
  source: 'played' | 'given' | 'estimated' | 'unrated';
}

export interface FirstRatings {
  levels: RatedLevel[];
  /** How far estimates miss played levels that they were not fitted to, in points, and how far the mean does. */
  error: number | undefined;
  errorOfMean: number | undefined;
}

const FOLDS = 5;
/** The sizes of effect, in points, that cross-validation chooses among. */
const SPREADS = [0, 15, 50, 150, 400];
/** About how far levels lie from any line, which keeps the most played from outweighing the rest. */
const SCATTER = 150;
/** A rating that is mostly its first guess says nothing. */
const LEAST_RELIABILITY = 0.1;
const LEAST_DEVIATION = 60;
/** In standard deviations, so that one wild value gives no wild rating. */
const FEATURE_LIMIT = 4;

interface Measured extends Sample {
  /** The variance of the target that is due to few plays. */
  noise: number;
}

function createDescriber(features: Features): (level: Level) => Row {
  const scaled = Array.from(features, ([name, values]) => ({
    name,
    values,
    centre: mean(values.values()) ?? 0,
    scale: deviation(values.values()) || 1,
  }));
  return ({ id, skills }) => [
    ...skills.map((skill) => [`skill ${skill}`, 1] as const),
    ...scaled.map(({ name, values, centre, scale }) => {
      const score = ((values.get(id) ?? centre) - centre) / scale;
      return [`feature ${name}`, clamp(score || 0, -FEATURE_LIMIT, FEATURE_LIMIT)] as const;
    }),
  ];
}

/** What play alone says of a level. Its rating leans towards its first guess, which would flatten the line. */
function measure({ rules }: MemoryGame, level: Level, row: Row): Measured[] {
  const guess = rules.model.firstLevel(rules.terms, rules.settings.levelStart, level.seed);
  const { rating, deviation } = level.estimate;
  const reliability = 1 - (deviation / guess.deviation) ** 2;
  if (!level.learned || !(reliability >= LEAST_RELIABILITY)) return [];
  const noise = deviation ** 2 / reliability;
  const target = guess.rating + (rating - guess.rating) / reliability;
  return [{ row, target, noise, weight: 1 / (SCATTER ** 2 + noise) }];
}

function crossValidate(samples: readonly Measured[], spread: number): number {
  let excess = 0;
  for (let fold = 0; fold < FOLDS; fold++) {
    const predict = fitRidge(
      samples.filter((_, index) => index % FOLDS !== fold),
      spread,
    );
    for (const { row, target, weight, noise } of samples.filter((_, index) => index % FOLDS === fold)) {
      excess += weight * ((target - predict(row)) ** 2 - noise);
    }
  }
  return excess / sum(samples, ({ weight }) => weight);
}

/** Every level's rating. One that is neither played nor given is estimated from its skills and features. */
export function firstRatings(game: MemoryGame, features: Features): FirstRatings {
  const describe = createDescriber(features);
  const samples = [...game.levels.values()].flatMap((level) => measure(game, level, describe(level)));
  // Taking the noise out leaves a variance with this standard error. It is added back, so that luck claims nothing.
  const margin = Math.sqrt(2 / sum(samples, ({ noise }) => 1 / noise ** 2));
  const trials = (samples.length < FOLDS ? [] : SPREADS).map((spread) => {
    const variance = crossValidate(samples, spread);
    return { spread, variance, error: Math.sqrt(Math.max(0, variance) + margin) };
  });
  const best = least(trials, ({ variance }) => variance);
  const predict = fitRidge(samples, best?.spread ?? 0);

  const levels = Array.from(game.levels.values(), (level): RatedLevel => {
    const { id, skills, estimate, seed } = level;
    if (level.learned)
      return { id, skills, rating: estimate.rating, deviation: estimate.deviation, source: 'played' };
    if (seed.rating !== undefined) return { id, skills, ...seed, source: 'given' };
    if (!best) return { id, skills, ...seed, source: 'unrated' };
    return {
      id,
      skills,
      rating: clamp(predict(describe(level)), -RATING_LIMIT, RATING_LIMIT),
      deviation: seed.deviation ?? clamp(best.error, LEAST_DEVIATION, MAX_DEVIATION),
      source: 'estimated',
    };
  });
  return { levels, error: best?.error, errorOfMean: trials[0]?.error };
}
