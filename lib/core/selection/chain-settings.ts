import * as z from 'zod';
import { MAX_SKILLS, type SkillChain, skillSchema } from './skills.ts';

const MAX_CHAIN_SKILLS = 200;

function faultIn(chain: SkillChain): string | undefined {
  const sound = new Set<string>();
  const visit = (skill: string, path: readonly string[]): string | undefined => {
    if (sound.has(skill)) return undefined;
    if (path.includes(skill))
      return `has a cycle: ${[...path.slice(path.indexOf(skill)), skill].join(' -> ')}`;
    const prerequisites = chain.get(skill);
    if (!prerequisites) return `"${path.at(-1)}" needs the unknown skill "${skill}"`;
    const fault = firstFault(prerequisites, [...path, skill]);
    sound.add(skill);
    return fault;
  };
  const firstFault = (skills: readonly string[], path: readonly string[]): string | undefined =>
    skills.reduce<string | undefined>((fault, skill) => fault ?? visit(skill, path), undefined);
  return firstFault([...chain.keys()], []);
}

export const skillChainSchema = z
  .record(skillSchema, z.array(skillSchema).max(MAX_SKILLS))
  .superRefine((given, context) => {
    const chain = new Map(Object.entries(given));
    const fault =
      chain.size > MAX_CHAIN_SKILLS ? `must have at most ${MAX_CHAIN_SKILLS} skills` : faultIn(chain);
    if (fault) context.addIssue({ code: 'custom', message: fault });
  });
