// Runs the real handlers against a table and queues whose every step is ordered, and broken, by one seed.
// The queues have no group locks and no deduplication, so the fold gets no help from them.
import { setImmediate as settle } from 'node:timers/promises';
import { expect } from 'vitest';
import { viewLevel } from '../../../lib/core/engine/views.ts';
import { createRandom } from '../../../lib/core/random.ts';
import { createApi } from '../../../lib/service/api.ts';
import { createRateLevels, createRatePlayers } from '../../../lib/service/consumers.ts';
import { Census } from '../../../lib/service/play/store/census.ts';
import { createServices } from '../../../lib/service/wiring.ts';
import { keyOf, MemoryTable } from '../../support/memory-table.ts';
import { countPools } from '../../support/pools.ts';

// The handlers import these on first use, which would take a number of turns that no seed fixes.
await Promise.all([
  import('../../../lib/service/games/store/resolve-rules.ts'),
  import('../../../lib/service/guests/tokens.ts'),
  import('../../../lib/service/routes.ts'),
  import('../../../lib/service/matching/consumer.ts'),
  import('../../../lib/service/erasure/consumer.ts'),
]);

// So that a few levels are counted in both ways.
Census.readAfresh = 2;

const CHANCE = {
  kill: 0.012,
  lostReply: 0.02,
  lateWrite: 0.02,
  leftover: 0.06,
  duplicate: 0.15,
  stall: 0.04,
};
const DEAD_LETTERS = { outcomesQueue: 'outcomesDeadLetters', evidenceQueue: 'evidenceDeadLetters' };
const MAX_RECEIVES = 3;
const silent = { logger: { info() {}, warn() {}, error() {} }, count() {} };

export class World {
  table = Object.assign(new MemoryTable(), { metering: false });
  queues = { outcomesQueue: [], evidenceQueue: [], outcomesDeadLetters: [], evidenceDeadLetters: [] };
  /** Messages sent with a delay, which is longer than any Lambda or late write lasts. */
  delayed = [];
  remainingMs = 60_000;
  faulty = false;
  faults = Object.fromEntries([...Object.keys(CHANCE), 'redrive'].map((name) => [name, 0]));
  /** Changes a request or its reply, to take away something that the fold relies on. */
  tamper = { request: (input) => input, reply: (output) => output };
  #steps = [];
  #now = 0;
  #running = 0;
  #messages = 0;
  /** Lambda would freeze such work, and resume it during a later request. */
  #outlived;

  constructor(seed) {
    this.random = createRandom(seed);
  }

  happens(fault) {
    const happens = this.faulty && this.random() < CHANCE[fault];
    if (happens) this.faults[fault]++;
    return happens;
  }

  /** Resolves to the status and body, or to nothing if the Lambda was killed. */
  async request(method, route, body, key = 'admin') {
    const [path, rawQueryString] = route.split('?');
    const event = {
      routeKey: `${method} /v1/games/{game}${path}`,
      pathParameters: { game: 'g' },
      headers: { authorization: `Bearer ${key}` },
      rawQueryString,
      requestContext: {},
      body: JSON.stringify(body),
    };
    const reply = await this.#invoke((world) => createApi(createServices(world, async () => 'admin'))(event));
    return reply && { status: reply.statusCode, body: reply.body && JSON.parse(reply.body) };
  }

  /** Runs until `work` is over and the queues are empty. */
  async run(work) {
    let working = true;
    const result = work.finally(() => {
      working = false;
    });
    const { outcomesQueue, evidenceQueue } = this.queues;
    await settle();
    while (working || this.#running + this.#steps.length + outcomesQueue.length + evidenceQueue.length > 0) {
      if (++this.#now > 100_000) throw new Error('The schedule does not end');
      if (this.#running < 5 && this.random() < 0.2)
        this.#poll(this.random() < 0.5 ? 'outcomesQueue' : 'evidenceQueue');
      if (this.faulty && this.random() < 0.01) this.redrive();
      const due = this.#steps.filter(({ at }) => at <= this.#now);
      const step = due[Math.floor(this.random() * due.length)];
      if (step) this.#steps.splice(this.#steps.indexOf(step), 1)[0].run();
      await settle();
    }
    if (this.#outlived && !this.tamper.leavesWork)
      throw new Error(`${this.#outlived} outlived its invocation`);
    return result;
  }

  /** Stops the faults, and lets everything that is left happen. */
  async finish() {
    this.faulty = false;
    this.redrive();
    await this.run(Promise.resolve());
    for (const body of this.delayed.splice(0)) this.enqueue('evidenceQueue', body);
    await this.run(Promise.resolve());
    await this.#checkPools();
  }

  /** Whatever has happened, the pools' counts are now those of the stored levels. */
  async #checkPools() {
    const { body } = await this.run(this.request('GET', '/pools'));
    const levels = this.table.ofType('level').map((item) => viewLevel(JSON.parse(item.state.S).level));
    expect((body.items ?? []).filter((pool) => pool.levels > 0)).toMatchObject(countPools(levels));
  }

  /** Puts back the dead letters that the queue itself gave up on. */
  redrive() {
    for (const [queue, deadLetters] of Object.entries(DEAD_LETTERS)) {
      for (const { body } of this.queues[deadLetters].filter(({ reason }) => !reason)) {
        this.faults.redrive++;
        this.enqueue(queue, body);
      }
      this.queues[deadLetters] = this.queues[deadLetters].filter(({ reason }) => reason);
    }
  }

  enqueue(queue, body, reason) {
    this.queues[queue].push({ id: `m${this.#messages++}`, body, reason, receives: 0 });
  }

  async #poll(name) {
    const queue = this.queues[name];
    const batch = queue.splice(Math.floor(this.random() * queue.length), 1 + Math.floor(this.random() * 4));
    if (batch.length === 0) return;
    for (const { body } of batch) if (this.happens('duplicate')) this.enqueue(name, body);
    const Records = batch.map((message) => ({
      messageId: message.id,
      body: message.body,
      attributes: { ApproximateReceiveCount: String(++message.receives), SentTimestamp: '1' },
    }));
    const reply = await this.#invoke((world) =>
      name === 'outcomesQueue'
        ? createRatePlayers(createServices(world))({ Records })
        : createRateLevels(createServices(world))(
            { Records },
            { getRemainingTimeInMillis: () => this.remainingMs },
          ),
    );
    for (const message of batch) {
      const failed =
        !reply || reply.batchItemFailures.some(({ itemIdentifier }) => itemIdentifier === message.id);
      if (failed) this.queues[message.receives >= MAX_RECEIVES ? DEAD_LETTERS[name] : name].push(message);
    }
  }

