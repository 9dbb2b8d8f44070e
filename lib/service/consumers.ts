// The two queues' Lambdas, and the consumer of each type of message. Rare work is loaded on first use.

import { type RemovalMessage, removalMessageSchema } from './erasure/messages.ts';
import { type MatchMessage, matchMessageSchema } from './matching/messages.ts';
import { type Consumer, createQueueHandler, type QueueHandler } from './platform/consumer.ts';
import type { Services } from './platform/services.ts';
import { levelConsumer } from './play/rate-levels.ts';
import { createPlayerConsumer } from './play/rate-players.ts';

const matching: Consumer<MatchMessage> = {
  schema: matchMessageSchema,
  consume: async (services, deliveries) =>
    (await import('./matching/consumer.ts')).matchTickets(services, deliveries),
};

const removal: Consumer<RemovalMessage> = {
  schema: removalMessageSchema,
  consume: async (...batch) => (await import('./erasure/consumer.ts')).remove(...batch),
};

export function createRatePlayers(services: Services): QueueHandler {
  return createQueueHandler(services, 'outcomes', { outcomes: createPlayerConsumer(), match: matching });
}

export function createRateLevels(services: Services): QueueHandler {
  return createQueueHandler(services, 'evidence', {
    evidence: levelConsumer,
    purge: removal,
    erase: removal,
  });
}
