import { BUDGET_ITEMS } from './budget/items.ts';
import { GAME_ITEMS } from './games/store/items.ts';
import { GUEST_ITEMS } from './guests/items.ts';
import { MATCHING_ITEMS } from './matching/items.ts';
import { MIGRATION_ITEMS } from './migration/items.ts';
import { PLAY_ITEMS } from './play/store/items.ts';
import { REPAIR_ITEMS } from './repair/items.ts';
import { SCIENCE_ITEMS } from './science/store/items.ts';

/** Every type of item in the table. Deletion, erasure and exports work from this list. */
export const ITEMS = Object.values({
  ...BUDGET_ITEMS,
  ...GAME_ITEMS,
  ...GUEST_ITEMS,
  ...MATCHING_ITEMS,
  ...MIGRATION_ITEMS,
  ...PLAY_ITEMS,
  ...REPAIR_ITEMS,
  ...SCIENCE_ITEMS,
});
