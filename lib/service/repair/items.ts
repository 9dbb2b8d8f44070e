import { defineItem } from '../platform/items.ts';

export const REBUILD_ITEM = defineItem({
  type: 'rebuild',
  version: 1,
  deletion: 'singleton',
  erasure: 'names-no-player',
  exported: false,
});

export const SNAPSHOT_ITEM = defineItem({
  type: 'snapshot',
  version: 1,
  deletion: 'child',
  erasure: 'swept',
  exported: false,
});
