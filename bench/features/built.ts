// The package as users import it. Under tsx the sources run slower, since it wraps each function to keep its name.
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { DIST } from '../support/process.ts';

const load = (path: string) => import(pathToFileURL(join(DIST, 'lib', path)).href);

export const { createEngine, ratePeriod }: typeof import('../../lib/index.ts') = await load('index.js');
export const { applyWave, createClient, resumeWaves }: typeof import('../../lib/client/index.ts') =
  await load('client/index.js');
export const { compileRules }: typeof import('../../lib/core/compile-rules.ts') =
  await load('core/compile-rules.js');
export const { resolveSettings }: typeof import('../../lib/core/settings.ts') =
  await load('core/settings.js');
export const { createPlayer }: typeof import('../../lib/core/player.ts') = await load('core/player.js');
export const { createLevel }: typeof import('../../lib/core/level.ts') = await load('core/level.js');
