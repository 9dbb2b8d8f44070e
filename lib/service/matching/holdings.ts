// How a ticket stands, given the round that it last claimed.
import type { Round, Seat, Ticket } from './store.ts';

export const TICKET_STATUSES = ['waiting', 'matched', 'cancelled', 'left', 'expired'] as const;

/** A round's seats, without those that are overdue and have yet to be freed. */
export const heldSeats = (round: Round): Seat[] =>
  round.seats().filter(({ confirmBy }) => confirmBy === undefined || confirmBy > Date.now());

/** One player's ticket, and what has come of its claim. */
export interface Holding {
  ticket: Ticket;
  /** The round that it last claimed. */
  round: Round | undefined;
  isSeated: boolean;
  /** When their seat is lost, unless it is confirmed first. */
  confirmBy?: number | undefined;
  /** The write that it claimed has not happened, and still could. */
  isPending: boolean;
}

export interface TicketState extends Holding {
  status: (typeof TICKET_STATUSES)[number];
  /** Those who are still on the ticket. */
  party: Holding[];
}

export const isOverdue = ({ confirmBy }: Holding): boolean =>
  confirmBy !== undefined && confirmBy <= Date.now();

export function statusOf(
  own: Holding,
  party: readonly Holding[],
  isRoundOver: boolean,
): TicketState['status'] {
  const { ticket, isSeated, isPending } = own;
  if (isSeated) return isRoundOver || isOverdue(own) ? 'left' : 'matched';
  if (ticket.ended) return ticket.ended;
  if (isPending) return 'waiting';
  if (party.length < ticket.party.length) return 'cancelled';
  return Date.now() < ticket.expiresAt ? 'waiting' : 'expired';
}

export function seatOf({ confirmSeconds }: Round, { id, player, joined, traits }: Ticket): Seat {
  const { level: _level, mode: _mode, ...kept } = traits;
  const confirmBy = confirmSeconds && !joined ? Math.ceil(Date.now() + confirmSeconds * 1000) : undefined;
  return { player, ticket: id, confirmBy, ...kept };
}

export const holds = (ticket: Ticket, seat: Seat): boolean =>
  seat.ticket === ticket.id && seat.player === ticket.player;
export const isSeated = (ticket: Ticket, round: Round): boolean =>
  round.seats().some((seat) => holds(ticket, seat));
export const isPending = ({ claim }: Ticket, round: Round): boolean => round.writes < (claim?.write ?? 0);
