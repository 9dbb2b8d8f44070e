import { randomUUID } from 'node:crypto';
import type { Shelf, Storage } from '../storage.ts';
import type { QueueDefinition } from '../template/stack.ts';
import { RecentSends } from './deduplication.ts';
import { type Content, contentBytes } from './message.ts';

export interface NewMessage extends Content {
  group?: string | undefined;
  deduplicationId?: string | undefined;
  delaySeconds?: number | undefined;
}

/** What is kept in memory about each message; its content stays on disk. */
interface Header {
  id: string;
  sequence: number;
  group: string | undefined;
  deduplicationId: string | undefined;
  bytes: number;
  sentAt: number;
  delayedUntil: number;
  receives: number;
  firstReceivedAt?: number;
}

export interface ReceivedMessage extends Content {
  id: string;
  receipt: string;
  systemAttributes: Record<string, string>;
}

/** Messages that wait for each other: a FIFO group, or one message of a standard queue. */
interface MessageGroup {
  key: string | number;
  messages: Set<Header>;
  inFlight: number;
}

export interface ReceiveOptions {
  count: number;
  /** Stops before the message that would pass this size, counting `overheadBytes` more for each. */
  maxBytes?: number;
  overheadBytes?: number;
  visibilitySeconds?: number | undefined;
}

const keyOf = ({ sequence }: Header): string => String(sequence).padStart(16, '0');

/**
 * An SQS queue, standard or FIFO. Methods change memory at once and stage their writes: await
 * `Storage.written` before telling anyone. Being in flight is not stored, so a restart frees every message.
 */
export class Queue {
  readonly definition: QueueDefinition;
  deadLetters: Queue | undefined;
  /** Called when a message may have become available. */
  onChange: () => void = () => {};

  readonly #storage: Storage;
  readonly #now: () => number;
  readonly #headers: Shelf<Header>;
  readonly #contents: Shelf<Content>;
  readonly #counters: Shelf<number>;
  readonly #recent: RecentSends;
  readonly #messages = new Map<number, Header>();
  readonly #unwritten = new Map<Header, Content>();
  readonly #groups = new Map<string | number, MessageGroup>();
  /** Groups with nothing in flight and a visible first message, longest waiting first. */
  readonly #ready = new Set<MessageGroup>();
  /** When each hidden message becomes visible. */
  readonly #inFlight = new Map<Header, number>();
  readonly #delayed = new Map<Header, number>();
  #nextReveal = Number.POSITIVE_INFINITY;
  #sequence = 0;

  private constructor(definition: QueueDefinition, storage: Storage, now: () => number) {
    this.definition = definition;
    this.#storage = storage;
    this.#now = now;
    this.#headers = storage.shelf('queue', definition.name, 'headers');
    this.#contents = storage.shelf('queue', definition.name, 'contents');
    this.#counters = storage.shelf('queue', definition.name, 'counters');
    this.#recent = new RecentSends(storage.shelf('queue', definition.name, 'recent'));
  }

