import { deviation, mean } from 'd3-array';
import { randomNormal } from 'd3-random';
import * as z from 'zod';
import type { LevelEdit } from '../../core/level.ts';
import { createRandom, hashText, type Random } from '../../core/random.ts';

const points = z.number().min(0).max(2000);
const chance = z.number().min(0).max(1);

/** What is true in a simulated game. Ratings are in points, and every field has a default. */
export const worldSchema = z.strictObject({
  players: z.int().min(1).max(1_000_000).default(2000),
  /** How many levels to generate when there is no catalogue. */
  poolSize: z.int().min(1).max(1_000_000).default(100),
  /** How far the mean generated level lies above the mean new player. */
  levelOffset: z.number().min(-2000).max(2000).default(0),
  levelSpread: points.default(300),
  playerSpread: points.default(200),
  /** What the mean player gains from long practice. */
  learning: points.default(150),
  /** The attempts that the median player would make if never bored or frustrated. */
  patience: z.number().min(1).max(10_000).default(8),
  /** The chance that a player tries a lost level again at once, without asking for another. */
  retry: chance.default(0),
  /** How many skills the generated levels are shared among. */
  skills: z.int().min(0).max(1000).default(0),
  /** How far a player's strength in one skill strays from their overall strength. */
  skillSpread: points.default(100),
  /** The error of the first ratings that the game is given. Without it, generated levels start unrated. */
  seedError: points.optional(),
  /** The time over which players arrive. */
  days: z.number().positive().max(3650).default(30),
  seed: z.int().default(1),
});
export type World = z.output<typeof worldSchema>;
export type WorldInput = z.input<typeof worldSchema>;

export interface TrueLevel {
  /** What the game is told. */
  edit: LevelEdit;
  /** What decides who wins. */
  rating: number;
}

/** A stream of its own for each part of a world, so that other settings meet the same levels and players. */
export function randomFor(world: World, part: string): Random {
  return createRandom(hashText(`${world.seed} ${part}`));
}

export function drawNormal(random: Random): number {
  return randomNormal.source(random)()();
}

function generateCatalogue({ poolSize, skills }: World): LevelEdit[] {
  return Array.from({ length: poolSize }, (_, index) => ({
    id: `level-${index + 1}`,
    skills: skills > 0 ? [`skill-${(index % skills) + 1}`] : [],
  }));
}

/** A catalogue's ratings are taken as the truth. A level without one is drawn to be like those that have one. */
export function createLevels(
  world: World,
  newPlayerRating: number,
  catalogue: readonly LevelEdit[] = generateCatalogue(world),
): Map<string, TrueLevel> {
  const edits = new Map<string, LevelEdit>();
  for (const edit of catalogue) edits.set(edit.id, { ...edits.get(edit.id), ...edit });
  const given = Array.from(edits.values(), ({ rating }) => rating);
  const centre = mean(given) ?? newPlayerRating + world.levelOffset;
  const spread = deviation(given) ?? world.levelSpread;
  const random = randomFor(world, 'levels');

  const levels = new Map<string, TrueLevel>();
  for (const [id, edit] of edits) {
    const [place, error] = [drawNormal(random), drawNormal(random)];
    const rating = edit.rating ?? centre + spread * place;
    const guess = world.seedError === undefined ? {} : { rating: rating + world.seedError * error };
    levels.set(id, { edit: { ...edit, ...guess }, rating });
  }
  return levels;
}
