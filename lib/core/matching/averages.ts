import * as z from 'zod';
import { idSchema } from '../input.ts';
import type { MatchingSettings } from './settings.ts';
import { ageSchema, countLabels, countrySchema, labelSchema } from './traits.ts';

export const roundResultSchema = z.strictObject({
  round: idSchema.describe('It counts once for each player. It need not be registered.'),
  player: idSchema,
  kills: z.number().min(0).max(1e6).describe('Or whatever else the game scores.'),
  seconds: z.number().min(0.001).max(1e9).describe('How long the player was in the round.'),
  level: idSchema.optional(),
  mode: labelSchema.optional(),
  role: labelSchema.optional(),
  vehicle: labelSchema.optional(),
  // For `levelmatch retention` alone.
  roundSeconds: z.number().min(0.001).max(1e9).optional().describe('How long the whole round lasted.'),
  score: z.number().min(-1e15).max(1e15).optional(),
  rank: z.number().min(-1e15).max(1e15).optional(),
  age: ageSchema.optional(),
  country: countrySchema.optional(),
});
export type RoundResult = z.output<typeof roundResultSchema>;

/** A result in its player's journal. */
export interface RoundEntry extends RoundResult {
  /** As the round was registered, if it was, and the arm that it was filled for, if that is the player's. */
  setting?:
    | { [Name in 'platform' | 'level' | 'mode' | 'experiment' | 'arm']?: string | undefined }
    | undefined;
}

type Choice = 'level' | 'mode' | 'role' | 'vehicle';

/** Format 1 kept no length with a recent result. */
const ASSUMED_SECONDS = 600;

export interface RoundHistory {
  rounds: number;
  /** Newest first. */
  recent: (Pick<RoundResult, Choice> & { skill: number; seconds?: number })[];
}

export function addRoundResult(
  { recentRounds }: MatchingSettings,
  history: RoundHistory | undefined,
  { kills, seconds, level, mode, role, vehicle }: RoundResult,
): RoundHistory {
  const newest = { skill: kills / seconds, seconds, level, mode, role, vehicle };
  return {
    rounds: (history?.rounds ?? 0) + 1,
    recent: [newest, ...(history?.recent ?? [])].slice(0, recentRounds),
  };
}

export const averagesSchema = z.object({
  skill: z.number().optional().describe('Kills per second.'),
  level: z.string().optional(),
  mode: z.string().optional(),
  role: z.string().optional(),
  vehicle: z.string().optional(),
});

/** Weighted kills over weighted seconds, so that a short round says little, and of each choice the one with most weight. */
export function recentAverages(
  { recentRounds, decay }: MatchingSettings,
  history: RoundHistory | undefined,
): z.output<typeof averagesSchema> {
  if (!history) return {};
  const recent = history.recent.slice(0, recentRounds);
  const weightAt = (index: number): number => decay ** index;
  const weighted = (values: number[]): number =>
    values.reduce((sum, value, index) => sum + value * weightAt(index), 0);
  const favourite = (choice: Choice): string | undefined =>
    countLabels(
      recent.map((round) => round[choice]),
      weightAt,
    )[0]?.[0];
  return {
    skill:
      weighted(recent.map(({ skill, seconds = ASSUMED_SECONDS }) => skill * seconds)) /
      weighted(recent.map(({ seconds = ASSUMED_SECONDS }) => seconds)),
    level: favourite('level'),
    mode: favourite('mode'),
    role: favourite('role'),
    vehicle: favourite('vehicle'),
  };
}