  static async open(definition: QueueDefinition, storage: Storage, now: () => number): Promise<Queue> {
    const queue = new Queue(definition, storage, now);
    queue.#sequence = queue.#counters.get('sequence') ?? 0;
    await queue.#recent.load();
    for await (const header of queue.#headers.values()) queue.#admit(header);
    return queue;
  }

  counts(): { visible: number; inFlight: number; delayed: number } {
    this.#reveal();
    const inFlight = this.#inFlight.size;
    const delayed = this.#delayed.size;
    return { visible: this.#messages.size - inFlight - delayed, inFlight, delayed };
  }

  send(message: NewMessage): { id: string; sequence: number } {
    if (!this.definition.fifo) return this.#append(message, randomUUID());
    const scope = this.definition.deduplicatesByGroup ? message.group : '';
    const key = `${scope} ${message.deduplicationId}`;
    const earlier = this.#recent.find(key, this.#now());
    if (earlier) return earlier;
    const { id, sequence, sentAt } = this.#append(message, randomUUID());
    this.#recent.add({ key, id, sequence, sentAt });
    return { id, sequence };
  }

  receive(options: ReceiveOptions): ReceivedMessage[] {
    const { count, maxBytes = Number.POSITIVE_INFINITY, overheadBytes = 0 } = options;
    const { visibilitySeconds = this.definition.visibilitySeconds } = options;
    this.#reveal();
    const received: ReceivedMessage[] = [];
    let bytes = 0;
    for (const group of this.#ready) {
      for (const header of group.messages) {
        if (this.#delayed.has(header)) break;
        if (this.#deadLetterIfSpent(header)) continue;
        bytes += header.bytes + overheadBytes;
        if (received.length === count || (received.length > 0 && bytes > maxBytes)) return received;
        received.push(this.#deliver(header, group, visibilitySeconds));
      }
    }
    return received;
  }

  /** Like SQS, does nothing for the receipt of an earlier receive. */
  delete(receipt: string): void {
    const header = this.#byReceipt(receipt);
    if (header) this.#remove(header);
  }

  /** False if the message is no longer in flight under this receipt. */
  changeVisibility(receipt: string, seconds: number): boolean {
    this.#reveal();
    const header = this.#byReceipt(receipt);
    if (!header || !this.#inFlight.has(header)) return false;
    this.#hide(this.#inFlight, header, this.#now() + seconds * 1000);
    this.onChange();
    return true;
  }

  #append(message: NewMessage, id: string, sentAt = this.#now()): Header {
    const { body, attributes, group, deduplicationId, delaySeconds = this.definition.delaySeconds } = message;
    const header: Header = {
      id,
      sequence: ++this.#sequence,
      group,
      deduplicationId,
      bytes: contentBytes(message),
      sentAt,
      delayedUntil: delaySeconds > 0 ? this.#now() + delaySeconds * 1000 : 0,
      receives: 0,
    };
    const content = { body, attributes };
    this.#counters.put('sequence', header.sequence);
    this.#headers.put(keyOf(header), header);
    this.#contents.put(keyOf(header), content);
    this.#unwritten.set(header, content);
    this.#storage.written().then(
      () => this.#unwritten.delete(header),
      () => {}, // the sender is told
    );
    this.#admit(header);
    return header;
  }

  #admit(header: Header): void {
    const key = this.#groupKey(header);
    const group = this.#groups.get(key) ?? { key, messages: new Set(), inFlight: 0 };
    this.#groups.set(key, group);
    group.messages.add(header);
    this.#messages.set(header.sequence, header);
    if (header.delayedUntil > this.#now()) this.#hide(this.#delayed, header, header.delayedUntil);
    this.#review(group);
  }

  #deliver(header: Header, group: MessageGroup, visibilitySeconds: number): ReceivedMessage {
    header.receives++;
    header.firstReceivedAt ??= this.#now();
    this.#headers.put(keyOf(header), header);
    this.#hide(this.#inFlight, header, this.#now() + visibilitySeconds * 1000);
    group.inFlight++;
    this.#ready.delete(group);
    return {
      ...this.#content(header),
      id: header.id,
      receipt: `${header.sequence}:${header.receives}:${header.id}`,
      systemAttributes: {
        ApproximateReceiveCount: String(header.receives),
        ApproximateFirstReceiveTimestamp: String(header.firstReceivedAt),
        SentTimestamp: String(header.sentAt),
        SenderId: 'local',
        ...(header.group && { MessageGroupId: header.group }),
        ...(header.deduplicationId && {
          MessageDeduplicationId: header.deduplicationId,
          SequenceNumber: String(header.sequence),
        }),
      },
    };
  }

  #deadLetterIfSpent(header: Header): boolean {
    const { fifo, redrive } = this.definition;
    if (!this.deadLetters || !redrive || header.receives < redrive.maxReceives) return false;
    // On FIFO the move replaces the deduplication id and restarts the message's clock.
    const deduplicationId = fifo ? header.id : undefined;
    const message = { ...this.#content(header), group: header.group, deduplicationId };
    this.deadLetters.#append(message, header.id, fifo ? this.#now() : header.sentAt);
    this.#remove(header);
    return true;
  }

  #remove(header: Header): void {
    const group = this.#groupOf(header);
    if (this.#inFlight.delete(header)) group.inFlight--;
    group.messages.delete(header);
    this.#messages.delete(header.sequence);
    this.#headers.delete(keyOf(header));
    this.#contents.delete(keyOf(header));
    this.#review(group);
  }

  #hide(hidden: Map<Header, number>, header: Header, until: number): void {
    hidden.set(header, until);
    this.#nextReveal = Math.min(this.#nextReveal, until);
  }

  #reveal(): void {
    const now = this.#now();
    if (now < this.#nextReveal) return;
    this.#nextReveal = Number.POSITIVE_INFINITY;
    for (const hidden of [this.#inFlight, this.#delayed]) {
      for (const [header, until] of hidden) {
        if (until > now) {
          this.#nextReveal = Math.min(this.#nextReveal, until);
          continue;
        }
        hidden.delete(header);
        const group = this.#groupOf(header);
        if (hidden === this.#inFlight) group.inFlight--;
        this.#review(group);
      }
    }
  }

  #review(group: MessageGroup): void {
    const [first] = group.messages;
    if (!first) {
      this.#groups.delete(group.key);
      this.#ready.delete(group);
    } else if (group.inFlight === 0 && !this.#delayed.has(first)) {
      this.#ready.add(group);
      this.onChange();
    }
  }

  #byReceipt(receipt: string): Header | undefined {
    const [sequence, receives, id] = receipt.split(':');
    const header = this.#messages.get(Number(sequence));
    return header && header.id === id && header.receives === Number(receives) ? header : undefined;
  }

  #content(header: Header): Content {
    return this.#unwritten.get(header) ?? (this.#contents.get(keyOf(header)) as Content);
  }

  #groupKey(header: Header): string | number {
    return this.definition.fifo ? (header.group as string) : header.sequence;
  }

  #groupOf(header: Header): MessageGroup {
    return this.#groups.get(this.#groupKey(header)) as MessageGroup;
  }
}

/** Opens each queue and links it to its dead-letter queue. The result is by name. */
export async function openQueues(
  definitions: QueueDefinition[],
  storage: Storage,
  now: () => number,
): Promise<Map<string, Queue>> {
  const queues = await Promise.all(definitions.map((definition) => Queue.open(definition, storage, now)));
  for (const queue of queues) {
    queue.deadLetters = queues.find(({ definition }) => definition.arn === queue.definition.redrive?.arn);
  }
  return new Map(queues.map((queue) => [queue.definition.name, queue]));
}
