import { randomBytes } from 'node:crypto';
import { armKey, enrol } from '../../core/experiments/enrolment.ts';
import { type RoundHistory, recentAverages } from '../../core/matching/averages.ts';
import { fitOf } from '../../core/matching/fit.ts';
import { meets, REQUIRABLE, type Requirement } from '../../core/matching/requirements.ts';
import type { Traits } from '../../core/matching/traits.ts';
import { readEnrolment, saveEnrolment } from '../experiments/enrolments.ts';
import { Problem } from '../http/problem.ts';
import { settleAll } from '../platform/batching.ts';
import { retry } from '../platform/retry.ts';
import { JournalStore } from '../play/store/journals.ts';
import { assertNotBanned, PlayerStore } from '../play/store/players.ts';
import type { TicketState } from './holdings.ts';
import type { Lobby } from './lobby.ts';
import { Names } from './names.ts';
import { confirmSeats, freeNoShows } from './rounds.ts';
import type { Round, Ticket } from './store.ts';

/** A player, with whatever the caller says of them. */
export interface Entrant extends Omit<Traits, 'style'> {
  player: string;
  consent?: boolean | undefined;
  segment?: string | undefined;
}

export interface TicketRequest {
  platform: string;
  /** The one who asks comes first. */
  entrants: readonly [Entrant, ...Entrant[]];
  require: readonly (keyof Requirement)[];
  gathering?: { code: string; size: number } | undefined;
  byGuest: boolean;
}

type Member = Pick<Ticket, 'player' | 'traits'>;
/** What the copies of a party's ticket have in common. */
type Terms = Pick<Ticket, 'platform' | 'party' | 'required' | 'unknown' | 'arm' | 'gathering'>;

/** Fills in what the caller left out from the player's recent rounds. */
async function describe(lobby: Lobby, entrant: Entrant): Promise<Member & { isNew: boolean }> {
  const { table, game, settings } = lobby;
  const { player, consent: _consent, segment: _segment, ...given } = entrant;
  const usesStyle = [undefined, ...lobby.arms].some((arm) => lobby.settingsOf(arm).groupBy === 'style');
  const [stored, history, style] = await settleAll([
    PlayerStore.of(table).ensure(game, player),
    JournalStore.of(table).state<RoundHistory>({ game, player, kind: 'round' }),
    usesStyle ? JournalStore.of(table).state<{ group: string }>({ game, player, kind: 'group' }) : undefined,
  ]);
  assertNotBanned(stored);
  const traits = { ...recentAverages(settings, history), style: style?.group, ...given };
  return { player, traits, isNew: !stored.state.sequence && !history };
}

/** Enrols the player if they are due, in an experiment that compares ways of matching. */
async function armOf(lobby: Lobby, entrant: Entrant, isNew: boolean): Promise<string | undefined> {
  const { table, game } = lobby;
  if (lobby.arms.length === 0) return undefined;
  const enrolled = await readEnrolment(table, game, entrant.player);
  const due = enrolled ? undefined : enrol(game.rules, { ...entrant, isNew, time: Date.now() });
  const enrolment = due ? await saveEnrolment(table, game, due) : enrolled;
  return enrolment && lobby.liveArm(armKey(enrolment));
}

function requirementOf(names: TicketRequest['require'], traits: Traits): Requirement | undefined {
  const missing = names.find((name) => traits[name] === undefined);
  if (missing) throw new Problem('invalid-input', `require: give the ${missing} that is required`);
  const required = REQUIRABLE.filter((name) => names.includes(name));
  return required.length > 0 ? Object.fromEntries(required.map((name) => [name, traits[name]])) : undefined;
}

async function prepare(lobby: Lobby, request: TicketRequest): Promise<{ terms: Terms; members: Member[] }> {
  const { platform, entrants, gathering, byGuest } = request;
  const described = await settleAll(entrants.map((entrant) => describe(lobby, entrant)));
  const required = requirementOf(request.require, described[0]?.traits ?? {});
  const [unknown, [arm]] = await settleAll([
    byGuest ? new Names(lobby.table, lobby.game.uid).unknown(entrants[0]) : [],
    settleAll(entrants.map((entrant, index) => armOf(lobby, entrant, described[index]?.isNew === true))),
  ]);
  const terms = {
    platform,
    party: entrants.map(({ player }) => lobby.hash(player)),
    required,
    unknown: unknown.length > 0 ? unknown : undefined,
    arm,
    gathering: gathering && {
      size: gathering.size,
      code: lobby.hash(JSON.stringify([gathering.code, gathering.size, platform, required])),
    },
  };
  return { terms, members: described.map(({ player, traits }) => ({ player, traits })) };
}

const isLive = ({ status, ticket }: TicketState): boolean =>
  status === 'waiting' || (status === 'matched' && !ticket.ended);

/** Whether a live ticket is what is asked for, so that the request is a repeat. One that names no party keeps any. */
function answers(
  { ticket, round, party, status }: TicketState,
  terms: Terms,
  { entrants }: TicketRequest,
): boolean {
  if (ticket.platform !== terms.platform) return false;
  if (terms.gathering && terms.gathering.code !== ticket.gathering?.code) return false;
  if (!terms.party.every((hash) => ticket.party.includes(hash))) return false;
  if (status === 'matched') return round !== undefined && meets(round, terms.required);
  const isAsStated = ({ player, consent: _consent, segment: _segment, ...given }: Entrant): boolean => {
    const traits = party.find((member) => member.ticket.player === player)?.ticket.traits ?? {};
    return Object.entries(given).every(([name, value]) => Reflect.get(traits, name) === value);
  };
  const isAlone = entrants.length === 1;
  return (
    (isAlone || entrants.length === ticket.party.length) &&
    entrants.every(isAsStated) &&
    // A member who asks after their party's ticket need not know what its leader required.
    ((isAlone && ticket.party[0] !== terms.party[0] && !terms.required) ||
      JSON.stringify(ticket.required) === JSON.stringify(terms.required))
  );
}

