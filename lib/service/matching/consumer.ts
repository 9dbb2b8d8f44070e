import { sum } from 'd3-array';
import { byGame } from '../games/by-game.ts';
import type { Game } from '../games/store/games.ts';
import { groupBy, settleAll } from '../platform/batching.ts';
import { type Delivery, isolate } from '../platform/consumer.ts';
import type { Services } from '../platform/services.ts';
import type { Table } from '../platform/table.ts';
import { Lobby } from './lobby.ts';
import type { MatchMessage } from './messages.ts';
import { runPass } from './pass.ts';

export async function matchTickets(
  { table }: Services,
  deliveries: Delivery<MatchMessage>[],
): Promise<undefined> {
  await byGame(table, deliveries, (game, own) => matchGame(table, game, own));
}

/** Makes one pass over each platform in a batch, and counts the tickets that it places. */
async function matchGame(table: Table, game: Game, deliveries: Delivery<MatchMessage>[]): Promise<number> {
  const lobby = new Lobby(table, game);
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
  return sum(await settleAll(passes));
}
