import type { Delivery } from '../platform/consumer.ts';
import type { Payer } from './ledger.ts';

/** A part of an invocation's cost. Without a payer it is not charged. */
export interface Part {
  payer: Payer | undefined;
  weight: number;
}

/** What the budget reads of any message. */
interface Message {
  type: string;
  game: string;
  guest?: boolean;
  outcomes?: unknown[];
  records?: { guest?: boolean }[];
}

/** DynamoDB bills a write by the kilobyte. */
const BYTES_PER_WRITE = 1024;

/** Who caused a message, weighed by its outcomes and its size. Evidence may mix guests' records with others. */
export function partsOf({ message, record }: Delivery<unknown>): Part[] {
  const { type, game, guest, outcomes, records } = message as Message;
  const weight = ((records ?? outcomes)?.length || 1) + record.body.length / BYTES_PER_WRITE;
  // Like the request that it finishes: see `admit`.
  if (type === 'erase' && guest) return [{ payer: undefined, weight }];
  const senders = records?.length ? records : [{ guest }];
  return senders.map((sender) => ({
    payer: { game, callers: sender.guest ? 'guests' : 'trusted' },
    weight: weight / senders.length,
  }));
}
