import * as z from 'zod';
import { componentsSchema, viewProfile } from '../components/profile.ts';
import { idSchema } from '../input.ts';
import { isRetired, type Level } from '../level.ts';
import type { Player } from '../player.ts';

const ratedViewSchema = z.object({
  id: idSchema,
  rating: z.number(),
  deviation: z.number(),
  wins: z.int(),
  losses: z.int(),
  skips: z.int(),
  done: z.int(),
});

/** What the library and the API show of a player. */
export const playerViewSchema = ratedViewSchema.extend({
  components: componentsSchema.optional().describe('Their profile, once an outcome has reported components.'),
});
export type PlayerView = z.output<typeof playerViewSchema>;

export const levelViewSchema = ratedViewSchema.extend({
  skills: z.array(z.string()),
  pool: z.string(),
  active: z.boolean(),
  retired: z.boolean(),
  changed: z
    .boolean()
    .describe('Its results stopped fitting its rating within its last 1,000, so it was rated afresh.'),
  retireAfter: z.int().optional(),
  revision: z.union([z.int(), z.string()]).optional(),
  data: z.unknown().optional(),
});
export type LevelView = z.output<typeof levelViewSchema>;

export function viewPlayer({
  id,
  estimate,
  tally,
  profile,
}: Pick<Player, 'id' | 'estimate' | 'tally' | 'profile'>): PlayerView {
  const { wins, losses, skips, done } = tally;
  const view = { id, rating: estimate.rating, deviation: estimate.deviation, wins, losses, skips, done };
  return profile ? { ...view, components: viewProfile(profile) } : view;
}

export function viewLevel(level: Level, data?: unknown): LevelView {
  const { skills, pool, active, retireAfter, revision } = level;
  // Fields after a spread would take fifty times as long.
  const catalogue = {
    skills: [...skills],
    pool,
    active,
    retired: isRetired(level),
    changed: level.estimate.changed !== undefined,
    retireAfter,
    revision,
    data,
  };
  return Object.assign(viewPlayer(level), catalogue);
}
