import assert from 'node:assert/strict';
import { AsyncLocalStorage } from 'node:async_hooks';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { DynamoDBClient } from '@aws-sdk/client-dynamodb';
import { SQSClient } from '@aws-sdk/client-sqs';
import type { Context, SQSBatchResponse, SQSEvent } from 'aws-lambda';
import { dynamoDbService } from '../../lib/local/aws/dynamodb.ts';
import type { Service } from '../../lib/local/aws/endpoint.ts';
import { AwsError } from '../../lib/local/aws/errors.ts';
import { REGION } from '../../lib/local/aws/names.ts';
import { openQueues, type Queue, type ReceivedMessage } from '../../lib/local/sqs/queue.ts';
import { sqsService } from '../../lib/local/sqs/service.ts';
import { Storage } from '../../lib/local/storage.ts';
import { readStack, type Stack, type TriggerDefinition } from '../../lib/local/template/stack.ts';
import { CLIENT_OPTIONS } from '../../lib/service/platform/aws.ts';
import { pack } from '../../lib/service/platform/batching.ts';
import { ENVIRONMENT } from '../../lib/service/platform/environment.ts';
import { DIST } from '../support/process.ts';
import type { Clock } from './clock.ts';
import { noUsage, UnitCounter, type Usage } from './usage.ts';

export interface Consumer extends TriggerDefinition {
  handle(event: SQSEvent, context: Context): Promise<SQSBatchResponse>;
}

/** In milliseconds. `poll` is what Lambda's poller adds to each batch. */
export const DELAYS = { dynamodb: 5, sqs: 15, secret: 15, poll: 20 };
export const NO_DELAYS = { dynamodb: 0, sqs: 0, secret: 0, poll: 0 };
export type Delays = typeof DELAYS;

interface SdkRequest {
  headers: Record<string, string>;
  body: string | Uint8Array;
}

/** Never dialled: the clients hand their requests over in this process. */
const ENDPOINT = 'http://127.0.0.1';
const CONTEXT = { getRemainingTimeInMillis: () => 30_000 } as Context;
const SQS_CHUNK_BYTES = 64 * 1024;
const MESSAGES_PER_RECEIVE = 10;
const IDLE_POLL_MS = 2;
/** The longest chain of calls, each after another, that the running request has waited for. */
const chains = new AsyncLocalStorage<Pick<Usage, 'waits' | 'tableWaits'>>();
const utf8 = new TextDecoder();

/** The embedded runtime's table and queues behind real SDK clients, with delays, a meter and pollers that we control. */
export class Cloud {
  usage: Usage = noUsage();
  delays: Delays = NO_DELAYS;
  readonly clock: Clock;
  readonly stack: Stack;
  readonly dynamodb: DynamoDBClient;
  readonly sqs: SQSClient;
  readonly #table: UnitCounter;
  readonly #queues: Map<string, Queue>;
  readonly #queueService: Service;

  static async open(clock: Clock): Promise<Cloud> {
    const stack = readStack(JSON.parse(await readFile(join(DIST, 'template.json'), 'utf8')), ENDPOINT);
    const storage = await Storage.open();
    return new Cloud(clock, stack, storage, await openQueues(stack.queues, storage, () => Date.now()));
  }

