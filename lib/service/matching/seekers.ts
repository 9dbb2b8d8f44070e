// A waiting ticket, as each part of a pass sees it.
import type { Seeker } from '../../core/matching/assign.ts';
import { matchGroupOf, reachAfter, sharingReach } from '../../core/matching/skill-groups.ts';
import { lineupOf } from '../../core/matching/traits.ts';
import { settleAll } from '../platform/batching.ts';
import { lastPart, within } from './board.ts';
import type { Wanted } from './directory.ts';
import type { TicketState } from './holdings.ts';
import type { Terms } from './line.ts';
import type { Lobby } from './lobby.ts';

/** Four of the largest parties, in case several share a code. */
const MAX_GATHERING = 64;

export interface Candidate extends Seeker {
  state: TicketState;
  arm: string | undefined;
}

/**
 * Gives a waiting ticket that has a party's code the others who have given it, under the ticket of the last to come.
 * Each keeps a ticket of their own, so no one acts for another, and one who withdraws can be replaced.
 */
export async function gather(lobby: Lobby, own: TicketState): Promise<TicketState> {
  const { gathering, platform, player } = own.ticket;
  if (!gathering || own.status !== 'waiting') return own;
  const board = lobby.board(platform);
  const pointers = await board.read(within(`party#${gathering.code}`, MAX_GATHERING));
  const others = pointers.filter(({ key }) => lastPart(key) !== lobby.hash(player));
  const states = await settleAll(others.map(({ key }) => lobby.state(lastPart(key))));
  const isMember = (state: TicketState | undefined): state is TicketState =>
    state?.status === 'waiting' && state.ticket.gathering?.code === gathering.code;
  await board.remove(others.filter((_, index) => !isMember(states[index])).map(({ key }) => key));
  const members = [own, ...states.filter(isMember)].sort(
    ({ ticket: a }, { ticket: b }) => a.since - b.since || (a.id < b.id ? -1 : 1),
  );
  const first = members.indexOf(own) - (members.indexOf(own) % gathering.size);
  const party = members.slice(first, first + gathering.size);
  return { ...(party.at(-1) ?? own), party };
}

export const isComplete = ({ ticket, party }: TicketState): boolean =>
  party.length >= (ticket.gathering?.size ?? 0);

export function candidateOf(lobby: Lobby, state: TicketState): Candidate {
  const { since, required, arm } = state.ticket;
  const tickets = state.party.map(({ ticket }) => ticket);
  const avoid = tickets.flatMap(({ avoid = [] }) => avoid).filter(({ until }) => until > Date.now());
  return {
    state,
    since,
    required,
    party: tickets.map(({ traits }) => traits),
    avoid: avoid.map(({ round }) => round),
    arm: lobby.liveArm(arm),
  };
}

/** A party's search goes by its mean skill, and by its first member's level and mode. */
export function wantedBy(lobby: Lobby, { since, party, required, avoid = [], arm }: Candidate): Wanted {
  const settings = lobby.settingsOf(arm);
  const waited = Date.now() - since;
  // A baseline must not be steered to the rounds that fit.
  const { level, mode } = { ...(settings.rule === 'nested' && party[0]), ...required };
  return {
    group: matchGroupOf(settings, lineupOf(party)),
    reach: reachAfter(settings, waited),
    sharingReach: sharingReach(settings, waited),
    size: party.length,
    level,
    mode,
    required,
    avoid: avoid.map((id) => lobby.hash(id)),
    arm,
  };
}

export function termsOf(lobby: Lobby, { state, party, required, avoid, arm }: Candidate): Terms {
  const { traits, unknown = [] } = state.ticket;
  return {
    size: party.length,
    level: unknown.includes('level') ? undefined : traits.level,
    mode: unknown.includes('mode') ? undefined : traits.mode,
    required,
    avoid: avoid?.length ? avoid : undefined,
    arm,
    group: matchGroupOf(lobby.settingsOf(arm), lineupOf(party)),
    expiresAt: Math.min(...state.party.map(({ ticket }) => ticket.expiresAt)),
  };
}
