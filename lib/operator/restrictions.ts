import pMap from 'p-map';
import { PARALLEL_REQUESTS, type RemoteGame } from './remote-game.ts';

const RESTRICTIONS = {
  exclude: ['/repair/exclude', { excluded: true }],
  include: ['/repair/exclude', { excluded: false }],
  ban: ['/repair/ban', { banned: true }],
  unban: ['/repair/ban', { banned: false }],
} as const;
export type Restriction = keyof typeof RESTRICTIONS;

/** Gives how many outcomes each player has so far. */
export function restrict(
  game: RemoteGame,
  restriction: Restriction,
  players: readonly string[],
): Promise<{ player: string; outcomes: number }[]> {
  const [route, change] = RESTRICTIONS[restriction];
  const one = async (player: string): Promise<{ player: string; outcomes: number }> => ({
    player,
    ...(await game.post<{ outcomes: number }>(route, { player, ...change })),
  });
  return pMap(players, one, { concurrency: PARALLEL_REQUESTS });
}
