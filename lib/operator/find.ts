import type { LevelView } from '../core/engine/views.ts';
import type { StoredPlayerView } from '../service/play/store/player-view.ts';
import { tidyId } from './pasted.ts';
import type { RemoteGame } from './remote-game.ts';

/** Looks an id up as it was given, and if there is none such, tidied. */
function findPasted<Found>(game: RemoteGame, route: string, text: string): Promise<Found> {
  const tidied = tidyId(text);
  return game.get<Found>(route, { id: text }).catch((error: { kind?: string }) => {
    if (error.kind === 'not-found' && tidied !== text && tidied)
      return game.get<Found>(route, { id: tidied });
    throw error;
  });
}

export const findLevel = (game: RemoteGame, text: string): Promise<LevelView> =>
  findPasted(game, '/levels', text);

export const findPlayer = (game: RemoteGame, text: string): Promise<StoredPlayerView> =>
  findPasted(game, '/players', text);
