import { bisectRight, cumsum, range } from 'd3-array';
import { randomNormal } from 'd3-random';
import { logistic } from '../../lib/core/consensus/odds.ts';
import { createRandom, type Random } from '../../lib/core/random.ts';
import type { Answer, AnswerSet } from './sets.ts';

export interface Recipe {
  labels: number;
  tasks: number;
  answersPerTask: number;
  volunteers: number;
  /** Label n is true in proportion to 1 / n^skew. */
  skew: number;
  /** Volunteer n answers in proportion to 1 / n^activitySkew. */
  activitySkew: number;
  /** The share of volunteers who always give the first label. */
  spammers: number;
  /** The log odds that an ordinary volunteer knows an ordinary task. */
  ease: number;
  hasGold: boolean;
}

const USUAL: Recipe = {
  labels: 4,
  tasks: 2000,
  answersPerTask: 12,
  volunteers: 200,
  skew: 0,
  activitySkew: 0.8,
  spammers: 0,
  ease: 1,
  hasGold: true,
};

export const RECIPES: Record<string, Partial<Recipe>> = {
  '200 labels': { labels: 200, skew: 1, ease: 0.7 },
  'one label in 9 of 10': { labels: 2, skew: 3.2, ease: 0.5 },
  'a third spam': { spammers: 1 / 3 },
  'one-off volunteers': { volunteers: 50_000, activitySkew: 0.5, spammers: 0.1 },
  'no gold': { spammers: 0.1, hasGold: false },
  'weak crowd': { labels: 3, ease: -0.5 },
  'strong crowd': { labels: 10, ease: 3 },
};

function zipf(size: number, exponent: number, random: Random): () => number {
  const sums = cumsum(range(size), (index: number) => (index + 1) ** -exponent);
  return () => bisectRight(sums, random() * (sums.at(-1) ?? 0));
}

/**
 * A crowd that breaks the model's assumptions as real ones do: tasks differ in difficulty, and each has a
 * look-alike label that draws a third of the guesses.
 */
export function generateSet(name: string, changes: Partial<Recipe>, seed: number): AnswerSet {
  const recipe = { ...USUAL, ...changes };
  const random = createRandom(seed);
  const normal = randomNormal.source(random)();
  const drawLabel = zipf(recipe.labels, recipe.skew, random);
  const drawVolunteer = zipf(recipe.volunteers, recipe.activitySkew, random);
  const anyLabel = zipf(recipe.labels, 0, random);
  const skills = range(recipe.volunteers).map(() => (random() < recipe.spammers ? undefined : normal()));

  const tasks = range(recipe.tasks).map((index) => {
    const truth = drawLabel();
    const lookAlike = random() < 0.5 ? (truth + 1) % recipe.labels : anyLabel();
    const ease = recipe.ease + normal();
    const answerOf = (skill: number | undefined): number => {
      if (skill === undefined) return 0;
      if (random() < logistic(ease + skill)) return truth;
      return random() < 1 / 3 ? lookAlike : anyLabel();
    };
    const chosen = new Set<number>();
    while (chosen.size < recipe.answersPerTask) chosen.add(drawVolunteer());
    const answers = Array.from(
      chosen,
      (who): Answer => ({ player: `p${who}`, answer: `c${answerOf(skills[who])}` }),
    );
    return { id: `t${index}`, truth: `c${truth}`, answers };
  });
  return { name, labels: range(recipe.labels).map((label) => `c${label}`), tasks, hasGold: recipe.hasGold };
}
