import { sum } from 'd3-array';
import { pack, settleAll } from './batching.ts';
import { digest } from './digest.ts';
import type { Incoming } from './queue.ts';
import { QUEUE_NAMES, type QueueName, type Services } from './services.ts';

export interface DeadLetter extends Incoming {
  queue: QueueName;
}

/** What it takes to show a hidden letter again. */
export type HeldLetter = Pick<DeadLetter, 'queue' | 'receipt'>;

/** A page from one queue. It must leave most of the function's ten seconds for acting on the letters. */
const PAGE = { letters: 200, bytes: 10_000_000, milliseconds: 2000 };

/** Both dead-letter queues. SQS cannot show a message without hiding it, so letters are held and then let go. */
export class DeadLetters {
  readonly #services: Services;

  constructor(services: Services) {
    this.#services = services;
  }

  async count(): Promise<number> {
    return sum(await settleAll(QUEUE_NAMES.map((name) => this.#services.deadLetters[name].depth())));
  }

  /** Hides a page of letters and gives them, oldest first. */
  async hold(seconds: number): Promise<{ letters: DeadLetter[]; more: boolean }> {
    const deadline = Date.now() + PAGE.milliseconds;
    // By id, since a standard queue may hand a message out twice, and only its latest receipt works.
    const letters = new Map<string, DeadLetter>();
    const more = await settleAll(
      QUEUE_NAMES.map(async (queue) => {
        let [count, bytes] = [0, 0];
        do {
          const received = await this.#services.deadLetters[queue].receive(seconds);
          if (received.length === 0) return false;
          for (const letter of received) {
            letters.set(letter.id, { ...letter, queue });
            count++;
            bytes += letter.body.length;
          }
        } while (count < PAGE.letters && bytes < PAGE.bytes && Date.now() < deadline);
        return true;
      }),
    );
    return { letters: [...letters.values()].sort((a, b) => a.sentAt - b.sentAt), more: more.includes(true) };
  }

  release(holds: readonly HeldLetter[]): Promise<void> {
    return this.#byQueue(holds, (name, own) => this.#services.deadLetters[name].release(receiptsOf(own)));
  }

  discard(letters: readonly DeadLetter[]): Promise<void> {
    return this.#byQueue(letters, (name, own) => this.#services.deadLetters[name].delete(receiptsOf(own)));
  }

  /** Sends before it deletes: a failure in between leaves a duplicate, which the fold drops. */
  async replay(letters: readonly DeadLetter[]): Promise<void> {
    await this.#byQueue(letters, async (name, own) => {
      // One call after another, which keeps a player's letters in order.
      for (const batch of pack(own, 10)) {
        await this.#services[name].send(
          batch.map(({ id, body, group }) => ({
            body,
            // Under its first deduplication id, SQS would drop a letter replayed within five minutes.
            fifo: group === undefined ? undefined : { group, deduplicationId: digest(43, 'replay', id) },
          })),
        );
      }
    });
    await this.discard(letters);
  }

  async #byQueue<Item extends HeldLetter>(
    items: readonly Item[],
    act: (name: QueueName, own: Item[]) => Promise<void>,
  ): Promise<void> {
    const own = (name: QueueName): Item[] => items.filter(({ queue }) => queue === name);
    await settleAll(QUEUE_NAMES.map((name) => act(name, own(name))));
  }
}

function receiptsOf(holds: readonly HeldLetter[]): string[] {
  return holds.map(({ receipt }) => receipt);
}
