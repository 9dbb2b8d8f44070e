import { sum } from 'd3-array';
import { groupBy } from '../batching.ts';
import { Lobby } from '../matching/lobby.ts';
import { runPass } from '../matching/pass.ts';
import type { MatchMessage } from '../queues/messages.ts';
import type { Game } from '../store/games.ts';
import type { Store } from '../store/store.ts';
import { type Delivery, isolate } from './batch.ts';

/** Makes one pass over each platform in a batch, and counts the tickets that it places. */
export async function matchTickets(
  store: Store,
  game: Game,
  deliveries: Delivery<MatchMessage>[],
): Promise<number> {
  const lobby = new Lobby(store, game);
  const passes = Array.from(
    groupBy(deliveries, ({ message }) => message.platform),
    ([platform, own]) => {
      const named = (field: 'players' | 'rounds'): string[] => [
        ...new Set(own.flatMap(({ message }) => message[field])),
      ];
      return isolate(own, () =>
        runPass(lobby, { platform, players: named('players'), rounds: named('rounds') }),
      );
    },
  );
  return sum(await Promise.all(passes));
}
