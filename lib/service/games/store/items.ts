import { defineItems } from '../../platform/items.ts';

export const GAME_ITEMS = defineItems({
  /** Raise its version when a setting gains a default. A test of the stored formats says when. */
  settings: { version: 2, deletion: 'named', erasure: 'names-no-player', exported: true },
  key: { version: 1, deletion: 'listed', erasure: 'names-no-player', exported: false },
});
