import { textSchema } from '../input.ts';

export const MAX_SKILL_BYTES = 64;
export const MAX_SKILLS = 16;

export const skillSchema = textSchema(MAX_SKILL_BYTES);

/** Each skill's prerequisites. */
export type SkillChain = ReadonlyMap<string, readonly string[]>;

/** A win grants the level's skills and their prerequisites. Skills outside the chain are only tags. */
export function grantSkills(
  chain: SkillChain,
  held: readonly string[] | undefined,
  won: readonly string[],
): readonly string[] | undefined {
  if (!won.some((skill) => chain.has(skill) && !held?.includes(skill))) return held;
  const granted = new Set(won.filter((skill) => chain.has(skill)));
  // A set's iterator also visits what is added on the way.
  for (const skill of granted) for (const prerequisite of chain.get(skill) ?? []) granted.add(prerequisite);
  return [...new Set([...(held ?? []), ...granted])];
}

/** For a level's skills, how many links past the nearest it lies: the longest run that the player lacks, less one. */
export function linksAhead(
  chain: SkillChain,
  held: readonly string[] = [],
): (skills: readonly string[]) => number {
  const runs = new Map(held.map((skill) => [skill, 0]));
  const longestRun = (skills: readonly string[]): number => Math.max(0, ...skills.map(runTo));
  const runTo = (skill: string): number => {
    const prerequisites = chain.get(skill);
    const run = runs.get(skill) ?? (prerequisites ? 1 + longestRun(prerequisites) : 0);
    runs.set(skill, run);
    return run;
  };
  return (skills) => Math.max(0, longestRun(skills) - 1);
}
