// The adaptive method of Araujo and Feijó (2013). The client bundles this, so it must not import zod.
import { clamp } from '../arithmetic.ts';
import { bandedModel, literalModel, middleOf, positionOf } from './bands.ts';
import type { Mode, PlayerModel, Values, WaveContext, WaveRules, WaveSettings, WaveState } from './types.ts';

/** A wave's traits. One that could not be measured, such as accuracy with no shot fired, is left out or null. */
export type Observed = Record<string, number | null | undefined>;

const valuesOf = (names: string[], read: (name: string) => number): Values =>
  Object.fromEntries(names.map((name) => [name, read(name)]));
const indexOf = ({ models }: WaveSettings, name: string | undefined): number =>
  models.findIndex((model) => model.name === name);

function modeOf({ adaptivity: { mode, segments } }: WaveRules, segment: string | undefined): Mode {
  return segment !== undefined && Object.hasOwn(segments, segment) ? (segments[segment] as Mode) : mode;
}

/** The model to start in for a player who is rated `lead` points above a newcomer. */
export function modelForRating({ models, ratingStep }: WaveSettings, lead: number): string {
  const index = Math.ceil(models.length / 2 - 1 + lead / ratingStep);
  return (models[clamp(index, 0, models.length - 1)] as PlayerModel).name;
}

/** Why the rule cannot take this input, if it cannot. */
export function waveFault(
  { waves }: WaveRules,
  { declared }: WaveContext,
  traits?: Observed,
): string | undefined {
  if (declared !== undefined && indexOf(waves, declared) < 0)
    return `declared: must be one of ${waves.models.map(({ name }) => name).join(', ')}`;
  if (!traits) return undefined;
  const given = Object.entries(traits).filter(([, value]) => value !== undefined && value !== null);
  for (const [name, value] of given) {
    if (!waves.traits.includes(name)) return `traits.${name}: is not one of ${waves.traits.join(', ')}`;
    if (!(typeof value === 'number' && value >= 0 && value <= 1))
      return `traits.${name}: must be from 0 to 1`;
  }
  return given.length > 0 ? undefined : `traits: must hold at least one of ${waves.traits.join(', ')}`;
}

/**
 * The state to play the next wave in: a new one, or `stored` brought up to date with the context and the settings.
 * `fallback` names the model for a new player who declares none. Doing this twice changes nothing.
 */
export function resumeWaves(
  rules: WaveRules,
  stored?: WaveState,
  context: WaveContext = {},
  fallback?: string,
): WaveState {
  const { waves: settings } = rules;
  const find = (name: string | undefined): PlayerModel | undefined =>
    settings.models[indexOf(settings, name)];
  const { declared = stored?.declared, segment = stored?.segment, play = stored?.play ?? 1 } = context;
  const mode = modeOf(rules, segment);
  const alternates = mode.endsWith('-first');
  const adapts = mode.startsWith('adaptive') !== (alternates && play % 2 === 0);
  const start = (find(declared) ??
    find(stored?.start) ??
    find(fallback) ??
    find(modelForRating(settings, 0))) as PlayerModel;

  // Versions that are being compared start alike, or the second would gain from the first.
  const afresh = declared !== stored?.declared || (alternates && play !== stored?.play);
  const kept = afresh ? undefined : stored;
  const current = adapts ? find(kept?.difficulty) : undefined;
  const model = current ?? start;
  const gliding = current && settings.smooth ? kept?.variables : undefined;
  return {
    declared,
    segment,
    play,
    version: adapts ? 'adaptive' : 'fixed',
    waves: stored?.waves ?? 0,
    start: start.name,
    traits: valuesOf(settings.traits, (trait) => kept?.traits[trait] ?? middleOf(model, trait)),
    lastMove: (current && kept?.lastMove) ?? 0,
    difficulty: model.name,
    variables: valuesOf(Object.keys(model.variables), (name) => {
      const values = valuesAcross(settings, name);
      const value = gliding?.[name] ?? (model.variables[name] as number);
      return clamp(value, Math.min(...values), Math.max(...values));
    }),
  };
}

function valuesAcross({ models }: WaveSettings, variable: string): number[] {
  return models.map(({ variables }) => variables[variable] as number);
}

/** Moves each variable towards its value at `position`, by at most `maxChange` of its span across the models. */
function glide(settings: WaveSettings, variables: Values, position: number): Values {
  return valuesOf(Object.keys(variables), (name) => {
    const values = valuesAcross(settings, name);
    const [least, most] = [Math.min(...values), Math.max(...values)];
    const [below, above] = [values[Math.floor(position)], values[Math.ceil(position)]] as [number, number];
    const target = clamp(below + (above - below) * (position % 1), least, most);
    const [value, cap] = [variables[name] as number, settings.maxChange * (most - least)];
    return clamp(target, value - cap, value + cap);
  });
}

/** The state after one more wave. `state` comes from `resumeWaves` or from this, with the same rules. */
export function applyWave(rules: WaveRules, state: WaveState, observed: Observed): WaveState {
  const fault = waveFault(rules, {}, observed);
  if (fault) throw new RangeError(fault);
  const { waves: settings } = rules;
  const traits = valuesOf(settings.traits, (trait) => {
    const before = state.traits[trait] as number;
    return before + settings.learningRate * ((observed[trait] ?? before) - before);
  });
  const next = { ...state, waves: state.waves + 1, traits };
  if (state.version === 'fixed') return next;

  const literal = settings.rule === 'literal';
  const from = indexOf(settings, state.difficulty);
  const to = (literal ? literalModel : bandedModel)(settings, traits, from, state.lastMove);
  const model = settings.models[to] as PlayerModel;
  return {
    ...next,
    lastMove: Math.sign(to - from) || state.lastMove,
    difficulty: model.name,
    variables: settings.smooth
      ? glide(settings, state.variables, literal ? to : positionOf(settings, traits))
      : { ...model.variables },
  };
}
