import { defineItems } from '../platform/items.ts';

export const MATCHING_ITEMS = defineItems({
  round: { version: 2, deletion: 'listed', erasure: 'own-step', exported: false },
  ticket: { version: 2, deletion: 'child', erasure: 'swept', exported: false },
  platform: { version: 1, deletion: 'listed', erasure: 'names-no-player', exported: false },
  /** A round's place in a platform's directory, a ticket's in its waiting line, or a name that a server has used. */
  pointer: { version: 1, deletion: 'child', erasure: 'own-step', exported: false },
});
