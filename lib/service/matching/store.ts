import type { RoundFit } from '../../core/matching/fit.ts';
import type { Requirement } from '../../core/matching/requirements.ts';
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
  /** Until its server has confirmed it, if the round asks for that. */
  confirmBy?: number | undefined;
}

/** What a game server says of a round. */
export interface Registration extends Omit<OpenRound, 'lineup'> {
  platform: string;
  closed?: boolean | undefined;
  /** For those seated alone. */
  data?: unknown;
  confirmSeconds?: number | undefined;
  heartbeatSeconds?: number | undefined;
  registeredAt: number;
  /** That of the tickets that last opened it. It outlasts them, for their results. */
  arm?: string | undefined;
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
  required?: Requirement | undefined;
  /** What a guest asked for that no round has ever had. */
  unknown?: (keyof Requirement)[] | undefined;
  /** The player's latest rounds that they withdrew from or never came to, by id. */
  avoid?: { round: string; until: number }[] | undefined;
  /** `EXPERIMENT/ARM`, if the experiment compares ways of matching. */
  arm?: string | undefined;
  /** It waits for this many players to give the same code, which is hashed with all else that they must agree on. */
  gathering?: { code: string; size: number } | undefined;
  /** The round's server has said that the player is there. */
  joined?: boolean | undefined;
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
    const { id, platform, capacity, minSize, level, mode, closed, registeredAt } = round;
    const { data, confirmSeconds, heartbeatSeconds, arm } = round;
    const hash = hashId(uid, id);
    const state = {
      id,
      hash,
      platform,
      capacity,
      minSize,
      level,
      mode,
      closed,
      data,
      confirmSeconds,
      heartbeatSeconds,
      registeredAt,
      arm,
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
    const ticket: Ticket = { ...JSON.parse(state), writes };
    // All that marks a join in format 1.
    return ticket.expiresAt === 0 ? { ...ticket, joined: true } : ticket;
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
