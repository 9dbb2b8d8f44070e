import { randomBytes } from 'node:crypto';
import { type RoundHistory, recentAverages } from '../../core/matching/averages.ts';
import { fitOf } from '../../core/matching/fit.ts';
import type { Traits } from '../../core/matching/traits.ts';
import { Problem } from '../http/problem.ts';
import { settleAll } from '../platform/batching.ts';
import { retry } from '../platform/retry.ts';
import { JournalStore } from '../play/store/journals.ts';
import { PlayerStore } from '../play/store/players.ts';
import type { Lobby, TicketState } from './lobby.ts';
import type { Round, Ticket } from './store.ts';

/** A player, with whatever the caller says of them. */
export interface Entrant extends Omit<Traits, 'style'> {
  player: string;
}

type Member = Pick<Ticket, 'player' | 'traits'>;

/** Fills in what the caller left out from the player's recent rounds. */
async function describe({ table, game, settings }: Lobby, { player, ...given }: Entrant): Promise<Member> {
  const [, history, style] = await settleAll([
    PlayerStore.of(table).ensure(game, player),
    JournalStore.of(table).state<RoundHistory>({ game, player, kind: 'round' }),
    settings.groupBy === 'style'
      ? JournalStore.of(table).state<{ group: string }>({ game, player, kind: 'group' })
      : undefined,
  ]);

  return { player, traits: { ...recentAverages(settings, history), style: style?.group, ...given } };
}

function isLive(lobby: Lobby, { status, ticket, round }: TicketState): boolean {
  if (status === 'matched') return !ticket.ended && round !== undefined && !lobby.isOver(round);
  return status === 'waiting';
}

function draft(
  lobby: Lobby,
  platform: string,
  members: readonly Member[],
  seconds: number,
): Omit<Ticket, keyof Member | 'writes'> {
  const since = Date.now();
  return {
    id: randomBytes(9).toString('base64url'),
    platform,
    party: members.map(({ player }) => lobby.hash(player)),
    since,
    expiresAt: since + seconds * 1000,
  };
}

/** Stores a ticket for one player or a party. If the first of them has a live one, that is the answer. */
export async function openTicket(
  lobby: Lobby,
  platform: string,
  entrants: readonly Entrant[],
): Promise<TicketState> {
  const members = await settleAll(entrants.map((entrant) => describe(lobby, entrant)));
  return retry('opening a ticket', async () => {
    const ticket = draft(lobby, platform, members, lobby.settings.ticketSeconds);
    const before = await settleAll(ticket.party.map((hash) => lobby.state(hash)));
    const busy = before.findIndex((state) => state && isLive(lobby, state));
    if (busy === 0) return before[0];
    if (busy > 0) {
      // A double tap: the other request completed this very party between the reads above.
      if (before[busy]?.party.some(({ ticket }) => ticket.player === members[0]?.player)) return undefined;
      throw new Problem('has-ticket', `party[${busy - 1}]: this player already has a ticket`);
    }
    const holders = before
      .filter((state) => state !== undefined)
      .filter(({ isSeated, isPending }) => isSeated || isPending);
    if (holders.length > 0) {
      await lobby.end(holders);
      return undefined;
    }
    const copies = members.map((member, index) => ({
      ...ticket,
      ...member,
      writes: before[index]?.ticket.writes ?? 0,
    }));
    if (!(await lobby.writeTickets(copies))) return undefined;
    const party = copies.map((copy) => ({
      ticket: copy,
      round: undefined,
      isSeated: false,
      isPending: false,
    }));
    return party[0] && { ...party[0], party, status: 'waiting' };
  });
}

/**
 * Seats a player whom the game's server let in by itself, in place of any ticket or seat that they had.
 * `onLeaving` hears of a round that they leave for it.
 */
export async function joinRound(
  lobby: Lobby,
  id: string,
  entrant: Entrant,
  onLeaving: (round: Round) => Promise<void>,
): Promise<Round> {
  const member = await describe(lobby, entrant);
  const hash = lobby.hash(member.player);
  return retry('joining a round', async () => {
    const [round, before] = await settleAll([lobby.round(lobby.hash(id)), lobby.state(hash)]);
    if (!round) throw new Problem('not-found', 'round: this game has no such round');
    if (before?.isSeated && before.round?.hash === round.hash && !before.ticket.ended) return before.round;
    if (round.closed) throw new Problem('round-closed', 'round: this round is closed');
    const others = round.seats().filter(({ player }) => player !== member.player);
    if (others.length >= round.capacity) throw new Problem('round-full', 'round: this round is full');

    const mustEnd = before && (before.isSeated || before.isPending);
    if (mustEnd && !(await lobby.end([before]))) return undefined;
    if (before?.round && (mustEnd || before.ticket.ended)) await onLeaving(before.round);
    if (mustEnd) return undefined;

    // Expired from the start, so that no pass places it elsewhere.
    const ticket = {
      ...draft(lobby, round.platform, [member], 0),
      ...member,
      expiresAt: 0,
      writes: before?.ticket.writes ?? 0,
    };
    if (!(await lobby.writeTickets([ticket]))) return undefined;
    const fit = fitOf(lobby.settings, [member.traits], round);
    return lobby.seat(round, [{ ticket: { ...ticket, writes: ticket.writes + 1 }, fit }]);
  });
}
