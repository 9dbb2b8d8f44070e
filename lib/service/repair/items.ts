import { defineItems } from '../platform/items.ts';

export const REPAIR_ITEMS = defineItems({
  rebuild: { version: 1, deletion: 'singleton', erasure: 'names-no-player', exported: false },
  snapshot: { version: 1, deletion: 'child', erasure: 'swept', exported: false },
});
