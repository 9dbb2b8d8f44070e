import type { SQSBatchResponse, SQSEvent, SQSRecord } from 'aws-lambda';
import type * as z from 'zod';
import { describeIssues } from '../../core/input.ts';
import { digest } from '../digest.ts';
import { MAX_RECEIVES } from '../environment.ts';
import { MESSAGE_VERSION, toBody } from '../queues/messages.ts';
import type { Queue } from '../queues/queue.ts';
import type { Telemetry } from '../telemetry.ts';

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

export interface Inbox {
  queue: Queue;
  deadLetters: Queue;
  telemetry: Telemetry;
}

/** Parses a batch, hands its good messages to `process`, and settles each message by what happened to it. */
export async function consumeBatch<Message>(
  inbox: Inbox,
  event: SQSEvent,
  schema: z.ZodType<Message>,
  process: (deliveries: Delivery<Message>[]) => Promise<Record<string, number>>,
): Promise<SQSBatchResponse> {
  const deliveries = event.Records.map((record) => parse(record, schema));
  const counts = await process(
    deliveries.filter((delivery): delivery is Delivery<Message> => delivery.message !== undefined),
  );
  await Promise.all(deliveries.map((delivery) => settle(inbox, delivery)));

  const failed = deliveries.filter(({ failure }) => failure);
  const deadLetters = deliveries.flatMap((delivery) => (delivery.failure ? [] : delivery.deadLetters));
  await inbox.telemetry.count({ ...counts, Retries: failed.length, DeadLetters: deadLetters.length });
  return { batchItemFailures: failed.map(({ record }) => ({ itemIdentifier: record.messageId })) };
}

function parse<Message>(record: SQSRecord, schema: z.ZodType<Message>): Delivery<Message | undefined> {
  const unusable = new Delivery<Message | undefined>(record, undefined);
  let json: { version?: unknown } | null;
  try {
    json = JSON.parse(record.body);
  } catch {
    unusable.reject('the message is not JSON');
    return unusable;
  }
  const parsed = schema.safeParse(json);
  if (parsed.success) return new Delivery<Message | undefined>(record, parsed.data);
  if (typeof json?.version === 'number' && json.version > MESSAGE_VERSION) {
    unusable.fail(new Error(`message version ${json.version} is newer than this release`));
  } else {
    unusable.reject(describeIssues(parsed.error));
  }
  return unusable;
}

async function settle({ queue, deadLetters, telemetry }: Inbox, delivery: Delivery<unknown>): Promise<void> {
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
    await isolate([delivery], () => deadLetters.send(letters));
  }

  if (delivery.failure) {
    telemetry.logger.warn('Will retry', { messageId, receives, error: delivery.failure });
    // Without this a blip would hold the player for the whole visibility timeout. If it fails too, that is what happens.
    await isolate([], () => queue.showAgainIn(receiptHandle, 2 ** (receives - 1)));
  }
}
