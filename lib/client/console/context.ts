import { createContext } from 'preact';
import { useContext } from 'preact/hooks';
import type { RemoteGame } from '../../operator/remote-game.ts';
import type { CallerView } from '../../service/games/key-routes.ts';
import type { Address } from './address.ts';
import type { Failure, Session } from './session.ts';

/** What every page of a signed-in console has at hand. */
export interface Place {
  session: Session;
  game: RemoteGame;
  caller: CallerView;
  address: Address;
  /** Rises when everything on the page should be read again. */
  generation: number;
  refresh(): void;
  /** Is told of every failure, and deals with a key or a game that has gone. */
  onFailure(failure: Failure): void;
}

export const PlaceContext = createContext(undefined as unknown as Place);

export function usePlace(): Place {
  return useContext(PlaceContext);
}

const ROLES = {
  operate: ['admin', 'operator'],
  editLevels: ['admin', 'operator', 'server'],
  decide: ['admin', 'operator', 'server', 'expert'],
};

/** Only hides what would be refused. The service does the refusing. */
export function useMay(action: keyof typeof ROLES): boolean {
  return ROLES[action].includes(usePlace().caller.role);
}
