import { defineItems } from '../../platform/items.ts';

export const SCIENCE_ITEMS = defineItems({
  science: { version: 1, deletion: 'singleton', erasure: 'names-no-player', exported: false },
  /** Points from a task to an answer's log item, so an erased answer leaves reads with its log. */
  answer: { version: 1, deletion: 'child', erasure: 'names-no-player', exported: false },
});
