import { defineItems } from '../../platform/items.ts';

export const PLAY_ITEMS = defineItems({
  /** Erasure leaves a tombstone in its place. */
  player: { version: 2, deletion: 'listed', erasure: 'own-step', exported: true },
  outcome: { version: 1, deletion: 'child', erasure: 'swept', exported: true },
  firstOutcomes: { version: 1, deletion: 'child', erasure: 'swept', exported: false },
  seen: { version: 1, deletion: 'child', erasure: 'swept', exported: false },
  journal: { version: 1, deletion: 'child', erasure: 'swept', exported: false },
  journalEntry: { version: 1, deletion: 'child', erasure: 'swept', exported: true },
  /** It keeps players' effect, and short hashes of some of them, until a rebuild. */
  level: { version: 2, deletion: 'listed', erasure: 'names-no-player', exported: true },
  levelData: { version: 1, deletion: 'child', erasure: 'names-no-player', exported: false },
  levelEdit: { version: 1, deletion: 'child', erasure: 'names-no-player', exported: false },
  hold: { version: 2, deletion: 'child', erasure: 'names-no-player', exported: false },
  census: { version: 1, deletion: 'listed', erasure: 'names-no-player', exported: false },
  ordinals: { version: 1, deletion: 'singleton', erasure: 'names-no-player', exported: false },
  catalogue: { version: 1, deletion: 'singleton', erasure: 'names-no-player', exported: false },
  terms: { version: 1, deletion: 'singleton', erasure: 'names-no-player', exported: false },
  erasures: { version: 1, deletion: 'singleton', erasure: 'names-no-player', exported: false },
});