  async #invoke(handler) {
    const killed = deferred();
    const lambda = { alive: true, calls: 0, hasReturned: false };
    const kill = () => {
      lambda.alive = false;
      killed.resolve(undefined);
    };
    const send = async (command) => {
      if (lambda.hasReturned) this.#outlived ??= command.constructor.name;
      lambda.calls++;
      try {
        return await this.#send(command, lambda, kill);
      } finally {
        lambda.calls--;
      }
    };
    const client = { send };
    this.#running++;
    const surroundings = {
      clients: { dynamodb: client, sqs: client },
      setting: (name) => name,
      telemetry: silent,
    };
    const reply = await Promise.race([handler(surroundings), killed.promise]);
    lambda.hasReturned = lambda.alive;
    if (lambda.alive && lambda.calls > 0) this.#outlived ??= 'A call';
    this.#running--;
    return reply;
  }

  /** Resolves when the schedule picks it. Now and then a step stalls while many others go by. */
  #turn(stalled = this.happens('stall')) {
    return new Promise((run) =>
      this.#steps.push({ run, at: this.#now + (stalled ? this.random() * 120 : 0) }),
    );
  }

  async #send(command, lambda, kill) {
    const never = new Promise(() => {});
    if (lambda.alive && this.happens('kill')) kill();
    if (!lambda.alive) return never;
    const execute = () => this.#execute(command.constructor.name, this.tamper.request(command.input));
    if (this.happens('lateWrite')) {
      this.#turn(true)
        .then(execute)
        .catch(() => {});
      throw new Error('timed out');
    }
    let reply = execute();
    if (this.happens('lostReply')) {
      await reply.catch(() => {});
      // Either the SDK sends it again, or it gives up.
      reply = this.random() < 0.5 ? execute() : Promise.reject(new Error('connection reset'));
    }
    await Promise.allSettled([reply, this.#turn()]);
    return lambda.alive ? this.tamper.reply(await reply) : never;
  }

  /** Each part of a batch call happens at its own moment, or is left over. */
  async #each(parts, run) {
    const leftovers = parts.filter(() => this.happens('leftover'));
    await Promise.all(
      parts.filter((part) => !leftovers.includes(part)).map((part) => this.#turn().then(() => run(part))),
    );
    return leftovers;
  }

  async #execute(name, input) {
    if (name === 'BatchGetItemCommand') {
      const { Keys, ConsistentRead } = input.RequestItems.table;
      if (new Set(Keys.map(keyOf)).size < Keys.length) throw new Error('A key is repeated');
      const found = [];
      // An eventual read may be arbitrarily stale; here it sees nothing at all half the time.
      const read = (key) => found.push((ConsistentRead || this.random() < 0.5) && this.table.get(key));
      const left = await this.#each(Keys, read);
      return { Responses: { table: found.filter(Boolean) }, UnprocessedKeys: { table: { Keys: left } } };
    }
    if (name === 'BatchWriteItemCommand') {
      const left = await this.#each(input.RequestItems.table, ({ PutRequest, DeleteRequest }) =>
        PutRequest ? this.table.put(PutRequest) : this.table.delete(DeleteRequest),
      );
      return { UnprocessedItems: { table: left } };
    }
    if (name === 'SendMessageBatchCommand') {
      const left = await this.#each(input.Entries, ({ MessageBody, MessageAttributes, DelaySeconds }) =>
        DelaySeconds
          ? this.delayed.push(MessageBody)
          : this.enqueue(input.QueueUrl, MessageBody, MessageAttributes?.reason.StringValue),
      );
      return { Failed: left.map(({ Id }) => ({ Id, SenderFault: false })) };
    }
    await this.#turn();
    if (name === 'ChangeMessageVisibilityCommand') return {};
    if (name === 'GetQueueAttributesCommand') return { Attributes: {} };
    const operation = {
      PutItemCommand: 'put',
      UpdateItemCommand: 'update',
      QueryCommand: 'query',
      ScanCommand: 'scan',
    }[name];
    return this.table[operation](input);
  }
}

function deferred() {
  let resolve;
  const promise = new Promise((settled) => {
    resolve = settled;
  });
  return { promise, resolve };
}
