// A module of its own, so that the settings' schemas load only when they are needed.
import { compileRules, type Rules } from '../../core/rules.ts';
import { resolveSettings } from '../../core/settings.ts';

export function resolveRules(settings: unknown, version: number): Rules {
  return compileRules(resolveSettings(settings), version);
}
