import { defineItems } from '../platform/items.ts';

export const GUEST_ITEMS = defineItems({
  guest: { version: 1, deletion: 'listed', erasure: 'own-step', exported: false },
  identity: { version: 1, deletion: 'listed', erasure: 'own-step', exported: false },
  signingKeys: { version: 1, deletion: 'singleton', erasure: 'names-no-player', exported: false },
});
