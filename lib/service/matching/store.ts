import type { RoundFit } from '../../core/matching/fit.ts';
import { lineupOf, type OpenRound, type Traits } from '../../core/matching/traits.ts';
import { followsWrite, toJson } from '../platform/items.ts';
import { hashId, listedItem, mainKey, partition } from '../platform/keys.ts';
import { type ListPage, listItems, type PageRequest } from '../platform/lists.ts';
import { Store } from '../platform/store.ts';
import type { Attributes, Key } from '../platform/table.ts';
import { PLAY_ITEMS } from '../play/store/items.ts';
import { MATCHING_ITEMS } from './items.ts';

export interface Seat extends Omit<Traits, 'level' | 'mode'> {
  player: string;
  /** The id of the ticket that took it. */
  ticket: string;
}

/** What a game server says of a round. */
export interface Registration extends Omit<OpenRound, 'lineup'> {
  platform: string;
  closed?: boolean | undefined;
  registeredAt: number;
}

export interface Round extends Registration, OpenRound {
  hash: string;
  writes: number;
  /** The only truth about who sits where. Parsed on demand, since a search needs only the lineup. */
  seats(): Seat[];
}

/** A player's latest ticket. Each member of a party has a copy. */
export interface Ticket {
  id: string;
  player: string;
  platform: string;
  traits: Traits;
  /** The hashes of everyone on the ticket. */
  party: string[];
  since: number;
  expiresAt: number;
  /** The only round that the player can be in, and the only write of it that can seat them. */
  claim?: { round: string; write: number; fit: RoundFit } | undefined;
  ended?: 'cancelled' | 'left' | undefined;
  writes: number;
}

function ticketKey(uid: string, hash: string): Key {
  return { pk: partition(PLAY_ITEMS.player, uid, hash), sk: 'ticket' };
}

function openRound(item: Attributes): Round {
  const { writes, state, seats } = MATCHING_ITEMS.round.open<{
    writes: number;
    state: string;
    seats: string;
  }>(item);
  return Object.assign(JSON.parse(state), { writes, seats: () => JSON.parse(seats) });
}

/** Rounds and tickets, by the hash of their id or player. Each write is conditional on the one before. */
export class RoundStore extends Store {
  async get(uid: string, hash: string): Promise<Round | undefined> {
    const item = await this.table.get(mainKey(MATCHING_ITEMS.round, uid, hash), 'strong');
    return item && openRound(item);
  }

  list(uid: string, request: PageRequest): Promise<ListPage<Round>> {
    return listItems(this.table, MATCHING_ITEMS.round, uid, request, openRound);
  }

  /** `writes` is that of the round as it was read, or 0. Gives nothing if someone else wrote first. */
  async write(
    uid: string,
    round: Registration & { writes: number },
    seats: Seat[],
  ): Promise<Round | undefined> {
    const { id, platform, capacity, level, mode, closed, registeredAt } = round;
    const hash = hashId(uid, id);
    const state = {
      id,
      hash,
      platform,
      capacity,
      level,
      mode,
      closed,
      registeredAt,
      lineup: lineupOf(seats),
    };
    const writes = round.writes + 1;
    const item = {
      ...listedItem(MATCHING_ITEMS.round, uid, hash),
      writes,
      state: toJson(state),
      seats: JSON.stringify(seats),
    };
    return (await this.table.put(item, followsWrite(writes)))
      ? { ...state, writes, seats: () => seats }
      : undefined;
  }

  async ticket(uid: string, hash: string): Promise<Ticket | undefined> {
    const item = await this.table.get(ticketKey(uid, hash), 'strong');
    if (!item) return undefined;
    const { writes, state } = MATCHING_ITEMS.ticket.open<{ writes: number; state: string }>(item);
    return { ...JSON.parse(state), writes };
  }

  /** `writes` is that of the player's ticket as it was read, or 0. False if someone else wrote first. */
  writeTicket(uid: string, { writes, ...state }: Ticket): Promise<boolean> {
    const key = ticketKey(uid, hashId(uid, state.player));
    return this.table.put(
      { ...key, ...MATCHING_ITEMS.ticket.stamp, writes: writes + 1, state: toJson(state) },
      followsWrite(writes + 1),
    );
  }
}
