import * as z from 'zod';
import { slugSchema } from '../input.ts';
import { FOLDIT_CURVE, PARADOX_CURVE } from '../presets.ts';

const MAX_ARMS = 10;

const armSchema = z.strictObject({
  name: slugSchema.describe("The arm's name in replies and reports."),
  weight: z
    .number()
    .min(0)
    .max(1e6)
    .default(1)
    .describe(
      'Its share of new players, relative to the other arms. At 0 it keeps its players and takes no more.',
    ),
  settings: z
    .record(z.string(), z.unknown())
    .default({})
    .describe("What differs from the game's own settings."),
});

/** A paper's curve, moved so that a newcomer gets the win rate that they got in the paper. */
function movedBy(points: number, curve: { midpoint: number }): object {
  return { ...curve, midpoint: curve.midpoint + points };
}

/** The papers' matchmaking had neither repeats nor placement, whatever the game's preset has. */
const AS_PUBLISHED = { tooHard: null, placement: 0 };

/** Each takes the rating that the game's players start at. */
const TEMPLATES: Record<'paradox' | 'foldit' | 'matching', (start: number) => z.input<typeof armSchema>[]> = {
  // Sarkar et al. 2017
  paradox: (start) => [
    { name: 'random', settings: { policy: 'random' } },
    { name: 'increasing', settings: { policy: 'increasing' } },
    {
      name: 'matchmaking',
      settings: { ...AS_PUBLISHED, policy: 'windowed', desiredWinRate: movedBy(start - 1500, PARADOX_CURVE) },
    },
  ],
  // Stoneman et al. 2022
  foldit: (start) => [
    {
      name: 'logistic',
      settings: { ...AS_PUBLISHED, policy: 'closest', desiredWinRate: movedBy(start - 1, FOLDIT_CURVE) },
    },
    { name: 'fixed', settings: { ...AS_PUBLISHED, policy: 'closest', desiredWinRate: 0.7 } },
    { name: 'random', settings: { policy: 'random' } },
    { name: 'linear', settings: { policy: 'increasing' } },
  ],
  // The live comparison that the nested-matching paper leaves open
  matching: () =>
    ['nested', 'skill', 'random'].map((rule) => ({ name: rule, settings: { matching: { rule } } })),
};

const armsSchema = z
  .array(armSchema)
  .min(1)
  .max(MAX_ARMS)
  .refine((arms) => new Set(arms.map(({ name }) => name)).size === arms.length, 'must have different names')
  .refine((arms) => arms.some(({ weight }) => weight > 0), 'must include one with a weight above 0');

export const experimentSchema = z.strictObject({
  name: slugSchema.describe('A new name starts a new experiment, with the players divided afresh.'),
  template: z
    .enum(['paradox', 'foldit', 'matching'])
    .optional()
    .describe('Supplies a ready-made set of arms, if `arms` is left out.'),
  arms: armsSchema.optional().describe('The versions of the game to compare.'),
  newPlayersOnly: z.boolean().default(false).describe('Enrol only players who have no outcomes yet.'),
  requireConsent: z
    .boolean()
    .default(false)
    .describe('Enrol a player only once a request of theirs says `consent: true`.'),
  freezeLevels: z
    .boolean()
    .default(true)
    .describe(
      "So that no arm changes what another is served, a level's rating stands still once its deviation is 110 or less.",
    ),
});
export type Experiment = z.output<typeof experimentSchema>;
export type Arm = z.output<typeof armSchema>;

export function armsOf({ arms, template }: Experiment, startRating: number): Arm[] {
  return arms ?? (template ? armsSchema.parse(TEMPLATES[template](startRating)) : []);
}
