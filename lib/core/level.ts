import * as z from 'zod';
import type { Belief } from './consensus/belief.ts';
import { dataSchema, idSchema, slugSchema } from './input.ts';
import { deviationSchema, type Estimate, type Rating, ratingSchema } from './rating/model.ts';
import type { Recent } from './recent.ts';
import type { Rules } from './rules.ts';
import type { Task } from './science/task.ts';
import { DEFAULT_POOL } from './selection/constants.ts';
import { MAX_SKILLS, skillSchema } from './selection/skills.ts';
import { countResults, EMPTY_TALLY, type Tally } from './tally.ts';

export const MAX_LEVEL_DATA_BYTES = 16_384;

/** Adds a level or changes one. A field that is left out keeps its value. */
export const levelEditSchema = z.strictObject({
  id: idSchema,
  rating: ratingSchema
    .optional()
    .describe('A first guess. It never overrides a rating learned from play, except with a new `revision`.'),
  deviation: deviationSchema.optional(),
  skills: z.array(skillSchema).max(MAX_SKILLS).optional(),
  pool: slugSchema.optional(),
  retireAfter: z
    .int()
    .min(1)
    .nullable()
    .optional()
    .describe('It retires once this many different players have a result on it; null for never.'),
  revision: z
    .union([z.int(), idSchema])
    .optional()
    .describe('Change it when the level itself changes: its rating becomes uncertain again.'),
  gold: idSchema
    .nullable()
    .optional()
    .describe('Its known answer, which an `answer` is judged by; null for none.'),
  active: z.boolean().optional().describe('False withdraws the level.'),
  data: dataSchema(MAX_LEVEL_DATA_BYTES).optional(),
});
export type LevelEdit = z.output<typeof levelEditSchema>;

export interface Level {
  id: string;
  /** A small number, unique in the game, that stands for the level in players' bitmaps. */
  ordinal: number;
  estimate: Estimate;
  tally: Tally;
  /** The catalogue's own guess at the rating, which a rebuild starts from. */
  seed: Partial<Rating>;
  /** Whether outcomes have moved the rating. */
  learned: boolean;
  skills: readonly string[];
  pool: string;
  active: boolean;
  retireAfter?: number | undefined;
  revision?: number | string | undefined;
  gold?: string | undefined;
  /** The results that count towards retirement. Absent from a level of format 1, where all of them did. */
  results?: number | undefined;
  /** The latest players whose results have counted. */
  counted?: Recent | undefined;
  /** From a task's first answer on. */
  consensus?: Task | undefined;
  /** A gold level's mock task, which shows how often a sure answer is wrong. */
  trial?: Belief | undefined;
  /** The highest score that a trusted key has reported. `ref` names its outcome without naming the player. */
  best?: { score: number; ref: string } | undefined;
}

export function createLevel(rules: Rules, id: string, ordinal: number): Level {
  return {
    id,
    ordinal,
    estimate: rules.model.firstLevel(rules.terms, rules.settings.levelStart, {}),
    tally: EMPTY_TALLY,
    seed: {},
    learned: false,
    skills: [],
    pool: DEFAULT_POOL,
    active: true,
    retireAfter: undefined,
    revision: undefined,
    gold: undefined,
    results: undefined,
    counted: undefined,
    consensus: undefined,
    trial: undefined,
    best: undefined,
  };
}

export function editLevel(rules: Rules, level: Level, edit: LevelEdit): Level {
  const seed = {
    rating: edit.rating ?? level.seed.rating,
    deviation: edit.deviation ?? level.seed.deviation,
  };
  const revision = edit.revision ?? level.revision;
  return {
    ...level,
    estimate: editEstimate(rules, level, seed, String(revision) !== String(level.revision)),
    seed,
    skills: edit.skills ? [...new Set(edit.skills)] : level.skills,
    pool: edit.pool ?? level.pool,
    active: edit.active ?? level.active,
    retireAfter: edit.retireAfter === null ? undefined : (edit.retireAfter ?? level.retireAfter),
    revision,
    gold: edit.gold === null ? undefined : (edit.gold ?? level.gold),
  };
}

function editEstimate(rules: Rules, level: Level, seed: Partial<Rating>, revised: boolean): Estimate {
  const startFrom = (guess: Partial<Rating>): Estimate =>
    rules.model.firstLevel(rules.terms, rules.settings.levelStart, guess);
  const newRating = seed.rating !== level.seed.rating;
  const newDeviation = seed.deviation !== level.seed.deviation;
  if (!level.learned) return newRating || newDeviation ? startFrom(seed) : level.estimate;
  if (!revised) return level.estimate;
  // A catalogue is often posted whole, so a guess that it merely repeats says nothing about the revision.
  return startFrom({
    rating: newRating ? seed.rating : level.estimate.rating,
    deviation: newDeviation ? seed.deviation : undefined,
  });
}

export function countedResults(level: Level): number {
  return level.results ?? countResults(level.tally);
}

/** How many more results will retire it. Consensus has its own rule for that, and gold never retires. */
export function resultsToGo(level: Level): number {
  if (level.gold !== undefined) return Infinity;
  if (level.consensus) return level.consensus.state === 'open' ? Infinity : 0;
  return level.retireAfter === undefined ? Infinity : level.retireAfter - countedResults(level);
}

export function isRetired(level: Level): boolean {
  return resultsToGo(level) <= 0;
}

export function isServable(level: Level): boolean {
  return level.active && !isRetired(level);
}

/** A spread would take most of an outcome's time in Node 20. The compiler checks that no field is missing. */
export function copyLevel(level: Level): Level {
  const {
    id,
    ordinal,
    estimate,
    tally,
    seed,
    learned,
    skills,
    pool,
    active,
    retireAfter,
    revision,
    gold,
    results,
    counted,
    consensus,
    trial,
    best,
  } = level;
  return {
    id,
    ordinal,
    estimate,
    tally,
    seed,
    learned,
    skills,
    pool,
    active,
    retireAfter,
    revision,
    gold,
    results,
    counted,
    consensus,
    trial,
    best,
  } satisfies Record<keyof Level, unknown>;
}
