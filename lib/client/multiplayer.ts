// An entry point of its own, so that games with no rounds do not download it.
import { isPassing } from './transport.ts';
import type { Client } from './types.ts';

/** Most tickets are placed at once, so the first look comes soon. */
const FIRST_POLL_MS = 300;
const MAX_POLL_MS = 2000;
/** Each has been tried three times already. */
const MAX_FAILED_POLLS = 5;

export interface MatchOptions<Data = unknown> {
  platform: string;
  /** Preferred, unless `require` names it. By default the player's recent favourite, as are the next three. */
  mode?: string;
  level?: string;
  role?: string;
  vehicle?: string;
  age?: number;
  /** An ISO 3166 code. */
  country?: string;
  require?: ('level' | 'mode')[];
  /** Friends who give the same code, size, platform and requirements are seated together, once all have asked. */
  partyCode?: string;
  partySize?: number;
  /** The player agrees to take part in an experiment. */
  consent?: boolean;
  segment?: string;
  /** Withdraws the ticket, and rejects with the signal's reason. */
  signal?: AbortSignal;
  /** Called after each look at a ticket that still waits. */
  onWaiting?(ticket: Ticket<Data>): void;
}

export interface Ticket<Data = unknown> {
  id: string;
  player: string;
  platform: string;
  status: 'waiting' | 'matched' | 'cancelled' | 'left' | 'expired';
  /** The round's id, once matched. */
  round: string | null;
  /** What the round's server registered for its players, such as its address. */
  data?: Data;
  /** The seat is lost unless the player has reached the round's server by then. */
  confirmBy?: string;
  expiresAt?: string;
  /** How many of the party have asked so far. */
  gathered?: number;
  experiment?: { name: string; arm: string };
}

type Caller = Pick<Client, 'call' | 'guest'>;

const ticketPath = (player: string): string => `/tickets?player=${encodeURIComponent(player)}`;

function pause(ms: number, signal: AbortSignal | undefined): Promise<void> {
  return new Promise((resolve) => {
    const end = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', end);
      resolve();
    };
    const timer = setTimeout(end, ms);
    signal?.addEventListener('abort', end);
  });
}

/** Withdraws the player's ticket, and gives up its seat unless they have joined the round. */
export async function leaveMatch(client: Caller): Promise<void> {
  await client.call('DELETE', ticketPath((await client.guest()).player));
}

async function search<Data>(client: Caller, options: MatchOptions<Data>): Promise<Ticket<Data>> {
  const { signal, onWaiting, ...request } = options;
  const { player } = await client.guest();
  signal?.throwIfAborted();
  const withdraw = (): Promise<unknown> => client.call('DELETE', ticketPath(player)).catch(() => {});
  let ticket = await client
    .call<Ticket<Data>>('POST', '/tickets', { ...request, player })
    .catch(async (error) => {
      // Only the reply may have been lost. A refusal, though, leaves an earlier ticket as it was.
      if (isPassing(error)) await withdraw();
      throw error;
    });
  const { id } = ticket;
  try {
    for (let delay = FIRST_POLL_MS, failures = 0; ; delay = Math.min(2 * delay, MAX_POLL_MS)) {
      signal?.throwIfAborted();
      if (ticket.status !== 'waiting') return ticket;
      onWaiting?.(ticket);
      if (!signal?.aborted) await pause(delay, signal);
      signal?.throwIfAborted();
      try {
        const latest = await client.call<Ticket<Data>>('GET', ticketPath(player));
        // Another search has replaced this one, and has a caller of its own.
        if (latest.id !== id)
          return { id, player, platform: ticket.platform, status: 'cancelled', round: null };
        [ticket, failures] = [latest, 0];
      } catch (error) {
        if (!isPassing(error) || ++failures === MAX_FAILED_POLLS) throw error;
      }
    }
  } catch (error) {
    await withdraw();
    throw error;
  }
}

const searches = new WeakMap<Caller, { signal: AbortSignal | undefined; ended: Promise<unknown> }>();

/**
 * Asks for a seat and waits. It gives the ticket once that is `matched`, or has `expired`, or was `cancelled` from
 * elsewhere. If it rejects after asking, it has tried to withdraw the ticket, so that no seat is kept for nobody.
 */
export function findMatch<Data = unknown>(
  client: Caller,
  options: MatchOptions<Data>,
): Promise<Ticket<Data>> {
  const last = searches.get(client);
  // A search that has just been cancelled would withdraw this one's ticket.
  const found = Promise.resolve(last?.signal?.aborted && last.ended).then(() => search(client, options));
  searches.set(client, { signal: options.signal, ended: found.catch(() => {}) });
  return found;
}
