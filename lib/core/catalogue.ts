import { InputError } from './input.ts';
import { createLevel, editLevel, isServable, type Level, type LevelEdit } from './level.ts';
import { allServedPools, type Rules } from './rules.ts';
import { labelFault } from './science/answers.ts';
import { DEFAULT_POOL } from './selection/constants.ts';

function poolFault(
  rules: Rules,
  level: Level | undefined,
  { id, pool, active }: LevelEdit,
): string | undefined {
  const pools = allServedPools(rules);
  // A tutorial level is served whatever its pool, and a withdrawn one not at all.
  const isServed = !rules.tutorialSteps.has(id) && (active ?? level?.active ?? true);
  if (pool === undefined || pool === level?.pool || pools.has(pool) || !isServed) return undefined;
  return `pool: this game has no pool named ${pool}. Add it to the \`pools\` setting, which has ${[...pools].join(', ')}`;
}

function editFault(rules: Rules, level: Level | undefined, edit: LevelEdit): string | undefined {
  // A whole row of a catalogue may add a level that is withdrawn.
  const onlyWithdraws =
    !rules.tutorialSteps.has(edit.id) &&
    edit.active === false &&
    Object.values(edit).filter((value) => value !== undefined).length === 2;
  if (!level && onlyWithdraws) return `id: this game has no level ${JSON.stringify(edit.id)} to withdraw`;
  const question = rules.questions.get(edit.pool ?? level?.pool ?? DEFAULT_POOL);
  const gold = edit.gold === undefined && edit.pool !== undefined ? level?.gold : edit.gold;
  return (
    poolFault(rules, level, edit) ??
    (question && typeof gold === 'string' ? labelFault('gold', question, gold) : undefined)
  );
}

/**
 * Refuses the slips that would otherwise succeed in silence, and gives the levels as the edits would leave them.
 * `find` gives a level as it is stored.
 */
export function checkEdits(
  rules: Rules,
  edits: readonly LevelEdit[],
  find: (id: string) => Level | undefined,
): Level[] {
  const edited = new Map<string, Level>();
  for (const [index, edit] of edits.entries()) {
    const level = edited.get(edit.id) ?? find(edit.id);
    const fault = editFault(rules, level, edit);
    if (fault) throw new InputError(`levels[${index}].${fault}`);
    edited.set(edit.id, editLevel(rules, level ?? createLevel(rules, edit.id, 0), edit));
  }
  return [...edited.values()];
}

/** Whether a level could be served, if only its pool were. */
export function isStray(rules: Rules, level: Level): boolean {
  return isServable(level) && !rules.tutorialSteps.has(level.id) && !allServedPools(rules).has(level.pool);
}
