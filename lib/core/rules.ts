import type { Question } from './consensus/settings.ts';
import type { Model, Rating, Terms } from './rating/model.ts';
import { createModel } from './rating/models.ts';
import { NO_SCIENCE, type ScienceState } from './science/state.ts';
import { DEFAULT_POOL, type PolicyName } from './selection/constants.ts';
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
  /** What each pool with consensus asks. The arms of an experiment share these. */
  questions: ReadonlyMap<string, Question>;
  science: ScienceState;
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
    questions: new Map(
      Object.entries(settings.pools).flatMap(([name, { consensus }]) =>
        consensus ? [[name, consensus]] : [],
      ),
    ),
    science: NO_SCIENCE,
    arms: new Map(),
    selects: true,
    arm,
  };
}

/** A rating this certain has little more to learn. Lichess draws the same line. */
export const SETTLED_DEVIATION = 110;

/** An experiment lets an unsettled level move, or its arms would have nothing to match players by. */
export function isFrozen({ frozenLevels, experiment }: Settings, { deviation }: Rating): boolean {
  return frozenLevels || (experiment?.freezeLevels === true && deviation <= SETTLED_DEVIATION);
}

/** The pools that `next` draws from unless it is given one. */
export function servedPools({ pools }: Pick<Rules, 'pools'>): string[] {
  return pools.size > 0 ? [...pools.keys()] : [DEFAULT_POOL];
}

/** The same, for all arms together. */
export function allServedPools(rules: Rules): Set<string> {
  return new Set([rules, ...rules.arms.values()].flatMap(servedPools));
}

export function policyOf({ pools, questions, settings }: Rules, pool: string): PolicyName {
  return pools.get(pool)?.policy ?? (questions.has(pool) ? 'consensus' : settings.policy);
}
