import * as budget from './budget/items.ts';
import * as games from './games/store/items.ts';
import * as guests from './guests/items.ts';
import * as matching from './matching/items.ts';
import * as play from './play/store/items.ts';
import * as repair from './repair/items.ts';
import * as science from './science/store/items.ts';

/** Every type of item in the table. Deletion, erasure and exports work from this list. */
export const ITEMS = Object.values({
  ...budget,
  ...games,
  ...guests,
  ...matching,
  ...play,
  ...repair,
  ...science,
});
