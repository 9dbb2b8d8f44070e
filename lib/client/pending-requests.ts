// Waves and survey answers wait here. As in the outbox, each has a storage key of its own, and the service
// takes it once however often it is sent.
import { randomId } from './outbox.ts';
import { type JsonStorage, nextOrder, queued } from './storage.ts';
import { isProblem } from './transport.ts';

/** Players' devices already hold keys with this prefix. */
const PREFIX = 'parcel:';

interface PendingRequest {
  name: string;
  order: number;
  path: string;
  body: object;
}

/** Posts for the client's player. */
export type Send = <Reply>(path: string, body: object) => Promise<Reply>;

export interface PendingRequests {
  add(path: string, body: object): void;
  waiting(): PendingRequest[];
  /** Sends them all, oldest first. */
  deliver(): Promise<void>;
  clear(): void;
}

export function createPendingRequests(
  storage: JsonStorage,
  send: Send,
  onRefused: (error: unknown) => void,
): PendingRequests {
  const waiting = (): PendingRequest[] => queued(storage, PREFIX);

  async function deliverOne({ name, path, body }: PendingRequest): Promise<void> {
    // Another tab may have sent it meanwhile, and then become another guest.
    if (!storage.get(name)) return;
    await send(path, body).catch((error) => {
      // One that can never be taken must not hold up the rest.
      if (!isProblem(error, 'invalid-input') && !isProblem(error, 'id-reused')) throw error;
      onRefused(error);
    });
    storage.set(name);
  }

  return {
    waiting,
    add(path, body) {
      const id = randomId();
      storage.set(PREFIX + id, { name: PREFIX + id, order: nextOrder(storage), path, body: { ...body, id } });
    },
    clear() {
      for (const { name } of waiting()) storage.set(name);
    },
    async deliver() {
      // More may be added while these travel.
      for (let batch = waiting(); batch.length > 0; batch = waiting()) {
        for (const request of batch) await deliverOne(request);
      }
    },
  };
}
