import { randomLcg, randomNormal } from 'd3-random';
import { applyWave, resumeWaves } from '../../lib/core/waves/rule.ts';
import type { Values, WaveRules, WaveState } from '../../lib/core/waves/types.ts';

export interface SimulatedPlayer {
  declared: string;
  /** The score that they average in a wave at medium, from wave 0 on. */
  skill(wave: number): number;
  /** The models that suit them in the end. */
  suited: string[];
}

export const PLAYERS = {
  weak: { declared: 'medium', skill: () => 0.12, suited: ['easy'] },
  'weak, declared hard': { declared: 'hard', skill: () => 0.12, suited: ['easy'] },
  strong: { declared: 'medium', skill: () => 0.85, suited: ['hard'] },
  'strong, declared easy': { declared: 'easy', skill: () => 0.85, suited: ['hard'] },
  improving: { declared: 'easy', skill: (wave) => Math.min(0.12 + wave * 0.02, 0.85), suited: ['hard'] },
  'steady easy': { declared: 'easy', skill: () => 0.12, suited: ['easy'] },
  'steady medium': { declared: 'medium', skill: () => 0.475, suited: ['medium'] },
  borderline: { declared: 'medium', skill: () => 0.625, suited: ['medium', 'hard'] },
} satisfies Record<string, SimulatedPlayer>;

/** How much a wave's form varies, which moves all traits together, and how much each trait varies besides. */
const FORM_NOISE = 0.07;
const TRAIT_NOISE = 0.1;
/** What each harder model takes from a player's score. */
const COST_OF_A_MODEL = 0.05;

/** The state after each wave, in a game with the default traits and models. */
export function playWaves(
  rules: WaveRules,
  player: SimulatedPlayer,
  waves: number,
  seed: number,
): WaveState[] {
  const noise = randomNormal.source(randomLcg(seed / 1009))();
  let state = resumeWaves(rules, undefined, { declared: player.declared });
  return Array.from({ length: waves }, (_, wave) => {
    const hardness = rules.waves.models.findIndex(({ name }) => name === state.difficulty) - 1;
    const form = player.skill(wave) - COST_OF_A_MODEL * hardness + FORM_NOISE * noise();
    const draw = (): number => Math.min(Math.max(form + TRAIT_NOISE * noise(), 0), 1);
    const traits: Values = {
      accuracy: draw(),
      livesLost: 1 - draw(),
      enemiesPerWave: draw(),
      enemiesTotal: draw(),
    };
    state = applyWave(rules, state, traits);
    return state;
  });
}

export function countChanges({ declared }: SimulatedPlayer, states: readonly WaveState[]): number {
  return states.filter(({ difficulty }, wave) => difficulty !== (states[wave - 1]?.difficulty ?? declared))
    .length;
}