  private constructor(clock: Clock, stack: Stack, storage: Storage, queues: Map<string, Queue>) {
    this.clock = clock;
    this.stack = stack;
    this.#table = new UnitCounter(dynamoDbService(storage, stack.table));
    this.#queues = queues;
    this.#queueService = sqsService(storage, queues);
    const options = {
      ...CLIENT_OPTIONS,
      endpoint: ENDPOINT,
      region: REGION,
      credentials: { accessKeyId: 'bench', secretAccessKey: 'bench' },
      requestHandler: { handle: (request: SdkRequest) => this.#answer(request) },
    };
    this.dynamodb = new DynamoDBClient(options);
    this.sqs = new SQSClient(options);
  }

  readonly setting = (name: keyof typeof ENVIRONMENT): string =>
    Object.assign({}, ...this.stack.functions.map(({ environment }) => environment))[ENVIRONMENT[name]];

  /** A consumer with the queue, batch size, window and concurrency that the template gives this bundle. */
  consumer(bundle: string, handle: Consumer['handle']): Consumer {
    return {
      ...(this.stack.triggers.find((trigger) => trigger.bundle === bundle) as TriggerDefinition),
      handle,
    };
  }

  /** What `work` uses. */
  async meter(delays: Delays, work: () => Promise<unknown>): Promise<Usage> {
    const usage = noUsage();
    Object.assign(this, { usage, delays });
    await work();
    Object.assign(this, { usage: noUsage(), delays: NO_DELAYS });
    return usage;
  }

  /** One request through the gateway. */
  async request<Reply>(handle: () => Promise<Reply>): Promise<Reply> {
    const chain = { waits: 0, tableWaits: 0 };
    const reply = await this.#invoke('apiMs', () => chains.run(chain, handle));
    this.usage.gatewayRequests++;
    this.usage.waits += chain.waits;
    this.usage.tableWaits += chain.tableWaits;
    return reply;
  }

  /** One call to Secrets Manager. */
  async secret(value: string): Promise<string> {
    this.usage.secretReads++;
    await this.#wait(this.delays.secret);
    return value;
  }

  /** Empties each consumer's queue in turn, in full batches, one invocation at a time. */
  async drain(consumers: readonly Consumer[]): Promise<void> {
    for (const consumer of consumers)
      while (this.#queue(consumer).counts().visible > 0)
        await this.#deliver(consumer, this.#receive(consumer));
  }

  /** Polls as Lambda would until `offer` has ended and the queues are empty. */
  async serve(consumers: readonly Consumer[], offer: Promise<unknown> = Promise.resolve()): Promise<void> {
    let offering = true;
    const offered = offer.finally(() => {
      offering = false;
    });
    const isBusy = (consumer: Consumer): boolean => {
      const { visible, inFlight } = this.#queue(consumer).counts();
      return visible + inFlight > 0;
    };
    const poll = async (consumer: Consumer): Promise<void> => {
      const { batchSize, windowSeconds, maxConcurrency } = consumer;
      const running = new Set<Promise<void>>();
      for (let opened = performance.now(); offering || consumers.some(isBusy); ) {
        const { visible } = this.#queue(consumer).counts();
        const due = visible >= batchSize || performance.now() - opened >= windowSeconds * 1000;
        const messages = due && running.size < maxConcurrency ? this.#receive(consumer) : [];
        if (visible === 0 || messages.length > 0) opened = performance.now();
        if (messages.length === 0) await sleep(IDLE_POLL_MS);
        else {
          const delivery: Promise<void> = sleep(this.delays.poll)
            .then(() => this.#deliver(consumer, messages))
            .finally(() => running.delete(delivery));
          running.add(delivery);
        }
      }
    };
    await Promise.all([offered, ...consumers.map(poll)]);
  }

  #queue({ queue }: Consumer): Queue {
    return this.#queues.get(queue) as Queue;
  }

  #receive(consumer: Consumer): ReceivedMessage[] {
    const messages = this.#queue(consumer).receive({ count: consumer.batchSize });
    for (const received of pack(messages, MESSAGES_PER_RECEIVE)) {
      this.#billQueue(consumer.queue, received.map(({ body }) => body).join(''));
      this.#billQueue(consumer.queue, ''); // their deletion
    }
    return messages;
  }

  async #deliver(consumer: Consumer, messages: ReceivedMessage[]): Promise<void> {
    const Records = messages.map(({ id, body, systemAttributes }) => ({
      messageId: id,
      body,
      attributes: systemAttributes,
    }));
    const reply = await this.#invoke('consumerMs', () =>
      consumer.handle({ Records } as unknown as SQSEvent, CONTEXT),
    );
    assert.deepEqual(reply.batchItemFailures, []);
    for (const { receipt } of messages) this.#queue(consumer).delete(receipt);
  }

  async #invoke<Reply>(account: 'apiMs' | 'consumerMs', handle: () => Promise<Reply>): Promise<Reply> {
    const start = performance.now();
    const reply = await handle();
    this.usage.invocations++;
    this.usage[account] += performance.now() - start;
    return reply;
  }

  /** A call is one further down the request's chain than the furthest that had ended when it began. */
  async #wait(ms: number, isTable = false): Promise<void> {
    const chain = chains.getStore() ?? { waits: 0, tableWaits: 0 };
    const { waits, tableWaits } = chain;
    if (ms > 0) await sleep(ms);
    chain.waits = Math.max(chain.waits, waits + 1);
    if (isTable) chain.tableWaits = Math.max(chain.tableWaits, tableWaits + 1);
  }

  #billQueue(queue: string, payload: string): void {
    const requests = Math.max(1, Math.ceil(payload.length / SQS_CHUNK_BYTES));
    this.usage[queue.endsWith('.fifo') ? 'fifoRequests' : 'standardRequests'] += requests;
  }

  async #answer({ headers, body }: SdkRequest): Promise<{ response: object }> {
    const [service, action = ''] = String(headers['x-amz-target']).split('.');
    const json = typeof body === 'string' ? body : utf8.decode(body);
    const input = JSON.parse(json);
    const respond = (statusCode: number, reply: unknown): { response: object } => ({
      response: { statusCode, headers: {}, body: Buffer.from(JSON.stringify(reply)) },
    });
    const isQueue = service === 'AmazonSQS';
    const delay = isQueue ? this.delays.sqs : this.delays.dynamodb;
    if (isQueue) this.#billQueue(input.QueueUrl, json);
    await this.#wait(delay, !isQueue);
    try {
      const call = (): Promise<unknown> =>
        isQueue
          ? this.#queueService.call(action, input, { aborted: false })
          : this.#table.call(action, input, this.usage);
      return respond(200, await this.clock.hold(call));
    } catch (error) {
      if (!(error instanceof AwsError)) throw error;
      return respond(error.status, { __type: error.code, message: error.message });
    }
  }
}
