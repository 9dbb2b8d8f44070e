import { defineItems } from '../platform/items.ts';

export const BUDGET_ITEMS = defineItems({
  budget: { version: 1, deletion: 'outlives-games', erasure: 'names-no-player', exported: false },
});
