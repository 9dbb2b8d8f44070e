import * as z from 'zod';
import { idSchema, nullsAsAbsent } from '../../core/input.ts';
import { ageSchema, countrySchema, labelSchema } from '../../core/matching/traits.ts';
import type { Call } from '../http/route.ts';
import { groupBy } from '../platform/batching.ts';
import { Lobby } from './lobby.ts';
import { matchMessage } from './messages.ts';
import type { Round } from './store.ts';

/** An object with these fields and no others, in which null counts as absent. */
export function fields<Shape extends z.ZodRawShape>(shape: Shape): z.ZodType<z.output<z.ZodObject<Shape>>> {
  return z.preprocess(nullsAsAbsent, z.strictObject(shape));
}

export const entrantShape = {
  player: idSchema,
  age: ageSchema.optional(),
  country: countrySchema.optional(),
  skill: z
    .number()
    .min(0)
    .max(1e9)
    .optional()
    .describe('In place of their recent average. Not from a guest.'),
  level: idSchema.optional().describe('In place of their recent favourite, as are mode, role and vehicle.'),
  mode: labelSchema.optional(),
  role: labelSchema.optional(),
  vehicle: labelSchema.optional(),
};

export function lobbyOf({ services, game }: Call): Lobby {
  return new Lobby(services.table, game);
}

/** Has the queue post these rounds in the directory, and offer their seats to the tickets that wait. */
export function announce({ services, game, caller }: Call, rounds: readonly Round[]): Promise<void> {
  const guest = caller.role === 'guest';
  const messages = Array.from(
    groupBy(rounds, ({ platform }) => platform),
    ([platform, own]) => matchMessage(game, { platform, rounds: own.map(({ hash }) => hash), guest }),
  );
  return services.outcomes.send(messages);
}
