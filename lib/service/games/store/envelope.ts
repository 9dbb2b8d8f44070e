import * as z from 'zod';
import { slugSchema } from '../../../core/input.ts';
import { MESSAGE_VERSION, versionSchema } from '../../platform/messages.ts';
import type { Game } from './games.ts';

/** What every message that the service sends says besides its `type`. */
export const envelopeSchema = z.object({
  version: versionSchema,
  game: slugSchema,
  uid: z.string(),
  settings: z.int(),
});

export function addressOf({ name, uid, rules }: Game): z.output<typeof envelopeSchema> {
  return { version: MESSAGE_VERSION, game: name, uid, settings: rules.version };
}
