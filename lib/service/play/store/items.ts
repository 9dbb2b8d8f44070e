import { defineItem } from '../../platform/items.ts';

/** Erasure leaves a tombstone in its place. */
export const PLAYER_ITEM = defineItem({
  type: 'player',
  version: 2,
  deletion: 'listed',
  erasure: 'own-step',
  exported: true,
});

export const OUTCOME_ITEM = defineItem({
  type: 'outcome',
  version: 1,
  deletion: 'child',
  erasure: 'swept',
  exported: true,
});

export const SEEN_ITEM = defineItem({
  type: 'seen',
  version: 1,
  deletion: 'child',
  erasure: 'swept',
  exported: false,
});

export const JOURNAL_ITEM = defineItem({
  type: 'journal',
  version: 1,
  deletion: 'child',
  erasure: 'swept',
  exported: false,
});

export const JOURNAL_ENTRY_ITEM = defineItem({
  type: 'journalEntry',
  version: 1,
  deletion: 'child',
  erasure: 'swept',
  exported: true,
});

/** It keeps players' effect, and short hashes of some of them, until a rebuild. */
export const LEVEL_ITEM = defineItem({
  type: 'level',
  version: 2,
  deletion: 'listed',
  erasure: 'names-no-player',
  exported: true,
});

export const LEVEL_DATA_ITEM = defineItem({
  type: 'levelData',
  version: 1,
  deletion: 'child',
  erasure: 'names-no-player',
  exported: false,
});

export const LEVEL_EDIT_ITEM = defineItem({
  type: 'levelEdit',
  version: 1,
  deletion: 'child',
  erasure: 'names-no-player',
  exported: false,
});

export const HOLD_ITEM = defineItem({
  type: 'hold',
  version: 2,
  deletion: 'child',
  erasure: 'names-no-player',
  exported: false,
});

export const ORDINALS_ITEM = defineItem({
  type: 'ordinals',
  version: 1,
  deletion: 'singleton',
  erasure: 'names-no-player',
  exported: false,
});

export const TERMS_ITEM = defineItem({
  type: 'terms',
  version: 1,
  deletion: 'singleton',
  erasure: 'names-no-player',
  exported: false,
});

export const ERASURES_ITEM = defineItem({
  type: 'erasures',
  version: 1,
  deletion: 'singleton',
  erasure: 'names-no-player',
  exported: false,
});
