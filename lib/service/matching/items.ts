import { defineItem } from '../platform/items.ts';

export const ROUND_ITEM = defineItem({
  type: 'round',
  version: 1,
  deletion: 'listed',
  erasure: 'own-step',
  exported: false,
});

export const TICKET_ITEM = defineItem({
  type: 'ticket',
  version: 1,
  deletion: 'child',
  erasure: 'swept',
  exported: false,
});

export const PLATFORM_ITEM = defineItem({
  type: 'platform',
  version: 1,
  deletion: 'listed',
  erasure: 'names-no-player',
  exported: false,
});

/** A round's place in a platform's directory, or a ticket's in its waiting line. */
export const POINTER_ITEM = defineItem({
  type: 'pointer',
  version: 1,
  deletion: 'child',
  erasure: 'own-step',
  exported: false,
});
