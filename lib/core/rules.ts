import type { Model, Terms } from './rating/model.ts';
import { createModel } from './rating/models.ts';
import type { PoolSettings } from './selection/settings.ts';
import type { SkillChain } from './selection/skills.ts';
import type { Settings } from './settings.ts';

/** A game's settings, made ready for the engine's steps. */
export interface Rules {
  settings: Settings;
  version: number;
  model: Model;
  terms: Terms;
  /** Each tutorial level's place in the tutorial. */
  tutorialSteps: ReadonlyMap<string, number>;
  chain: SkillChain;
  pools: ReadonlyMap<string, PoolSettings>;
  /** The rules of each arm of the running experiment. */
  arms: ReadonlyMap<string, Rules>;
  /** False where nobody will be served, so that nobody need remember which levels they have seen. */
  selects: boolean;
  /** The arm that these are the rules of. */
  arm?: string | undefined;
}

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
