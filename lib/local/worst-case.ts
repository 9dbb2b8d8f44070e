import type { Input, Service } from './aws/endpoint.ts';
import { getQueueAttributes } from './sqs/actions.ts';
import type { Queue } from './sqs/queue.ts';
import { queueName } from './sqs/service.ts';
import { Storage } from './storage.ts';

const SAMPLE_MS = 10;

function isEventualRead(action: string, { ConsistentRead, RequestItems }: Input): boolean {
  if (action !== 'BatchGetItem') return ['GetItem', 'Query', 'Scan'].includes(action) && !ConsistentRead;
  return Object.values((RequestItems ?? {}) as Record<string, Input>).every((read) => !read.ConsistentRead);
}

/** Makes all that AWS may show late, late by the same time: eventual reads, indexes and the queues' counts. */
export class WorstCase {
  /** A copy in memory that trails the real storage. */
  readonly replica: Storage;
  readonly #lagMs: number;
  readonly #queues: Map<string, Queue>;
  readonly #counts = new Map<string, ReturnType<Queue['counts']>>();
  readonly #unshown: { due: number; show(): void }[] = [];
  readonly #timer: NodeJS.Timeout;

  static async open(lagMs: number, storage: Storage, queues: Map<string, Queue>): Promise<WorstCase> {
    const worstCase = new WorstCase(lagMs, await Storage.open(), queues);
    await storage.follow((change) => worstCase.#later(() => worstCase.replica.stage(change)));
    await worstCase.catchUp();
    return worstCase;
  }

  private constructor(lagMs: number, replica: Storage, queues: Map<string, Queue>) {
    this.#lagMs = lagMs;
    this.replica = replica;
    this.#queues = queues;
    this.#timer = setInterval(() => this.#advance(Date.now()), SAMPLE_MS);
  }

  /** `stale` is the table on the replica. */
  table(fresh: Service, stale: Service): Service {
    return {
      ...fresh,
      call: async (action, input, signal) => {
        if (!isEventualRead(action, input)) return fresh.call(action, input, signal);
        await this.#advance(Date.now());
        return stale.call(action, input, signal);
      },
    };
  }

  queues(exact: Service): Service {
    return {
      ...exact,
      call: async (action, input, signal) => {
        const { definition } = this.#queues.get(queueName(input)) ?? {};
        if (action !== 'GetQueueAttributes' || !definition) return exact.call(action, input, signal);
        await this.#advance(Date.now());
        const counts = this.#counts.get(definition.name) as ReturnType<Queue['counts']>;
        return getQueueAttributes({ definition, counts: () => counts }, input);
      },
    };
  }

  /** Shows everything, as if the lag had passed. */
  catchUp(): Promise<void> {
    return this.#advance(Number.POSITIVE_INFINITY);
  }

  async close(): Promise<void> {
    clearInterval(this.#timer);
    await this.replica.close();
  }

  #later(show: () => void): void {
    this.#unshown.push({ due: Date.now() + this.#lagMs, show });
  }

  #advance(now: number): Promise<void> {
    for (const [name, queue] of this.#queues) {
      const counts = queue.counts();
      this.#later(() => this.#counts.set(name, counts));
    }
    const early = this.#unshown.findIndex(({ due }) => due > now);
    for (const { show } of this.#unshown.splice(0, early === -1 ? this.#unshown.length : early)) show();
    return this.replica.written();
  }
}
