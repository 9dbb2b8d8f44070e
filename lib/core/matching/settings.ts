import * as z from 'zod';

/** The terms of a fit, which `levelmatch retention` can weigh from a game's own rounds. */
export const FIT_TERMS = ['age', 'country', 'level', 'mode', 'role', 'vehicle'] as const;
export type FitTerm = (typeof FIT_TERMS)[number];

const weight = z.number().min(0).max(1e9).default(0);
const share = z.number().gt(0).max(1);

const weightsSchema = z
  .strictObject({ age: weight, country: weight, level: weight, mode: weight, role: weight, vehicle: weight })
  .refine((weights) => FIT_TERMS.some((term) => weights[term] > 0), 'must not all be 0')
  .describe('How much each part of the fit matters. Only the ratios count, and one that is left out is 0.');

const matchingSchema = z.strictObject({
  rule: z
    .enum(['nested', 'skill', 'random'])
    .default('nested')
    .describe(
      '`nested` takes the best fit in the skill group. For comparison, `skill` takes the nearest mean skill, and `random` any round with room. All fill rounds before they open others.',
    ),
  weights: weightsSchema.default({ age: 1, country: 1, level: 1, mode: 1, role: 1, vehicle: 1 }),
  recentRounds: z.int().min(1).max(20).default(10).describe("How many rounds a player's averages cover."),
  decay: share.default(0.8).describe('In those averages, each round weighs this much of the next newer one.'),
  groupBy: z
    .enum(['skill', 'style'])
    .default('skill')
    .describe('Whether players are grouped by skill or by their published play style.'),
  skillRatio: z
    .number()
    .min(1.05)
    .max(100)
    .default(1.5)
    .describe(
      "A round's skill may differ from a ticket's by this factor. Lower gives closer rounds and poorer fits.",
    ),
  skillFloor: z
    .number()
    .min(1e-9)
    .max(1e9)
    .default(0.001)
    .describe('All skills below this are in one group.'),
  widenSeconds: z
    .number()
    .min(0.001)
    .max(3600)
    .default(5)
    .describe('Each time that a ticket has waited this long, its group widens.'),
  shareSeconds: z
    .number()
    .min(0)
    .max(3600)
    .default(20)
    .describe(
      'How long a ticket will wait to share a round, rather than open an empty one. At 0, skill comes before company.',
    ),
  avoidSeconds: z
    .number()
    .min(0)
    .max(86_400)
    .default(60)
    .describe('How long a player is not sent back to a round that they withdrew from.'),
  ageGap: z
    .number()
    .min(0)
    .max(120)
    .default(5)
    .describe("A player fits if they are within this many years of a round's mean age."),
  countryShare: share.default(0.5).describe("A country fits when it has this share of a round's players."),
  roleShare: share.default(0.25).describe('A role is needed until it has this share of the seats.'),
  vehicleShare: share.default(0.25).describe('A vehicle is needed until it has this share of the seats.'),
  ticketSeconds: z
    .number()
    .min(0.001)
    .max(3600)
    .default(120)
    .describe('How long a ticket waits before it expires.'),
  roundSeconds: z
    .number()
    .min(0.001)
    .max(31_536_000)
    .default(86_400)
    .describe('A round with no `heartbeatSeconds` lapses if it is not registered again for this long.'),
});
export type MatchingSettings = z.output<typeof matchingSchema>;

export const matchSettings = {
  matching: matchingSchema.prefault({}).describe('How players are seated in multiplayer rounds.'),
};
