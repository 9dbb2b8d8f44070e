// A module of its own, so that the settings' schemas load only when they are needed.

import { compileRules } from '../../../core/compile-rules.ts';
import type { Rules } from '../../../core/rules.ts';
import { resolveSettings } from '../../../core/settings.ts';

export function resolveRules(settings: unknown, version: number): Rules {
  return compileRules(resolveSettings(settings), version);
}
