import { defineItems } from '../platform/items.ts';

export const MATCHING_ITEMS = defineItems({
  round: { version: 1, deletion: 'listed', erasure: 'own-step', exported: false },
  ticket: { version: 1, deletion: 'child', erasure: 'swept', exported: false },
  platform: { version: 1, deletion: 'listed', erasure: 'names-no-player', exported: false },
  /** A round's place in a platform's directory, or a ticket's in its waiting line. */
  pointer: { version: 1, deletion: 'child', erasure: 'own-step', exported: false },
});
