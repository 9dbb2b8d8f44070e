import { defineItems } from '../platform/items.ts';

export const MIGRATION_ITEMS = defineItems({
  migration: { version: 1, deletion: 'outlives-games', erasure: 'names-no-player', exported: false },
});
