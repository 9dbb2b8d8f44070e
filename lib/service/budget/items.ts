import { defineItem } from '../platform/items.ts';

export const BUDGET_ITEM = defineItem({
  type: 'budget',
  version: 1,
  deletion: 'outlives-games',
  erasure: 'names-no-player',
  exported: false,
});
