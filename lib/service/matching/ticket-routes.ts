import * as z from 'zod';
import { idSchema } from '../../core/input.ts';
import type { RoundFit } from '../../core/matching/fit.ts';
import { proposeRounds } from '../../core/matching/proposals.ts';
import { REQUIRABLE } from '../../core/matching/requirements.ts';
import { reachAfter } from '../../core/matching/skill-groups.ts';
import { labelSchema } from '../../core/matching/traits.ts';
import { assertMayActFor } from '../http/credentials.ts';
import { Problem } from '../http/problem.ts';
import { type Call, defineRoute, type Route } from '../http/route.ts';
import { settleAll } from '../platform/batching.ts';
import { TombstoneStore } from '../play/store/tombstones.ts';
import { searchDirectory } from './directory.ts';
import { TICKET_STATUSES, type TicketState } from './holdings.ts';
import { waiterKey } from './line.ts';
import type { Lobby } from './lobby.ts';
import { matchMessage } from './messages.ts';
import { proposalSchema } from './queue-routes.ts';
import { announce, entrantShape, fields, lobbyOf } from './requests.ts';
import { candidateOf, gather, isComplete, termsOf, wantedBy } from './seekers.ts';
import { openTicket } from './tickets.ts';

const MAX_PARTY = 16;
const MIN_CODE_LENGTH = 6;
/** A seat can come free with no message to say so, as when it is not confirmed in time. */
const RETRY_MS = 5000;

const playerQuerySchema = z.strictObject({ player: idSchema });

const applicantShape = {
  ...entrantShape,
  consent: z.boolean().optional().describe('The player agrees to take part in an experiment.'),
  segment: idSchema.optional().describe('Kept with their enrolment.'),
};

const requestSchema = fields({
  ...applicantShape,
  platform: labelSchema,
  require: z
    .array(z.enum(REQUIRABLE))
    .max(2)
    .default([])
    .describe('What a round must have, where it is otherwise only preferred.'),
  party: z
    .array(
      z.preprocess(
        (given) => (typeof given === 'string' ? { player: given } : given),
        fields(applicantShape),
      ),
    )
    .max(MAX_PARTY - 1)
    .default([])
    .describe('The others, who are seated with the player or not at all. An id alone will do.'),
  partyCode: labelSchema
    .min(MIN_CODE_LENGTH)
    .optional()
    .describe('In place of `party`, for players who each ask for themselves. It needs `partySize`.'),
  partySize: z.int().min(2).max(MAX_PARTY).optional(),
});

const term = z.number();
const hiddenTerm = term.optional().describe('Not shown to a guest.');

