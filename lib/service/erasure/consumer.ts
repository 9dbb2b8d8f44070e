import { BudgetStore } from '../budget/store.ts';
import { GameStore } from '../games/store/games.ts';
import { settleAll } from '../platform/batching.ts';
import { type Delivery, type Invocation, isolate } from '../platform/consumer.ts';
import type { Services } from '../platform/services.ts';
import { erasePlayer } from './erase.ts';
import { eraseMessage, type RemovalMessage } from './messages.ts';
import { purgeGame } from './purge.ts';

export async function remove(
  services: Services,
  deliveries: Delivery<RemovalMessage>[],
  context: Invocation,
): Promise<undefined> {
  const deadline = Date.now() + context.getRemainingTimeInMillis() / 4;
  await settleAll(
    deliveries.map((delivery) => isolate([delivery], () => removeOne(services, delivery, deadline))),
  );
}

async function removeOne(
  services: Services,
  { message, record }: Delivery<RemovalMessage>,
  deadline: number,
): Promise<void> {
  const { table, evidence: queue } = services;
  const { game: name, uid } = message;
  const current = await GameStore.of(table).latest(name);
  const game = current?.uid === uid ? current : undefined;
  const carryOn = (): Promise<void> => queue.send([{ body: record.body }]);

  // Either message is sent first, so the request may have failed before it changed anything. A game that is
  // still there is left alone, but a player who has asked to be erased is erased.
  if (message.type === 'purge' && !game) {
    await BudgetStore.of(table).endShare(uid);
    if (!(await purgeGame(table, name, uid, deadline))) await carryOn();
  } else if (message.type === 'erase' && game) {
    const { hash, guest } = message;
    if (!(await erasePlayer(services, game, hash, deadline, guest))) await carryOn();
    else if (!message.final) await queue.send([eraseMessage(game, hash, { final: true, guest })]);
  }
}
