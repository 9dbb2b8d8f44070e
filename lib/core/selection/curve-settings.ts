import * as z from 'zod';

const MAX_POINTS = 100;
const MAX_PARTS = 8;

const rateSchema = z.number().min(0).max(1);
const positionSchema = z.number().min(-1e9).max(1e9);
const pointSchema = z.tuple([positionSchema, rateSchema]);
export type Point = z.output<typeof pointSchema>;

const over = z
  .enum(['rating', 'played'])
  .default('rating')
  .describe("The player's rating, or their count of results.");
const rising = (points: readonly Point[]): boolean =>
  points.every(([x], index) => x > (points[index - 1]?.[0] ?? -Infinity));

const shapes = [
  z.strictObject({
    curve: z.literal('logistic'),
    over,
    midpoint: positionSchema.describe('Where the curve is one half.'),
    steepness: z.number().min(-100).max(100).describe('Positive for a curve that falls.'),
  }),
  z
    .strictObject({ curve: z.literal('linear'), over, from: pointSchema, to: pointSchema })
    .refine(({ from, to }) => rising([from, to]), '`to` must lie after `from`'),
  z.strictObject({
    curve: z.literal('exponential'),
    over,
    from: pointSchema,
    towards: rateSchema,
    halfLife: z.number().positive().describe('The distance over which it gets halfway there.'),
  }),
  z.strictObject({
    curve: z.literal('table'),
    over,
    points: z.array(pointSchema).min(1).max(MAX_POINTS).refine(rising, 'must be in rising order'),
  }),
] as const;

const error =
  'must be a number from 0 to 1, or a curve: logistic, linear, exponential, table, product or compose';
const partSchema = z
  .union([rateSchema, z.discriminatedUnion('curve', shapes)], { error })
  .meta({ id: 'SimpleCurve' });
export type Part = z.output<typeof partSchema>;

const compositionSchema = z.strictObject({
  curve: z
    .enum(['product', 'compose'])
    .describe('`compose` gives each part the value of the one before as its input.'),
  of: z.array(partSchema).min(1).max(MAX_PARTS),
});

/** A value from 0 to 1 that depends on how far a player has come. */
export const curveSchema = z
  .union([rateSchema, z.discriminatedUnion('curve', [...shapes, compositionSchema])], { error })
  .meta({ id: 'Curve' });
export type Curve = z.output<typeof curveSchema>;