const ticketSchema = z.object({
  id: z.string(),
  player: z.string(),
  platform: z.string(),
  status: z.enum(TICKET_STATUSES),
  round: z.string().nullable().describe('Its id, while the status is `matched`.'),
  data: z
    .unknown()
    .optional()
    .describe("The round's, while the status is `matched`. Not shown to a read key."),
  confirmBy: z.iso.datetime().optional().describe('The seat is lost unless the player has joined by then.'),
  experiment: z.object({ name: z.string(), arm: z.string() }).optional(),
  gathered: z.int().optional().describe('How many have given its `partyCode`, while it waits.'),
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

function viewTicket({ caller }: Call, { ticket, status, round, confirmBy }: TicketState): TicketView {
  const { id, player, platform, claim, expiresAt } = ticket;
  const [name, arm] = ticket.arm?.split('/') ?? [];
  const view = {
    id,
    player,
    platform,
    status,
    round: null,
    experiment: name && arm ? { name, arm } : undefined,
  };
  if (status === 'waiting') return { ...view, expiresAt: new Date(expiresAt).toISOString() };
  if (status !== 'matched' || !round || !claim) return view;
  return {
    ...view,
    round: round.id,
    // An analyst's key may read any ticket, but sits in no round.
    data: ['admin', 'server', 'guest'].includes(caller.role) ? round.data : undefined,
    confirmBy: confirmBy === undefined ? undefined : new Date(confirmBy).toISOString(),
    fit: caller.role === 'guest' ? fitForGuest(claim.fit) : claim.fit,
  };
}

/** What a waiting ticket waits for: the rest of its party, or a round that has yet to be started. */
async function viewWait(lobby: Lobby, own: TicketState): Promise<Pick<TicketView, 'gathered' | 'proposal'>> {
  if (own.status !== 'waiting') return {};
  const state = await gather(lobby, own);
  const { platform, gathering } = state.ticket;
  const gathered = gathering && state.party.length;
  const board = lobby.board(platform);
  if (!isComplete(state) || !(await board.has(waiterKey(state.ticket)))) return { gathered };
  const candidate = candidateOf(lobby, state);
  const postings = await searchDirectory(board, [wantedBy(lobby, candidate)], lobby.arms, ['empty']);
  const rounds = await lobby.rounds(postings.map(({ round }) => round));
  const [proposal] = proposeRounds(
    [termsOf(lobby, candidate)],
    rounds.filter((round) => lobby.isVacant(round)),
  );
  return { gathered, proposal: proposal && { platform, ...proposal } };
}

/** Has a waiting ticket judged. However often it is polled, that happens once for each widening or retry. */
async function requestPass(call: Call, { ticket, status }: TicketState): Promise<void> {
  if (status !== 'waiting') return;
  const { services, game, caller } = call;
  const waited = Date.now() - ticket.since;
  const reach = reachAfter(lobbyOf(call).settingsOf(ticket.arm), waited);
  const news = {
    platform: ticket.platform,
    players: ticket.party.slice(0, 1),
    guest: caller.role === 'guest',
  };
  await services.outcomes.send([
    matchMessage(game, news, `${ticket.id} ${reach} ${Math.floor(waited / RETRY_MS)}`),
  ]);
}

export const ticketRoutes: Route[] = [
  defineRoute({
    method: 'POST',
    path: '/tickets',
    summary: 'Ask for a seat, alone or with a party. A repeat gets the same ticket.',
    roles: ['server', 'guest'],
    whenBudgetSpent: 'closed',
    body: requestSchema,
    status: 202,
    reply: ticketSchema,
    async handle(call) {
      const { platform, party, require, partyCode: code, partySize: size, ...first } = call.body;
      const entrants = [first, ...party.filter(({ player }) => player !== first.player)] as const;
      for (const { player } of entrants) assertMayActFor(call.caller, player);
      if (call.caller.role === 'guest' && first.skill !== undefined)
        throw new Problem('forbidden', 'skill: a guest cannot state their own');
      if (new Set(entrants.map(({ player }) => player)).size < entrants.length)
        throw new Problem('invalid-input', 'party: must not repeat a player');
      if ((code === undefined) !== (size === undefined) || (code && entrants.length > 1))
        throw new Problem('invalid-input', 'partyCode: goes with partySize, and in place of party');
      const gathering = code && size ? { code, size } : undefined;
      const request = { platform, entrants, require, gathering, byGuest: call.caller.role === 'guest' };
      const state = await openTicket(lobbyOf(call), request, (left) => announce(call, left));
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
      const [wait] = await settleAll([viewWait(lobby, state), requestPass(call, state)]);
      return { ...viewTicket(call, state), ...wait };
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
      const mayEnd = ({ ticket, status }: TicketState): boolean => {
        // They could stay in the round, and have their seat given away.
        if (call.caller.role === 'guest' && status === 'matched' && ticket.joined)
          throw new Problem(
            'forbidden',
            "player: has joined this round, so only the round's server can free their seat",
          );
        return true;
      };
      const [state] = await lobby.withdraw([lobby.hash(call.query.player)], mayEnd, 'player');
      if (state?.round) await announce(call, [state.round]);
    },
  }),
];
