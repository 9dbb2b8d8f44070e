// Apart from rules.ts, since resolving each arm's settings needs every schema. A cold handler does without.
import { compileOwnRules, type Rules } from './rules.ts';
import { type Settings, settingsOfArm } from './settings.ts';

export function compileRules(settings: Settings, version: number): Rules {
  const own = compileOwnRules(settings, version);
  const arms = (settings.experiment?.arms ?? []).map((arm): [string, Rules] => [
    arm.name,
    { ...compileOwnRules(settingsOfArm(settings, arm), version, arm.name), questions: own.questions },
  ]);
  return { ...own, arms: new Map(arms) };
}
