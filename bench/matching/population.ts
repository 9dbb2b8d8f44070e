import { randomLcg, randomLogNormal, randomNormal, randomPoisson } from 'd3-random';
import { addRoundResult, type RoundHistory, recentAverages } from '../../lib/core/matching/averages.ts';
import type { MatchingSettings } from '../../lib/core/matching/settings.ts';
import type { Traits } from '../../lib/core/matching/traits.ts';

const ROUND_SECONDS = 600;

export interface Population {
  random(): number;
  /** `skill` is what ten rounds of ten minutes show of `trueSkill`. */
  player(): Traits & { trueSkill: number };
  round(): { level: string; mode: string };
}

/** Eight levels, four modes, four roles, four vehicles and twelve countries. In each list the first are commonest. */
export function createPopulation(settings: MatchingSettings, seed: number): Population {
  const random = randomLcg(seed);
  const oneOf = (count: number): string => String.fromCharCode(65 + Math.floor(count * random() ** 1.5));
  const skill = randomLogNormal.source(random)(Math.log(0.015), 0.6);
  const age = randomNormal.source(random)(27, 8);
  const poisson = randomPoisson.source(random);
  const round = (): { level: string; mode: string } => ({ level: oneOf(8), mode: oneOf(4) });
  return {
    random,
    round,
    player() {
      const trueSkill = skill();
      const kills = poisson(trueSkill * ROUND_SECONDS);
      let history: RoundHistory | undefined;
      for (let played = 0; played < 10; played++)
        history = addRoundResult(settings, history, {
          round: '',
          player: '',
          kills: kills(),
          seconds: ROUND_SECONDS,
        });
      const { skill: seen } = recentAverages(settings, history);
      return {
        trueSkill,
        skill: seen,
        age: Math.max(13, Math.round(age())),
        country: `X${oneOf(12)}`,
        role: oneOf(4),
        vehicle: oneOf(4),
        ...round(),
      };
    },
  };
}
