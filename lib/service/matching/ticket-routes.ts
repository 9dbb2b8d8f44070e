import * as z from 'zod';
import { idSchema } from '../../core/input.ts';
import type { RoundFit } from '../../core/matching/fit.ts';
import { reachAfter } from '../../core/matching/skill-groups.ts';
import { labelSchema } from '../../core/matching/traits.ts';
import { assertMayActFor } from '../http/credentials.ts';
import { Problem } from '../http/problem.ts';
import { type Call, defineRoute, type Route } from '../http/route.ts';
import { settleAll } from '../platform/batching.ts';
import { TombstoneStore } from '../play/store/tombstones.ts';
import { waiterKey } from './board.ts';
import { type Lobby, TICKET_STATUSES, type TicketState } from './lobby.ts';
import { matchMessage } from './messages.ts';
import { wantedBy } from './pass.ts';
import { announce, entrantShape, fields, lobbyOf } from './requests.ts';
import { openTicket } from './tickets.ts';

const MAX_COMPANIONS = 15;
const MAX_TICKETS_PROPOSED_FOR = 200;

const playerQuerySchema = z.strictObject({ player: idSchema });

const proposalSchema = z.object({
  platform: z.string(),
  level: z.string().optional(),
  mode: z.string().optional(),
  seats: z.int().describe('How many players wait for it.'),
});
type Proposal = z.output<typeof proposalSchema>;

const term = z.number();
const hiddenTerm = term.optional().describe('Not shown to a guest.');

const ticketSchema = z.object({
  id: z.string(),
  player: z.string(),
  platform: z.string(),
  status: z.enum(TICKET_STATUSES),
  round: z.string().nullable().describe('Its id, while the status is `matched`.'),
  fit: z
    .object({
      total: hiddenTerm,
      age: hiddenTerm,
      country: hiddenTerm,
      level: term,
      mode: term,
      role: term,
      vehicle: term,
    })
    .optional(),
  expiresAt: z.iso.datetime().optional().describe('While it waits.'),
  proposal: proposalSchema.optional().describe('The round to start, once it is known that none has room.'),
});
type TicketView = z.output<typeof ticketSchema>;

/** In a round of two, the age and country terms would tell a player about the other, and the total gives them away. */
function fitForGuest({ level, mode, role, vehicle }: RoundFit): TicketView['fit'] {
  return { level, mode, role, vehicle };
}

function viewTicket({ caller }: Call, { ticket, status, round }: TicketState): TicketView {
  const { id, player, platform, claim, expiresAt } = ticket;
  const view = { id, player, platform, status, round: null };
  if (status === 'waiting') return { ...view, expiresAt: new Date(expiresAt).toISOString() };
  if (status !== 'matched' || !round || !claim) return view;
  return { ...view, round: round.id, fit: caller.role === 'guest' ? fitForGuest(claim.fit) : claim.fit };
}

/** What would suit a waiting ticket. Tickets with the same `need` can share a round. */
function propose({ settings }: Lobby, { ticket, party }: TicketState): { need: string; proposal: Proposal } {
  const seeker = { since: ticket.since, party: party.map((member) => member.ticket.traits) };
  const { group, level, mode } = wantedBy(settings, seeker, Date.now());
  return {
    need: JSON.stringify([group, level, mode]),
    proposal: { platform: ticket.platform, level, mode, seats: party.length },
  };
}

/** Has a waiting ticket judged. However often it is polled, that happens once for each widening. */
async function requestPass({ services, game, caller }: Call, { ticket, status }: TicketState): Promise<void> {
  if (status !== 'waiting') return;
  const reach = reachAfter(game.rules.settings.matching, Date.now() - ticket.since);
  const news = {
    platform: ticket.platform,
    players: ticket.party.slice(0, 1),
    guest: caller.role === 'guest',
  };
  await services.outcomes.send([matchMessage(game, news, `${ticket.id} ${reach}`)]);
}

export const ticketRoutes: Route[] = [
  defineRoute({
    method: 'POST',
    path: '/tickets',
    summary: 'Ask for a seat, alone or with a party. A player who has a ticket gets that one back.',
    roles: ['server', 'guest'],
    whenBudgetSpent: 'closed',
    body: fields({
      ...entrantShape,
      platform: labelSchema,
      party: z
        .array(
          z.preprocess(
            (given) => (typeof given === 'string' ? { player: given } : given),
            fields(entrantShape),
          ),
        )
        .max(MAX_COMPANIONS)
        .default([])
        .describe('The others, who are seated with the player or not at all. An id alone will do.'),
    }),
    status: 202,
    reply: ticketSchema,
    async handle(call) {
      const { platform, party, ...first } = call.body;
      const entrants = [first, ...party.filter(({ player }) => player !== first.player)];
      for (const { player } of entrants) assertMayActFor(call.caller, player);
      if (call.caller.role === 'guest' && first.skill !== undefined)
        throw new Problem('forbidden', 'skill: a guest cannot state their own');
      if (new Set(entrants.map(({ player }) => player)).size < entrants.length)
        throw new Problem('invalid-input', 'party: must not repeat a player');
      const state = await openTicket(lobbyOf(call), platform, entrants);
      await requestPass(call, state);
      return viewTicket(call, state);
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/tickets',
    summary: "Read a player's latest ticket. Polling one that waits lets its skill group widen.",
    roles: ['server', 'read', 'guest'],
    query: playerQuerySchema,
    reply: ticketSchema,
    async handle(call) {
      const { services, game, caller, query } = call;
      assertMayActFor(caller, query.player);
      const lobby = lobbyOf(call);
      const hash = lobby.hash(query.player);
      const [state, isErased] = await settleAll([
        lobby.state(hash),
        TombstoneStore.of(services.table).isErased(game.uid, hash),
      ]);
      if (!state || isErased) throw new Problem('not-found', 'player: this player has no ticket');
      const { ticket, status } = state;
      const [wasTurnedAway] = await settleAll([
        status === 'waiting' && lobby.board(ticket.platform).has(waiterKey(ticket)),
        requestPass(call, state),
      ]);
      return {
        ...viewTicket(call, state),
        proposal: wasTurnedAway ? propose(lobby, state).proposal : undefined,
      };
    },
  }),
  defineRoute({
    method: 'DELETE',
    path: '/tickets',
    summary: "Withdraw a player's ticket, and give up its seat if it has one.",
    roles: ['server', 'guest'],
    query: playerQuerySchema,
    status: 204,
    async handle(call) {
      assertMayActFor(call.caller, call.query.player);
      const lobby = lobbyOf(call);
      const [state] = await lobby.withdraw([lobby.hash(call.query.player)]);
      if (state?.round) await announce(call, [state.round]);
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/rounds/proposals',
    summary: 'List the rounds to start for the tickets that found no room, longest waiting first.',
    roles: ['server', 'read'],
    query: z.strictObject({ platform: labelSchema }),
    reply: z.object({ proposals: z.array(proposalSchema) }),
    async handle(call) {
      const lobby = lobbyOf(call);
      const waiters = await lobby.board(call.query.platform).waiting(MAX_TICKETS_PROPOSED_FOR);
      const needs = await settleAll(
        waiters.map(async ({ key, player }) => {
          const state = await lobby.state(player);
          return state?.status === 'waiting' && waiterKey(state.ticket) === key
            ? [propose(lobby, state)]
            : [];
        }),
      );
      const proposals = new Map<string, Proposal>();
      for (const { need, proposal } of needs.flat())
        proposals.set(need, { ...proposal, seats: proposal.seats + (proposals.get(need)?.seats ?? 0) });
      return { proposals: [...proposals.values()] };
    },
  }),
];
