import { defineItem } from '../../platform/items.ts';

/** Raise its version when a setting gains a default. A test of the stored formats says when. */
export const SETTINGS_ITEM = defineItem({
  type: 'settings',
  version: 3,
  deletion: 'named',
  erasure: 'names-no-player',
  exported: true,
});

export const KEY_ITEM = defineItem({
  type: 'key',
  version: 1,
  deletion: 'listed',
  erasure: 'names-no-player',
  exported: false,
});
