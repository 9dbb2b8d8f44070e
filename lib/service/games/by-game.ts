import { sum } from 'd3-array';
import { groupBy, settleAll } from '../platform/batching.ts';
import { type Delivery, isolate } from '../platform/consumer.ts';
import type { Table } from '../platform/table.ts';
import { type Game, GameStore } from './store/games.ts';

export interface Addressed {
  game: string;
  uid?: string | undefined;
  settings?: number | undefined;
}

/**
 * Runs `process` once for each game in a batch, and adds up what it returns. A message for a game that has since
 * been deleted is dropped with it; one for a game that never existed is dead-lettered.
 */
export async function byGame<Message extends Addressed>(
  table: Table,
  deliveries: readonly Delivery<Message>[],
  process: (game: Game, deliveries: Delivery<Message>[]) => Promise<number>,
): Promise<number> {
  const counts = await settleAll(
    Array.from(
      groupBy(deliveries, ({ message }) => message.game),
      ([name, group]) =>
        isolate(group, async () => {
          const game = await GameStore.of(table).get(
            name,
            Math.max(...group.map(({ message }) => message.settings ?? 0)),
          );
          if (game)
            return process(
              game,
              group.filter(({ message }) => (message.uid ?? game.uid) === game.uid),
            );
          for (const delivery of group) {
            if (delivery.message.uid === undefined) delivery.reject(`game: there is no game named ${name}`);
          }
          return 0;
        }),
    ),
  );
  return sum(counts);
}
