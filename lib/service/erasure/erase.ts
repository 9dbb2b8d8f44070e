import type { Game } from '../games/store/games.ts';
import { GuestStore } from '../guests/store.ts';
import type { ITEMS } from '../items.ts';
import { Lobby } from '../matching/lobby.ts';
import { matchMessage } from '../matching/messages.ts';
import type { Services } from '../platform/services.ts';
import { TombstoneStore } from '../play/store/tombstones.ts';

type NeedsStep = Extract<(typeof ITEMS)[number], { erasure: 'own-step' }>['type'];
type Step = (services: Services, game: Game, hash: string, guest: boolean) => Promise<void>;

const bury: Step = ({ table }, { uid }, hash) => TombstoneStore.of(table).bury(uid, hash);
const forgetGuest: Step = ({ table }, { uid }, hash) => GuestStore.of(table).erase(uid, hash);
const unseat: Step = async ({ table, outcomes }, game, hash, guest) => {
  const round = await new Lobby(table, game).evict(hash);
  if (round)
    await outcomes.send([matchMessage(game, { platform: round.platform, rounds: [round.hash], guest })]);
};

/** The step for each item that the sweep does not reach, in order. The tombstone comes first, to stop new writes. */
const STEPS: Record<NeedsStep, Step> = {
  player: bury,
  guest: forgetGuest,
  identity: forgetGuest,
  round: unseat,
  pointer: unseat,
};

/** Safe to repeat. False if time ran out; calling it again carries on. */
export async function erasePlayer(
  services: Services,
  game: Game,
  hash: string,
  deadline: number,
  guest = false,
): Promise<boolean> {
  for (const step of new Set(Object.values(STEPS))) await step(services, game, hash, guest);
  // Last, because it takes the ticket that says where they sit.
  return TombstoneStore.of(services.table).sweep(game.uid, hash, deadline);
}
