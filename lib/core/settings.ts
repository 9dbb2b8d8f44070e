import * as z from 'zod';
import { accessSettings } from './access-settings.ts';
import { componentSettings } from './components/trees.ts';
import { type Arm, armsOf, experimentSchema } from './experiments/settings.ts';
import { InputError, parseInput } from './input.ts';
import { matchSettings } from './matching/settings.ts';
import { PRESET_NAMES, PRESETS } from './presets.ts';
import { deviationSchema, MAX_DEVIATION, ratingSchema } from './rating/model.ts';
import { modelSettingsSchema } from './rating/models.ts';
import { selectionSettings } from './selection/settings.ts';
import { waveSettings } from './waves/settings.ts';

const startSchema = z.strictObject({
  rating: ratingSchema.default(1500).describe('The rating to start at.'),
  deviation: deviationSchema.default(MAX_DEVIATION).describe('How uncertain that rating is, in points.'),
});

/** Every setting, with no gaps. A preset gives each its default. */
export const settingsSchema = z.strictObject({
  preset: z.enum(PRESET_NAMES).describe('Supplies every setting that you leave out.'),
  model: modelSettingsSchema.describe(
    'How ratings are worked out. Once a game has players, only a rebuild can change it.',
  ),
  playerStart: startSchema.describe('Where a new player starts.'),
  levelStart: startSchema.describe('Where a level starts, if it was given no rating of its own.'),
  frozenLevels: z
    .boolean()
    .describe('If true, outcomes change the ratings of players, and not those of levels.'),
  ...selectionSettings,
  experiment: experimentSchema.nullable().describe('The experiment that is running, if any.'),
  ...waveSettings,
  ...matchSettings,
  ...componentSettings,
  ...accessSettings,
});
export type Settings = z.output<typeof settingsSchema>;

export const settingsInputSchema = settingsSchema.partial();
export type SettingsInput = z.input<typeof settingsInputSchema>;

/** Fills what `input` leaves out from its preset. A setting that is given replaces the preset's whole. */
export function resolveSettings(input: unknown): Settings {
  const given = Object.entries(parseInput(settingsInputSchema, input)).filter(
    ([, value]) => value !== undefined,
  );
  const { preset = 'default' }: SettingsInput = Object.fromEntries(given);
  const settings = parseInput(settingsSchema, { preset, ...PRESETS[preset], ...Object.fromEntries(given) });
  const policies = [settings, ...Object.values(settings.pools)].map(({ policy }) => policy);
  if (policies.includes('fixed-order') && settings.order.length === 0) {
    throw new InputError('order: must list the levels that fixed-order is to serve');
  }
  if (settings.policy === 'consensus')
    throw new InputError('policy: only a pool can have the policy consensus');
  if (!settings.experiment) {
    for (const [name, pool] of Object.entries(settings.pools)) {
      if (pool.policy === 'consensus' && !pool.consensus)
        throw new InputError(`pools.${name}.policy: needs the pool's consensus setting`);
    }
    return settings;
  }

  const arms = armsOf(settings.experiment, settings.playerStart.rating);
  if (arms.length === 0) throw new InputError('experiment: must have `arms` or a `template`');
  for (const arm of arms) settingsOfArm(settings, arm);
  return { ...settings, experiment: { ...settings.experiment, arms } };
}

/** All arms share one scale of ratings, so an arm changes what is served and not how it is rated. */
const ARM_SETTINGS = new Set([...Object.keys(selectionSettings), ...Object.keys(waveSettings), 'matching']);
/** These describe a player's record or a round, and are read where there is no arm to go by. */
const SHARED_MATCHING = ['recentRounds', 'decay', 'roundSeconds'];

/** A task has one answer for all arms, so an arm's pools ask the game's own questions. */
function poolsOfArm(settings: Settings, given: Settings['pools'] = settings.pools): Settings['pools'] {
  const own = new Map(Object.entries(settings.pools));
  const pools = Object.entries(given).map(([name, pool]) => {
    const { consensus, menu, showVerdict, requireProof } = own.get(name) ?? {};
    const shared = { consensus, menu, showVerdict, requireProof };
    const changed = Object.entries(shared).find(
      ([key, value]) => key in pool && JSON.stringify(Reflect.get(pool, key)) !== JSON.stringify(value),
    );
    if (changed) throw new InputError(`pools.${name}.${changed[0]}: is not a setting that an arm can change`);
    return [name, { ...pool, ...shared }];
  });
  return Object.fromEntries(pools);
}

/** An arm names only what differs within `matching` too, or its other differences would be accidents. */
function matchingOfArm({ matching }: Settings, given: object = {}): object {
  const changed = SHARED_MATCHING.find(
    (key) => key in given && Reflect.get(given, key) !== Reflect.get(matching, key),
  );
  if (changed) throw new InputError(`matching.${changed}: is not a setting that an arm can change`);
  return { ...matching, ...given };
}

export function settingsOfArm(settings: Settings, arm: Arm): Settings {
  try {
    const other = Object.keys(arm.settings).find((name) => !ARM_SETTINGS.has(name));
    if (other !== undefined) throw new InputError(`${other}: is not a setting that an arm can change`);
    const { pools } = parseInput(settingsInputSchema, arm.settings);
    return {
      ...resolveSettings({
        ...settings,
        ...arm.settings,
        pools: poolsOfArm(settings, pools),
        matching: matchingOfArm(settings, arm.settings.matching as object | undefined),
        experiment: null,
      }),
      experiment: settings.experiment,
    };
  } catch (error) {
    throw error instanceof InputError
      ? new InputError(`experiment: in the arm ${arm.name}, ${error.message}`)
      : error;
  }
}
