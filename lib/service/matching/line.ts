// The tickets that a pass has turned away. They wait in a lane for each requirement, oldest first, so that a crowd
// who need one mode hide nobody who could take another.
import type { Need } from '../../core/matching/proposals.ts';
import type { Requirement } from '../../core/matching/requirements.ts';
import type { MatchGroup } from '../../core/matching/skill-groups.ts';
import { type Board, lastPart, type Pointer, tag, timeKey, within } from './board.ts';
import type { Ticket } from './store.ts';

/** Enough for steps 1 and 2 and for counting, so that only a ticket that can be placed need be read. */
export interface Terms extends Need {
  group?: MatchGroup;
  expiresAt: number;
}

export interface Waiter extends Terms {
  key: string;
  /** The hash of the first of its party. */
  player: string;
  since: number;
}

export function laneOf({ level, mode }: Requirement = {}): string {
  return level === undefined && mode === undefined ? 'wait' : `wait-${tag(JSON.stringify([level, mode]))}`;
}

/** The lanes of all who could play on this level in this mode. */
export function lanesFor({ level, mode }: Requirement = {}): string[] {
  return [{}, { level }, { mode }, { level, mode }].map(laneOf);
}

export function waiterKey({ required, since, id, party }: Ticket): string {
  return `${laneOf(required)}#${timeKey(since)}#${id}#${party[0]}`;
}

/** Where a player who has given a party's code can be found by the others. */
export function gatheringKeys({ gathering, party }: Ticket): string[] {
  return gathering ? [`party#${gathering.code}#${party[0]}`] : [];
}

export const pointersOf = (ticket: Ticket): string[] => [waiterKey(ticket), ...gatheringKeys(ticket)];

function openWaiter({ key, note }: Pointer, ticketSeconds: number): Waiter {
  const since = Number(key.split('#')[1]);
  // A pointer of format 1 has no note.
  const terms: Terms = note ? JSON.parse(note) : { size: 1, expiresAt: since + ticketSeconds * 1000 };
  return { ...terms, key, player: lastPart(key), since };
}

export interface LinePage {
  waiters: Waiter[];
  /** Whether more may wait behind them. */
  more: boolean;
  /** How many had expired, and have been taken out. */
  swept: number;
}

/** The front of one lane or, without one, of them all. */
export async function readLine(
  board: Board,
  ticketSeconds: number,
  limit: number,
  lane?: string,
): Promise<LinePage> {
  const pointers = await board.read(lane ? within(lane, limit) : ['wait#', 'wait~', limit]);
  const now = Date.now();
  const all = pointers.map((pointer) => openWaiter(pointer, ticketSeconds));
  const expired = all.filter(({ expiresAt }) => expiresAt <= now);
  await board.remove(expired.map(({ key }) => key));
  return {
    waiters: all.filter(({ expiresAt }) => expiresAt > now),
    more: pointers.length === limit,
    swept: expired.length,
  };
}
