import * as z from 'zod';
import { dataSchema, idSchema } from '../../core/input.ts';
import { labelSchema, MAX_SEATS } from '../../core/matching/traits.ts';
import { Problem } from '../http/problem.ts';
import { defineRoute, pageOf, pageQuerySchema, type Route } from '../http/route.ts';
import { groupBy, settleAll } from '../platform/batching.ts';
import { liveKey } from './directory.ts';
import { heldSeats } from './holdings.ts';
import type { Lobby } from './lobby.ts';
import { Names } from './names.ts';
import { announce, entrantShape, fields, lobbyOf } from './requests.ts';
import { leaveRound, registerRound } from './rounds.ts';
import { type Round, RoundStore } from './store.ts';
import { joinRound } from './tickets.ts';

const MAX_ROUNDS_PER_REQUEST = 500;
const MAX_ROUND_DATA_BYTES = 1024;

const registrationSchema = fields({
  id: idSchema,
  platform: labelSchema,
  capacity: z.int().min(1).max(MAX_SEATS),
  level: idSchema.optional(),
  mode: labelSchema.optional(),
  minSize: z
    .int()
    .min(1)
    .max(MAX_SEATS)
    .optional()
    .describe('Tickets open it only when this many can sit down at once.'),
  data: dataSchema(MAX_ROUND_DATA_BYTES)
    .optional()
    .describe('Such as its address. Only the tickets of those seated show it.'),
  confirmSeconds: z
    .number()
    .min(1)
    .max(3600)
    .optional()
    .describe("A ticket's seat is lost unless a join confirms it within this time."),
  heartbeatSeconds: z
    .number()
    .min(1)
    .max(86_400)
    .optional()
    .describe('How often it is registered again. It lapses after three times as long.'),
  closed: z.boolean().optional().describe('Ends the round for good, and frees its players.'),
});

const roundSchema = z.object({
  id: z.string(),
  platform: z.string(),
  capacity: z.int(),
  minSize: z.int(),
  level: z.string().optional(),
  mode: z.string().optional(),
  closed: z.boolean(),
  lapsed: z.boolean().describe('It has not been registered again in time, and takes no players until it is.'),
  players: z.array(z.string()),
  unconfirmed: z.array(z.string()).describe('Those of the players whose seats still need a join.'),
  skill: z.number().optional().describe('The mean of the players who have one.'),
});

function viewRound(lobby: Lobby, round: Round): z.output<typeof roundSchema> {
  const { id, platform, capacity, minSize = 1, level, mode, closed = false, lineup } = round;
  const seats = heldSeats(round);
  return {
    id,
    platform,
    capacity,
    minSize,
    level,
    mode,
    closed,
    lapsed: !closed && lobby.isOver(round),
    players: seats.map(({ player }) => player),
    unconfirmed: seats.filter(({ confirmBy }) => confirmBy).map(({ player }) => player),
    skill: lineup.skill,
  };
}

/** Notes the rounds for `GET /queues`, and their names for proposals. */
async function list(lobby: Lobby, rounds: readonly Round[]): Promise<void> {
  const boards = Array.from(
    groupBy(rounds, ({ platform }) => platform),
    async ([platform, own]) => {
      const board = lobby.board(platform);
      await board.ensure(own.filter(({ closed }) => !closed).map((round) => ({ key: liveKey(round) })));
      await board.remove(own.filter(({ closed }) => closed).map(liveKey));
    },
  );
  await settleAll([...boards, new Names(lobby.table, lobby.game.uid).noteRounds(rounds)]);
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
      await settleAll([announce(call, accepted), list(lobby, accepted)]);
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
      const lobby = lobbyOf(call);
      if (query.id === undefined) {
        const { items, cursor } = await RoundStore.of(services.table).list(game.uid, query);
        return { items: items.map((round) => viewRound(lobby, round)), cursor };
      }
      const round = await lobby.round(lobby.hash(query.id));
      if (!round) throw new Problem('not-found', 'id: this game has no such round');
      return viewRound(lobby, round);
    },
  }),
  defineRoute({
    method: 'POST',
    path: '/rounds/joins',
    summary: 'Say that a player has come. It confirms their seat, or gives them one in place of any other.',
    roles: ['server'],
    body: fields({ round: idSchema, ...entrantShape }),
    reply: roundSchema,
    async handle(call) {
      const { round: id, ...entrant } = call.body;
      const lobby = lobbyOf(call);
      const round = await joinRound(lobby, id, entrant, (left) => announce(call, [left]));
      await announce(call, [round]);
      return viewRound(lobby, round);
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
