import * as z from 'zod';
import { idSchema, nullsAsAbsent } from '../input.ts';
import { waveSettings } from './settings.ts';
import type { Difficulty, Values, WaveState } from './types.ts';

const valuesSchema = z.record(z.string(), z.number());

const visitShape = {
  player: idSchema,
  declared: idSchema
    .optional()
    .describe('The model that the player says they are. A new one starts them afresh.'),
  segment: idSchema.optional().describe('Such as casual or hardcore.'),
  play: z
    .int()
    .min(1)
    .optional()
    .describe('Which playthrough this is. It decides the version where they alternate.'),
  consent: z.boolean().optional().describe('The player agrees to take part in an experiment.'),
};

export const waveVisitSchema = z.preprocess(nullsAsAbsent, z.strictObject(visitShape));
export type WaveVisit = z.output<typeof waveVisitSchema>;

export const waveSchema = z.preprocess(
  nullsAsAbsent,
  z.strictObject({
    id: idSchema,
    ...visitShape,
    traits: z.preprocess(nullsAsAbsent, z.record(idSchema, z.number())).describe('Each from 0 to 1.'),
    start: idSchema
      .optional()
      .describe(
        "`state.start` from /waves/start, in case the player's rating has moved before their first wave.",
      ),
  }),
);

export const difficultySchema = z.object({ difficulty: z.string(), variables: valuesSchema });

export const waveStartSchema = difficultySchema.extend({
  rules: z.object(waveSettings).describe("Those of the player's arm, if they are in one."),
  state: difficultySchema.extend({
    declared: z.string().optional(),
    segment: z.string().optional(),
    play: z.int(),
    version: z.enum(['adaptive', 'fixed']),
    waves: z.int(),
    start: z.string(),
    traits: valuesSchema,
    lastMove: z.int(),
  }),
});

/** A wave in the journal. `difficulty` and `variables` are the answer, for the wave after it. */
export interface WaveEntry extends Difficulty, Pick<WaveState, 'declared' | 'segment' | 'play' | 'version'> {
  id: string;
  player: string;
  /** From 1. */
  sequence: number;
  /** The model that it was played in. */
  played: string;
  traits: Values;
  smoothed: Values;
  experiment?: string | undefined;
  arm?: string | undefined;
  settings: number;
  receivedAt: number;
}
