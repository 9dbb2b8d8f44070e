// Each outcome has a storage key of its own, so tabs that share the storage never overwrite each other's.
// Two tabs may both send one, which the service applies once.
import { type JsonStorage, nextOrder, queued } from './storage.ts';
import type { Outcome } from './types.ts';

/** The most outcomes that a request may carry. */
export const BATCH = 100;
/** Above any valid outcome, and low enough that a full batch fits a request. */
const MAX_OUTCOME_BYTES = 10_000;
const PREFIX = 'outcome:';

export interface Entry {
  name: string;
  order: number;
  outcome: Outcome & { id: string };
  /** The player that the service accepted it for. It is then safe, and is resent only to keep picks fresh. */
  acceptedFor?: string;
}

export interface Receipt {
  confirmed?: string[];
  rejected: { index: number; reason: string }[];
}

export interface Outbox {
  add(outcome: Outcome): string;
  /** Those that the service has yet to accept, oldest first. */
  waiting(): Entry[];
  /** The newest of those that the player's stored rating may lack. */
  unconfirmed(player: string): Entry[];
  settle(batch: Entry[], player: string, receipt: Receipt): void;
  rejectAll(reason: string): void;
}

/** `crypto.randomUUID` is missing from pages served over plain HTTP. */
export function randomId(): string {
  return Array.from(crypto.getRandomValues(new Uint32Array(4)), (word) =>
    word.toString(36).padStart(7, '0'),
  ).join('');
}

export function createOutbox(
  storage: JsonStorage,
  onRejected: (outcome: Outcome, reason: string) => void,
): Outbox {
  const entries = (): Entry[] => queued(storage, PREFIX);
  const waiting = (): Entry[] => entries().filter((entry) => !entry.acceptedFor);

  function reject({ name, outcome }: Entry, reason: string): void {
    // Another tab may have reported it already.
    if (!storage.get(name)) return;
    storage.set(name);
    onRejected(outcome, reason);
  }

  return {
    waiting,
    add(given) {
      const id = randomId();
      const outcome = { ...given, id: given.id ?? id, time: given.time ?? Date.now() };
      if (new Blob([JSON.stringify(outcome)]).size > MAX_OUTCOME_BYTES) {
        onRejected(outcome, 'data: is too large');
      } else {
        storage.set(PREFIX + id, { name: PREFIX + id, order: nextOrder(storage), outcome });
      }
      return outcome.id;
    },
    unconfirmed: (player) =>
      [...entries().filter((entry) => entry.acceptedFor === player), ...waiting()].slice(-BATCH),
    settle(batch, player, { confirmed, rejected }) {
      batch.forEach((entry, index) => {
        const refusal = rejected.find((rejection) => rejection.index === index);
        if (refusal) reject(entry, refusal.reason);
        else if (confirmed?.includes(entry.outcome.id)) storage.set(entry.name);
        else if (!entry.acceptedFor) storage.set(entry.name, { ...entry, acceptedFor: player });
      });
      const accepted = entries().filter((entry) => entry.acceptedFor);
      for (const { name } of accepted.slice(0, -BATCH)) storage.set(name);
    },
    rejectAll(reason) {
      for (const entry of waiting()) reject(entry, reason);
      for (const { name } of entries()) storage.set(name);
    },
  };
}
