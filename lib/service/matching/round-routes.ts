import * as z from 'zod';
import { idSchema } from '../../core/input.ts';
import { labelSchema, MAX_SEATS } from '../../core/matching/traits.ts';
import { Problem } from '../http/problem.ts';
import { defineRoute, pageOf, pageQuerySchema, type Route } from '../http/route.ts';
import { settleAll } from '../platform/batching.ts';
import { announce, entrantShape, fields, lobbyOf } from './requests.ts';
import { leaveRound, registerRound } from './rounds.ts';
import { type Round, RoundStore } from './store.ts';
import { joinRound } from './tickets.ts';

const MAX_ROUNDS_PER_REQUEST = 500;

const registrationSchema = fields({
  id: idSchema,
  platform: labelSchema,
  capacity: z.int().min(1).max(MAX_SEATS),
  level: idSchema.optional(),
  mode: labelSchema.optional(),
  closed: z.boolean().optional().describe('Ends the round for good, and frees its players.'),
});

const roundSchema = z.object({
  id: z.string(),
  platform: z.string(),
  capacity: z.int(),
  level: z.string().optional(),
  mode: z.string().optional(),
  closed: z.boolean(),
  players: z.array(z.string()),
  skill: z.number().optional().describe('The mean of the players who have one.'),
});

function viewRound(round: Round): z.output<typeof roundSchema> {
  const { id, platform, capacity, level, mode, closed = false, lineup } = round;
  return {
    id,
    platform,
    capacity,
    level,
    mode,
    closed,
    players: round.seats().map(({ player }) => player),
    skill: lineup.skill,
  };
}

export const rosterRoutes: Route[] = [
  defineRoute({
    method: 'POST',
    path: '/rounds',
    summary: 'Register, edit or close rounds.',
    roles: ['server'],
    body: z.strictObject({
      rounds: z
        .array(registrationSchema)
        .max(MAX_ROUNDS_PER_REQUEST)
        .refine(
          (rounds) => new Set(rounds.map(({ id }) => id)).size === rounds.length,
          'must not repeat an id',
        ),
    }),
    reply: z.object({
      accepted: z.int(),
      rejected: z.array(z.object({ index: z.int(), id: z.string(), reason: z.string() })),
    }),
    async handle(call) {
      const lobby = lobbyOf(call);
      const answers = await settleAll(
        call.body.rounds.map(async (given, index) => ({
          index,
          id: given.id,
          round: await registerRound(lobby, given),
        })),
      );
      const accepted = answers.flatMap(({ round }) => (typeof round === 'string' ? [] : [round]));
      await announce(call, accepted);
      return {
        accepted: accepted.length,
        rejected: answers.flatMap(({ index, id, round }) =>
          typeof round === 'string' ? [{ index, id, reason: round }] : [],
        ),
      };
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/rounds',
    summary: 'Read one round with its players, or without `id` a page of rounds.',
    roles: ['server', 'read'],
    query: pageQuerySchema.extend({ id: idSchema.optional() }),
    reply: z.union([roundSchema, pageOf(roundSchema)]),
    async handle(call) {
      const { services, game, query } = call;
      if (query.id === undefined) {
        const { items, cursor } = await RoundStore.of(services.table).list(game.uid, query);
        return { items: items.map(viewRound), cursor };
      }
      const lobby = lobbyOf(call);
      const round = await lobby.round(lobby.hash(query.id));
      if (!round) throw new Problem('not-found', 'id: this game has no such round');
      return viewRound(round);
    },
  }),
  defineRoute({
    method: 'POST',
    path: '/rounds/joins',
    summary: 'Seat a player who came without a ticket. Any ticket or seat that they had ends.',
    roles: ['server'],
    body: fields({ round: idSchema, ...entrantShape }),
    reply: roundSchema,
    async handle(call) {
      const { round: id, ...entrant } = call.body;
      const round = await joinRound(lobbyOf(call), id, entrant, (left) => announce(call, [left]));
      await announce(call, [round]);
      return viewRound(round);
    },
  }),
  defineRoute({
    method: 'POST',
    path: '/rounds/leaves',
    summary: 'Free the seats of players who have left a round. Waiting tickets refill them.',
    roles: ['server'],
    body: z.strictObject({ round: idSchema, players: z.array(idSchema).max(MAX_SEATS) }),
    status: 204,
    async handle(call) {
      const lobby = lobbyOf(call);
      const round = await lobby.round(lobby.hash(call.body.round));
      if (!round) throw new Problem('not-found', 'round: this game has no such round');
      await leaveRound(lobby, round, call.body.players);
      await announce(call, [round]);
    },
  }),
];
