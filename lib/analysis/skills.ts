import { levelEditSchema } from '../core/level.ts';
import { MAX_SKILL_BYTES } from '../core/selection/skills.ts';
import { readList } from './table/cells.ts';
import { check, remembering, shorten } from './table/labels.ts';
import type { Cells, ReadOptions } from './table/types.ts';

/** `skill` stands apart from `skills`, because it as often holds a number for how skilled a player is. */
export const SKILL_COLUMNS = { skills: ['KC (Default)'], skill: [] } as const;

const NUMBER = /^[+-]?[\d.,\s]+(e[+-]?\d+)?%?$/i;

/** Makes a reader of a level's skills, for logs and catalogues. */
export function createSkillReader({
  warn,
  columnPrefix = '',
}: ReadOptions): (cells: Cells<keyof typeof SKILL_COLUMNS>) => string[] | undefined {
  const read = remembering((cell) => {
    const skills = readList('skills', cell)?.map((skill) =>
      typeof skill === 'string' ? shorten(skill, MAX_SKILL_BYTES) : skill,
    );
    return check('skills', levelEditSchema.shape.skills, skills);
  });
  let hasWarned = false;
  return (cells) => {
    const { skills, skill } = cells;
    if (skill === undefined || 'skills' in cells) return read(skills);
    if (!NUMBER.test(String(skill))) return read(skill);
    if (!hasWarned)
      warn?.(
        `the numbers in the column "skill" are not read; if they name skills, give --column ${columnPrefix}skills=skill`,
      );
    hasWarned = true;
    return undefined;
  };
}
