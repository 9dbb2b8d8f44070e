import type { Context, SQSBatchResponse, SQSEvent, SQSRecord } from 'aws-lambda';
import { sum } from 'd3-array';
import type * as z from 'zod';
import { describeIssues } from '../../core/input.ts';
import { parseMessage } from '../../core/json.ts';
import { settleAll } from './batching.ts';
import { digest } from './digest.ts';
import { MAX_RECEIVES, retrySeconds } from './environment.ts';
import { MESSAGE_VERSION, toBody } from './messages.ts';
import type { QueueName, Services } from './services.ts';

const MAX_REASON_LENGTH = 1000;

/** One message of a batch, and what is to become of it. It is acknowledged unless something says otherwise. */
export class Delivery<Message> {
  readonly record: SQSRecord;
  readonly message: Message;
  readonly deadLetters: { body: string; reason: string }[] = [];
  failure: Error | undefined;

  constructor(record: SQSRecord, message: Message) {
    this.record = record;
    this.message = message;
  }

  /** For what no retry can mend. `part` goes to the dead-letter queue in place of the whole message. */
  reject(reason: string, part?: Message): void {
    this.deadLetters.push({ body: part ? toBody(part) : this.record.body, reason });
  }

  /** For what a retry may mend. */
  fail(error: unknown): void {
    this.failure ??= error instanceof Error ? error : new Error(String(error));
  }
}

/** Runs `work`. If it throws, the deliveries that it was for come again and the others go on. */
export async function isolate<T>(
  deliveries: Iterable<Delivery<unknown>>,
  work: () => Promise<T>,
): Promise<T | undefined> {
  try {
    return await work();
  } catch (error) {
    for (const delivery of deliveries) delivery.fail(error);
    return undefined;
  }
}

/** A feature's part in a queue: the messages that it takes, and what it does with a batch of them. */
export interface Consumer<Message = unknown> {
  schema: z.ZodType<Message>;
  /** Gives the number of outcomes that it applied, if it applies any. */
  consume(
    services: Services,
    deliveries: Delivery<Message>[],
    context: Invocation,
  ): Promise<number | undefined>;
}

export type Invocation = Pick<Context, 'getRemainingTimeInMillis'>;
export type QueueHandler = (event: SQSEvent, context: Invocation) => Promise<SQSBatchResponse>;

/** Parses a batch, hands each type of message to its consumer, and settles each message by what happened to it. */
export function createQueueHandler(
  services: Services,
  queue: QueueName,
  consumers: Record<string, Consumer>,
): QueueHandler {
  return async (event, context) => {
    const deliveries = event.Records.map((record) => parse(record, consumers));
    const applied = await settleAll(
      Object.entries(consumers).map(([type, consumer]) => {
        const own = deliveries.filter(({ message }) => message?.type === type);
        if (own.length === 0) return 0;
        const consume = (): Promise<number | undefined> => consumer.consume(services, own, context);
        return services.budget?.itemise(own, consume) ?? consume();
      }),
    );
    await settleAll(deliveries.map((delivery) => settle(services, queue, delivery)));

    const failed = deliveries.filter(({ failure }) => failure);
    const deadLetters = deliveries.flatMap((delivery) => (delivery.failure ? [] : delivery.deadLetters));
    await services.telemetry.count({
      OutcomesApplied: sum(applied),
      Retries: failed.length,
      DeadLetters: deadLetters.length,
    });
    return { batchItemFailures: failed.map(({ record }) => ({ itemIdentifier: record.messageId })) };
  };
}

type Parsed = Delivery<{ type: string } | undefined>;

function parse(record: SQSRecord, consumers: Record<string, Consumer>): Parsed {
  const unusable: Parsed = new Delivery(record, undefined);
  let json: { type?: unknown; version?: unknown } | null;
  try {
    json = parseMessage(record.body) as typeof json;
  } catch {
    unusable.reject('the message is not JSON');
    return unusable;
  }
  const consumer = Object.entries(consumers).find(([type]) => type === json?.type)?.[1];
  const parsed = consumer?.schema.safeParse(json);
  if (parsed?.success) return new Delivery(record, parsed.data as { type: string });
  if (typeof json?.version === 'number' && json.version > MESSAGE_VERSION) {
    unusable.fail(new Error(`message version ${json.version} is newer than this release`));
  } else {
    unusable.reject(
      parsed ? describeIssues(parsed.error) : `type: must be one of ${Object.keys(consumers).join(', ')}`,
    );
  }
  return unusable;
}

async function settle(services: Services, queue: QueueName, delivery: Delivery<unknown>): Promise<void> {
  const { deadLetters, telemetry } = services;
  const { messageId, receiptHandle, attributes } = delivery.record;
  const receives = Number(attributes.ApproximateReceiveCount);
  if (delivery.failure && receives >= MAX_RECEIVES) {
    delivery.deadLetters.length = 0;
    delivery.reject(`failed ${receives} times: ${delivery.failure.message}`);
    delivery.failure = undefined;
  }

  if (!delivery.failure && delivery.deadLetters.length > 0) {
    const group = attributes.MessageGroupId;
    const letters = delivery.deadLetters.map(({ body, reason }) => ({
      body,
      reason: reason.slice(0, MAX_REASON_LENGTH).replace(/[^ -~]/g, '?'),
      // With the message id in it, a letter that is redriven and fails again is not taken for a duplicate.
      fifo: group ? { group, deduplicationId: digest(43, messageId, body) } : undefined,
    }));
    telemetry.logger.warn('Dead-lettering', { messageId, letters: letters.length });
    await isolate([delivery], () => deadLetters[queue].send(letters));
  }

  if (delivery.failure) {
    telemetry.logger.warn('Will retry', { messageId, receives, error: delivery.failure });
    // Without this a blip would hold the player for the whole visibility timeout. If it fails too, that is what happens.
    await isolate([], () => services[queue].showAgainIn(receiptHandle, retrySeconds(receives)));
  }
}
