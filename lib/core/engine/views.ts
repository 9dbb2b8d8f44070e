import * as z from 'zod';
import { componentsSchema, viewProfile } from '../components/profile.ts';
import { idSchema } from '../input.ts';
import { countedResults, isRetired, type Level } from '../level.ts';
import type { Outcome } from '../outcome.ts';
import type { Player } from '../player.ts';
import { TASK_STATES, type Task } from '../science/task.ts';
import type { CountedAnswer } from '../science/votes.ts';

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
  gold: z.string().optional(),
  results: z.int().describe('What counts towards `retireAfter`: one result for each player.'),
  consensus: z
    .object({ state: z.enum(TASK_STATES), answer: z.string(), confidence: z.number(), answers: z.int() })
    .optional()
    .describe("From a task's first answer on."),
  awaitsProof: z
    .literal(true)
    .optional()
    .describe(
      'However sure it is, it stays open until a trusted player, or a guest who is proven on gold, answers it.',
    ),
  best: z
    .object({ score: z.number(), player: z.string(), id: z.string(), data: z.unknown().optional() })
    .optional()
    .describe('The outcome with the highest score that a trusted key has reported.'),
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

export const answerViewSchema = z.object({
  player: z.string(),
  id: z.string().describe("The outcome's."),
  answer: z.string(),
  weight: z
    .number()
    .optional()
    .describe("What it adds to the log odds of its label, by its player's record at the time."),
  position: z.int().describe("Its place in the level's order."),
  receivedAt: z.iso.datetime(),
  void: z.boolean().optional().describe('The next rebuild leaves it out.'),
});
export type AnswerView = z.output<typeof answerViewSchema>;

export function viewAnswer({ record: { outcome, vote, receivedAt }, position }: CountedAnswer): AnswerView {
  const { player, id, answer = '' } = outcome;
  return {
    player,
    id,
    answer,
    weight: vote?.weight,
    position,
    receivedAt: new Date(receivedAt).toISOString(),
  };
}

function viewTask({ state, answer, confidence, answers }: Task): LevelView['consensus'] {
  return { state, answer, confidence, answers };
}

/** `best` is the outcome that the level's own `best` refers to. */
export function viewLevel(level: Level, data?: unknown, best?: Outcome): LevelView {
  const { skills, pool, active, retireAfter, revision, gold, consensus } = level;
  // Fields after a spread would take fifty times as long.
  const catalogue = {
    skills: [...skills],
    pool,
    active,
    retired: isRetired(level),
    changed: level.estimate.changed !== undefined,
    retireAfter,
    revision,
    gold,
    results: countedResults(level),
    consensus: consensus && gold === undefined ? viewTask(consensus) : undefined,
    awaitsProof: (gold === undefined && consensus?.ballot?.need === 'proven') || undefined,
    best: best && { score: best.score ?? 0, player: best.player, id: best.id, data: best.data },
    data,
  };
  return Object.assign(viewPlayer(level), catalogue);
}
