import { AsyncLocalStorage } from 'node:async_hooks';
import type { ConsumedCapacity } from '@aws-sdk/client-dynamodb';
import type { APIGatewayProxyEventV2, SQSEvent } from 'aws-lambda';
import type { AwsClients } from './aws.ts';
import { REQUEST_PRICES as PRICES } from './prices.ts';

/** What one invocation has cost so far, in millionths of a dollar. */
export interface Tab {
  cost: number;
  /** About what the messages that it has sent will cost to consume. */
  queued: number;
  /** Whether it counts against the budget. Were refused requests to count, anyone could use the budget up. */
  admitted: boolean;
}

/** Holds the running invocation's tab. */
export const tabs = new AsyncLocalStorage<Tab>();

interface Call {
  input: {
    QueueUrl?: string;
    Entries?: { MessageBody?: string }[];
    RequestItems?: Record<string, unknown>;
    Item?: object;
    UpdateExpression?: string;
    ReturnConsumedCapacity?: string;
  };
}
type Send = (call: Call) => Promise<{ ConsumedCapacity?: ConsumedCapacity | ConsumedCapacity[] }>;

const SQS_CHUNK_BYTES = 64 * 1024;
const GATEWAY_CHUNK_BYTES = 512 * 1024;
/** Lambda's own three lines, and ours or the gateway's. */
const LOG_BYTES_PER_INVOCATION = 700;
/** Rating a message costs roughly this for each of its bytes, up to what 100 of the largest outcomes cost. */
const RATING_PRICE = { perByte: 0.1, most: 1500 };

/** What consuming a message usually costs, where the above is a ceiling. */
const USUAL_RATING_PRICE = { perMessage: 2, perByte: 0.015 };

export function priceOfConsuming(messageBytes: number): number {
  return USUAL_RATING_PRICE.perMessage + messageBytes * USUAL_RATING_PRICE.perByte;
}

const chunks = (bytes: number, size: number): number => Math.max(1, Math.ceil(bytes / size));
const sqsPrice = (queue: string): number =>
  queue.endsWith('.fifo') ? PRICES.fifoRequest : PRICES.standardRequest;

function isWrite({ Item, UpdateExpression, RequestItems = {} }: Call['input']): boolean {
  return Boolean(Item ?? UpdateExpression) || Object.values(RequestItems).some(Array.isArray);
}

/** What an invocation costs besides its calls: Lambda, logs, and the gateway or the poller in front of it. */
export function invocationPrice(
  event: APIGatewayProxyEventV2 | SQSEvent,
  reply: unknown,
  gigabyteSeconds: number,
): number {
  const own =
    PRICES.invocation + gigabyteSeconds * PRICES.gigabyteSecond + LOG_BYTES_PER_INVOCATION * PRICES.logByte;
  if ('Records' in event) {
    // At worst each message was received alone. They are deleted ten at a time.
    const receives = event.Records.reduce((sum, { body }) => sum + chunks(body.length, SQS_CHUNK_BYTES), 0);
    const deletes = Math.ceil(event.Records.length / 10);
    return own + (receives + deletes) * sqsPrice(event.Records[0]?.eventSourceARN ?? '');
  }
  const replyBytes = Buffer.byteLength((reply as { body?: string } | undefined)?.body ?? '');
  const requests = chunks(Buffer.byteLength(event.body ?? ''), GATEWAY_CHUNK_BYTES);
  return own + requests * PRICES.gatewayRequest + replyBytes * PRICES.byteToInternet;
}

/** Prices every AWS call as it is made, so that no route or consumer has to declare what it costs. */
export class Meter {
  #messages = 0;
  #ratingCost = 0;

  /** An estimate of what a queued message has yet to cost, from those that this instance has sent. */
  get pricePerQueuedMessage(): number {
    return this.#ratingCost / Math.max(1, this.#messages);
  }

  watch({ dynamodb, sqs }: AwsClients): AwsClients {
    return {
      dynamodb: { send: (call: Call) => this.#callTable(dynamodb.send.bind(dynamodb) as Send, call) },
      sqs: { send: (call: Call) => this.#callQueue(sqs.send.bind(sqs) as Send, call) },
    } as unknown as AwsClients;
  }

  async #callTable(send: Send, call: Call): Promise<unknown> {
    call.input.ReturnConsumedCapacity = 'TOTAL';
    // A write unit may add a kilobyte to the table. Charging for that keeps large `data` within the budget too.
    const price = isWrite(call.input) ? PRICES.writeUnit + PRICES.storedKilobyte : PRICES.readUnit;
    try {
      const reply = await send(call);
      for (const used of [reply.ConsumedCapacity ?? []].flat())
        this.#charge((used.CapacityUnits ?? 0) * price);
      return reply;
    } catch (error) {
      // A write whose condition fails is billed by the item's size, and reports nothing.
      this.#charge(chunks(JSON.stringify(call.input.Item ?? '').length, 1024) * price);
      throw error;
    }
  }

  #callQueue(send: Send, call: Call): Promise<unknown> {
    const tab = tabs.getStore();
    let bytes = 0;
    for (const { MessageBody } of call.input.Entries ?? []) {
      if (MessageBody === undefined) continue;
      const size = Buffer.byteLength(MessageBody);
      bytes += size;
      if (tab) tab.queued += priceOfConsuming(size);
      this.#messages++;
      this.#ratingCost += Math.min(RATING_PRICE.most, size * RATING_PRICE.perByte);
    }
    this.#charge(chunks(bytes, SQS_CHUNK_BYTES) * sqsPrice(call.input.QueueUrl ?? ''));
    return send(call);
  }

  #charge(cost: number): void {
    const tab = tabs.getStore();
    if (tab) tab.cost += cost;
  }
}
