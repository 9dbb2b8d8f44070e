import * as z from 'zod';

export const rejectionSchema = z
  .object({
    index: z.int().describe('Its place in the request, from 0.'),
    id: z.string().nullable(),
    player: z.string().nullable(),
    reason: z.string(),
  })
  .describe('Final: sending this outcome again will not help.');
export type Rejection = z.output<typeof rejectionSchema>;
