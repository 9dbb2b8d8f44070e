// Apart from rules.ts, which resolves each arm's settings and so needs every schema. A cold handler does without.
import { createModel } from './rating/models.ts';
import type { Rules } from './rules.ts';
import type { Settings } from './settings.ts';

/** The rules of these settings alone, without those of an experiment's arms. */
export function compileOwnRules(settings: Settings, version: number, arm?: string): Rules {
  return {
    settings,
    version,
    model: createModel(settings.model),
    terms: [],
    tutorialSteps: new Map(settings.tutorial.map((id, step) => [id, step])),
    chain: new Map(Object.entries(settings.skillChain)),
    pools: new Map(Object.entries(settings.pools)),
    arms: new Map(),
    selects: true,
    arm,
  };
}

export function levelsAreFrozen({ frozenLevels, experiment }: Settings): boolean {
  return frozenLevels || experiment?.freezeLevels === true;
}
