import * as z from 'zod';

/** The terms of a fit, which `levelmatch retention` can weigh from a game's own rounds. */
export const FIT_TERMS = ['age', 'country', 'level', 'mode', 'role', 'vehicle'] as const;
export type FitTerm = (typeof FIT_TERMS)[number];

const weight = z.number().min(0).max(1e9).default(0);
const share = z.number().gt(0).max(1);

const weightsSchema = z
  .strictObject({ age: weight, country: weight, level: weight, mode: weight, role: weight, vehicle: weight })
  .refine((weights) => FIT_TERMS.some((term) => weights[term] > 0), 'must not all be 0')
  .describe('Only their ratios count. One that is left out is 0.');

const matchingSchema = z.strictObject({
  rule: z
    .enum(['nested', 'skill', 'random'])
    .default('nested')
    .describe('The baselines for an experiment: `skill` leaves out step 3, and `random` step 2 as well.'),
  weights: weightsSchema.default({ age: 1, country: 1, level: 1, mode: 1, role: 1, vehicle: 1 }),
  recentRounds: z.int().min(1).max(20).default(10).describe("How many rounds a player's averages cover."),
  decay: share.default(0.8).describe('The weight of a round, as a share of the next newer one.'),
  groupBy: z.enum(['skill', 'style']).default('skill').describe('What step 2 goes by.'),
  skillRatio: z
    .number()
    .min(1.05)
    .max(100)
    .default(1.5)
    .describe("How far, as a factor, a round's skill may be from a ticket's."),
  skillFloor: z
    .number()
    .min(1e-9)
    .max(1e9)
    .default(0.001)
    .describe('Skills below this count as much the same.'),
  widenSeconds: z.number().min(0.001).max(3600).default(5).describe('The wait for each widening of step 2.'),
  shareSeconds: z
    .number()
    .min(0)
    .max(3600)
    .default(20)
    .describe('A ticket opens no empty round if this much widening will take it to one with players.'),
  avoidSeconds: z
    .number()
    .min(0)
    .max(86_400)
    .default(60)
    .describe('How long a player is not sent back to a round that they withdrew from.'),
  ageGap: z.number().min(0).max(120).default(5).describe("How far from a round's mean age still fits."),
  countryShare: share.default(0.5).describe("A country fits when it has this share of a round's players."),
  roleShare: share.default(0.25).describe('A role is needed until it has this share of the seats.'),
  vehicleShare: share.default(0.25).describe('A vehicle is needed until it has this share of the seats.'),
  ticketSeconds: z.number().min(0.001).max(3600).default(120).describe('How long a ticket waits.'),
  roundSeconds: z
    .number()
    .min(0.001)
    .max(31_536_000)
    .default(86_400)
    .describe('A round that its server has not registered again for this long takes no more tickets.'),
});
export type MatchingSettings = z.output<typeof matchingSchema>;

export const matchSettings = { matching: matchingSchema.prefault({}) };
