// Inputs that a feature has in common across its interfaces.
import { randomInt } from 'node:crypto';
import type { LevelEdit, Outcome, SettingsInput } from '../../lib/index.ts';

export const EXPERIMENT: SettingsInput = { experiment: { name: 'trial', template: 'paradox' } };

/** The game of docs/guides/science-tasks.md, once a player has reached the tasks. */
export const SCIENCE: SettingsInput = { pools: { science: { policy: 'fewest-results' } } };

export function tasks(count: number): LevelEdit[] {
  return Array.from({ length: count }, (_, index) => ({
    id: `task-${index}`,
    pool: 'science',
    retireAfter: 2,
  }));
}

export function components(): Outcome['components'] {
  const counts = (): { tries: number; successes: number } => ({
    tries: randomInt(5, 20),
    successes: randomInt(5),
  });
  return { kill: counts(), reach: counts(), collect: counts() };
}

export function traits(): Record<string, number> {
  return {
    accuracy: Math.random(),
    livesLost: Math.random(),
    enemiesPerWave: Math.random(),
    enemiesTotal: Math.random(),
  };
}

export function answers(): number[] {
  return Array.from({ length: 38 }, () => randomInt(1, 8));
}
