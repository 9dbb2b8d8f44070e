import { defineItem } from '../platform/items.ts';

export const GUEST_ITEM = defineItem({
  type: 'guest',
  version: 1,
  deletion: 'listed',
  erasure: 'own-step',
  exported: false,
});

export const IDENTITY_ITEM = defineItem({
  type: 'identity',
  version: 1,
  deletion: 'listed',
  erasure: 'own-step',
  exported: false,
});

export const SIGNING_KEYS_ITEM = defineItem({
  type: 'signingKeys',
  version: 1,
  deletion: 'singleton',
  erasure: 'names-no-player',
  exported: false,
});
