import { sum } from 'd3-array';
import { groupBy, settleAll } from '../platform/batching.ts';
import { type Delivery, isolate } from '../platform/consumer.ts';
import { CACHE_MS } from '../platform/store.ts';
import type { Table } from '../platform/table.ts';
import { type Game, GameStore } from './store/games.ts';

export interface Addressed {
  game: string;
  uid?: string | undefined;
  settings?: number | undefined;
  receivedAt?: number | undefined;
}

/** A message that the API has only just sent says which settings are in force, so a copy of those needs no reading again. */
async function gameOf(table: Table, name: string, messages: readonly Addressed[]): Promise<Game | undefined> {
  const games = GameStore.of(table);
  const version = Math.max(...messages.map(({ settings = 0 }) => settings));
  const isRecent = messages.some(
    ({ settings, receivedAt = 0 }) => settings === version && Date.now() - receivedAt < CACHE_MS,
  );
  return (isRecent && games.copyOf(name, version)) || games.get(name, version);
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
          const game = await gameOf(
            table,
            name,
            group.map(({ message }) => message),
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
