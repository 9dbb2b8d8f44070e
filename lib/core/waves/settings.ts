import * as z from 'zod';
import { idSchema } from '../input.ts';
import { type Band, bandsOf, edgeBetween } from './bands.ts';
import type { PlayerModel, WaveSettings } from './types.ts';

const MAX_TRAITS = 16;
const MAX_MODELS = 10;
const MAX_VARIABLES = 32;
const MAX_SEGMENTS = 50;

type Range = [number, number];

function paperModel(
  name: string,
  skill: Range,
  livesLost: Range,
  variables: PlayerModel['variables'],
): PlayerModel {
  return {
    name,
    ranges: { accuracy: [...skill], livesLost, enemiesPerWave: [...skill], enemiesTotal: [...skill] },
    variables,
  };
}

/** The ranges are those of Araujo and Feijó (2013). They give no values for the variables: these are multipliers. */
const paperModels = (): PlayerModel[] => [
  paperModel('easy', [0, 0.3], [0.6, 1], { speed: 0.75, shotDelay: 1.5, halfRange: 0.75 }),
  paperModel('medium', [0.3, 0.6], [0.3, 0.6], { speed: 1, shotDelay: 1, halfRange: 1 }),
  paperModel('hard', [0.6, 1], [0, 0.3], { speed: 1.5, shotDelay: 0.6, halfRange: 1.5 }),
];

const nameSchema = z
  .string()
  .regex(/^[A-Za-z][\w-]{0,31}$/, 'must be 1 to 32 letters, digits, - and _, starting with a letter')
  .refine((name) => !(name in Object.prototype), 'is a reserved name');
const shareSchema = z.number().min(0).max(1);
const isDistinct = (names: string[]): boolean => new Set(names).size === names.length;
const namesOf = (names: string[]): string => names.toSorted().join(', ');

const modelSchema = z.strictObject({
  name: nameSchema.describe('The name that replies give as `difficulty`.'),
  ranges: z
    .record(
      nameSchema,
      z.tuple([shareSchema, shareSchema]).refine(([least, most]) => least <= most, 'must be [least, most]'),
    )
    .describe('For each trait, the `[least, most]` that is typical of such a player.'),
  variables: z
    .record(nameSchema, z.number().min(-1e15).max(1e15))
    .refine((variables) => Object.keys(variables).length <= MAX_VARIABLES, `must be at most ${MAX_VARIABLES}`)
    .describe('Up to 32 numbers for the game to use at this difficulty.'),
});

function modelFault(settings: WaveSettings, model: PlayerModel, index: number): string | undefined {
  const traits = namesOf(settings.traits);
  if (namesOf(Object.keys(model.ranges)) !== traits)
    return `must have a range for each trait and no other: ${traits}`;
  const variables = namesOf(Object.keys(settings.models[0]?.variables ?? {}));
  if (namesOf(Object.keys(model.variables)) !== variables)
    return `must set the same variables as the first model: ${variables}`;
  if (index === 0) return undefined;
  const [easier, harder] = bandsOf(settings).slice(index - 1) as [Band, Band];
  const edge = edgeBetween(easier, harder);
  return easier.middle < edge && edge < harder.middle
    ? undefined
    : 'must have ranges that are clearly those of a stronger player than the model before it';
}

const wavesSchema = z
  .strictObject({
    traits: z
      .array(nameSchema)
      .min(1)
      .max(MAX_TRAITS)
      .refine(isDistinct, 'must differ')
      .default(() => ['accuracy', 'livesLost', 'enemiesPerWave', 'enemiesTotal'])
      .describe('The names of what the game measures in each wave.'),
    models: z
      .array(modelSchema)
      .min(2)
      .max(MAX_MODELS)
      .refine((models) => isDistinct(models.map(({ name }) => name)), 'must have different names')
      .default(paperModels)
      .describe('The difficulties, from the easiest to the hardest.'),
    learningRate: shareSchema.positive().default(0.2).describe("The newest wave's weight in each trait."),
    rule: z
      .enum(['banded', 'literal'])
      .default('banded')
      .describe('`literal` is the rule exactly as published, which is only for repeating that study.'),
    hysteresis: shareSchema
      .default(0.04)
      .describe('How far past the edge of its band the score must go before the difficulty changes.'),
    returnHysteresis: shareSchema
      .default(0.1)
      .describe('How far it must go if that would undo the last change.'),
    smooth: z
      .boolean()
      .default(false)
      .describe(
        "If true, variables follow the score between the middles of the models. Under `literal`, they glide to the model's values.",
      ),
    maxChange: shareSchema
      .positive()
      .default(0.1)
      .describe(
        'With `smooth`, the most that a variable moves in a wave, as a share of its span across the models.',
      ),
    ratingStep: z
      .number()
      .positive()
      .default(300)
      .describe(
        'A player starts one model further from the middle for each of these steps between their rating and `playerStart`.',
      ),
  })
  .superRefine(
    (settings, context) => {
      for (const [index, model] of settings.models.entries()) {
        const message = modelFault(settings, model, index);
        if (message) return context.addIssue({ code: 'custom', path: ['models', index], message });
      }
    },
    { when: ({ issues }) => issues.length === 0 },
  );

const modeSchema = z.enum(['adaptive', 'fixed', 'adaptive-first', 'fixed-first']);

/** Two settings, so that an arm can switch adaptivity and keep the game's own models. No preset sets them. */
export const waveSettings = {
  waves: wavesSchema.prefault({}).describe('How difficulty adapts inside a level.'),
  adaptivity: z
    .strictObject({
      mode: modeSchema
        .default('adaptive')
        .describe(
          '`fixed` keeps a player in their starting model, and still logs their waves. The last two alternate from one play to the next.',
        ),
      segments: z
        .record(idSchema, modeSchema)
        .refine((segments) => Object.keys(segments).length <= MAX_SEGMENTS, `must be at most ${MAX_SEGMENTS}`)
        .default({})
        .describe('A mode of its own for each of up to 50 segments of players.'),
    })
    .prefault({})
    .describe('For whom the difficulty adapts.'),
};