/** A player's next ticket. It follows their last one's write, and still avoids the same rounds. */
function draft(
  before: TicketState | undefined,
  member: Member,
  id: string,
  since: number,
): Omit<Ticket, keyof Terms | 'expiresAt'> {
  const avoid = before?.ticket.avoid?.filter(({ until }) => until > since);
  return {
    ...member,
    id,
    since,
    avoid: avoid?.length ? avoid : undefined,
    writes: before?.ticket.writes ?? 0,
  };
}

const newId = (): string => randomBytes(9).toString('base64url');

/** Stores a ticket for one player or a party. A repeat gets the live one, and any other request replaces one that waits. */
export async function openTicket(
  lobby: Lobby,
  request: TicketRequest,
  onLeaving: (rounds: Round[]) => Promise<void>,
): Promise<TicketState> {
  const { terms, members } = await prepare(lobby, request);
  return retry('opening a ticket', async () => {
    const before = await settleAll(terms.party.map((hash) => lobby.state(hash)));
    const own = before[0] && isLive(before[0]) ? before[0] : undefined;
    if (own && answers(own, terms, request)) return own;
    if (own?.status === 'matched')
      throw new Problem('has-ticket', 'player: has a seat from another request; withdraw that ticket first');
    const busy = before.findIndex((state) => state && isLive(state) && state.ticket.id !== own?.ticket.id);
    if (busy > 0) {
      // A double tap: the other request completed this very party between the reads above.
      if (
        before[busy]?.status === 'waiting' &&
        before[busy].party.some(({ ticket }) => ticket.player === members[0]?.player)
      )
        return undefined;
      throw new Problem('has-ticket', `party[${busy - 1}]: this player already has a ticket`);
    }
    const earlier = before.filter((state) => state !== undefined);
    const holders = earlier.filter(({ isSeated, isPending }) => isSeated || isPending);
    if (holders.length > 0) {
      if (await lobby.end(holders)) await onLeaving(holders.flatMap(({ round }) => round ?? []));
      return undefined;
    }
    // First, since nothing else would lead to their pointers afterwards.
    await lobby.forget(earlier.flatMap(({ ticket, status }) => (status === 'left' ? [] : [ticket])));
    const [id, since] = [newId(), Date.now()];
    const expiresAt = since + lobby.settingsOf(terms.arm).ticketSeconds * 1000;
    const copies = members.map((member, index) => ({
      ...draft(before[index], member, id, since),
      ...terms,
      expiresAt,
    }));
    if (!(await lobby.writeTickets(copies))) return undefined;
    const party = copies.map((ticket) => ({ ticket, round: undefined, isSeated: false, isPending: false }));
    return party[0] && { ...party[0], party, status: 'waiting' };
  });
}

/**
 * Confirms the seat of a player who has come to a round, or gives them one in place of any ticket or seat that they
 * had. `onLeaving` hears of a round that they leave for it.
 */
export async function joinRound(
  lobby: Lobby,
  id: string,
  entrant: Entrant,
  onLeaving: (round: Round) => Promise<void>,
): Promise<Round> {
  const { player, traits } = await describe(lobby, entrant);
  const hash = lobby.hash(player);
  return retry('joining a round', async () => {
    const [found, before] = await settleAll([lobby.round(lobby.hash(id)), lobby.state(hash)]);
    if (!found) throw new Problem('not-found', 'round: this game has no such round');
    if (found.closed) throw new Problem('round-closed', 'round: this round is closed');
    if (lobby.isOver(found))
      throw new Problem('round-closed', 'round: this round has lapsed; register it again');
    if (before?.isSeated && before.round?.hash === found.hash && !before.ticket.ended) {
      // The ticket first, so that either this or the freeing of the seat goes through, and not both.
      const isJoined =
        before.ticket.joined || (await lobby.writeTickets([{ ...before.ticket, joined: true }]));
      return isJoined ? confirmSeats(lobby, found.hash, [before.ticket]) : undefined;
    }
    const round = await freeNoShows(lobby, found);
    const others = round.seats().filter((seat) => seat.player !== player);
    if (others.length >= round.capacity) throw new Problem('round-full', 'round: this round is full');

    const mustEnd = before && (before.isSeated || before.isPending);
    if (mustEnd && !(await lobby.end([before]))) return undefined;
    if (before?.round && (mustEnd || before.ticket.ended)) await onLeaving(before.round);
    if (mustEnd) return undefined;

    if (before) await lobby.forget([before.ticket]);
    const ticket = {
      ...draft(before, { player, traits }, newId(), Date.now()),
      platform: round.platform,
      party: [hash],
      // Expired from the start, so that no pass places it elsewhere.
      expiresAt: 0,
      joined: true,
    };
    if (!(await lobby.writeTickets([ticket]))) return undefined;
    const fit = fitOf(lobby.settingsOf(round.arm), [traits], round);
    return lobby.seat(round, [{ ticket: { ...ticket, writes: ticket.writes + 1 }, fit }]);
  });
}
