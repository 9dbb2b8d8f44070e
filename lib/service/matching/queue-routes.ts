import { min, sum } from 'd3-array';
import * as z from 'zod';
import { proposeRounds } from '../../core/matching/proposals.ts';
import { labelSchema } from '../../core/matching/traits.ts';
import { defineRoute, type Route } from '../http/route.ts';
import { settleAll } from '../platform/batching.ts';
import { lastPart } from './board.ts';
import { emptyRounds, liveKey, liveRounds } from './directory.ts';
import { heldSeats } from './holdings.ts';
import { readLine } from './line.ts';
import type { Lobby } from './lobby.ts';
import { Names } from './names.ts';
import { lobbyOf } from './requests.ts';
import type { Round } from './store.ts';

const MAX_PLATFORMS = 20;
/** For each of several platforms, and for one that is asked for by name. */
const READS = { each: { tickets: 1000, rounds: 50 }, one: { tickets: 10_000, rounds: 500 } };
const MAX_EMPTY_ROUNDS = 100;

export const proposalSchema = z.object({
  platform: z.string(),
  level: z.string().optional(),
  mode: z.string().optional(),
  seats: z.int().describe('How many players wait for it.'),
});

const roundSchema = z.object({
  id: z.string(),
  level: z.string().optional(),
  mode: z.string().optional(),
  capacity: z.int(),
  minSize: z.int(),
  taken: z.int().describe('Seats, the unconfirmed ones included.'),
  unconfirmed: z.int(),
  state: z
    .enum(['empty', 'short', 'open', 'full'])
    .describe('`short` has players, but fewer than `minSize`.'),
  arm: z.string().optional().describe('Whose players it holds, in an experiment on matching.'),
});

const queueSchema = z.object({
  platform: z.string(),
  waiting: z.int().describe('Players who have been turned away at least once.'),
  longestWaitSeconds: z.number().describe('0 if nobody waits.'),
  moreWaiting: z.boolean().describe('The line is longer than was read.'),
  rounds: z.array(roundSchema).describe('Those that are neither closed nor lapsed, the fullest first.'),
  moreRounds: z.boolean(),
});

export type QueueView = z.output<typeof queueSchema>;

function viewRound(lobby: Lobby, round: Round): z.output<typeof roundSchema> {
  const { id, level, mode, capacity, minSize = 1 } = round;
  const seats = heldSeats(round);
  const taken = seats.length;
  const state = taken === 0 ? 'empty' : taken < minSize ? 'short' : taken < capacity ? 'open' : 'full';
  const arm = taken === 0 ? undefined : lobby.liveArm(round.arm)?.split('/')[1];
  return {
    id,
    level,
    mode,
    capacity,
    minSize,
    taken,
    unconfirmed: seats.filter(({ confirmBy }) => confirmBy).length,
    state,
    arm,
  };
}

async function readQueue(
  lobby: Lobby,
  platform: string,
  limits: typeof READS.one,
): Promise<z.output<typeof queueSchema>> {
  const board = lobby.board(platform);
  const [{ waiters, more }, pointers] = await settleAll([
    readLine(board, lobby.settings.ticketSeconds, limits.tickets),
    board.read(liveRounds(limits.rounds + 1)),
  ]);
  const rounds = await lobby.rounds(pointers.slice(0, limits.rounds).map(({ key }) => lastPart(key)));
  await board.remove(rounds.filter((round) => lobby.isOver(round)).map(liveKey));
  const now = Date.now();
  return {
    platform,
    waiting: sum(waiters, ({ size }) => size),
    longestWaitSeconds: Math.max(0, now - (min(waiters, ({ since }) => since) ?? now)) / 1000,
    moreWaiting: more,
    rounds: rounds
      .filter((round) => !lobby.isOver(round))
      .map((round) => viewRound(lobby, round))
      .sort((a, b) => b.taken - a.taken || (a.id < b.id ? -1 : 1)),
    moreRounds: pointers.length > limits.rounds,
  };
}

export const queueRoutes: Route[] = [
  defineRoute({
    method: 'GET',
    path: '/queues',
    summary: 'See who waits on each platform, and how full its rounds are.',
    roles: ['server', 'read'],
    query: z.strictObject({
      platform: labelSchema.optional().describe('Reads further into this one alone.'),
    }),
    reply: z.object({ queues: z.array(queueSchema) }),
    async handle(call) {
      const lobby = lobbyOf(call);
      const { platform } = call.query;
      if (platform !== undefined) return { queues: [await readQueue(lobby, platform, READS.one)] };
      const platforms = await new Names(lobby.table, lobby.game.uid).platforms(MAX_PLATFORMS);
      const queues = await settleAll(platforms.sort().map((name) => readQueue(lobby, name, READS.each)));
      return {
        queues: queues.filter(({ waiting, rounds, moreRounds }) => waiting + rounds.length > 0 || moreRounds),
      };
    },
  }),
  defineRoute({
    method: 'GET',
    path: '/rounds/proposals',
    summary: 'List the rounds to start for the tickets that found no room, longest waiting first.',
    roles: ['server', 'read'],
    query: z.strictObject({ platform: labelSchema }),
    reply: z.object({
      proposals: z.array(proposalSchema),
      more: z.literal(true).optional().describe('The line is longer than was read.'),
    }),
    async handle(call) {
      const lobby = lobbyOf(call);
      const { platform } = call.query;
      const board = lobby.board(platform);
      const { waiters, more } = await readLine(board, lobby.settings.ticketSeconds, READS.one.tickets);
      const rounds = waiters.length > 0 ? await lobby.rounds(await emptyRounds(board, MAX_EMPTY_ROUNDS)) : [];
      const proposals = proposeRounds(
        waiters.sort((a, b) => a.since - b.since),
        rounds.filter((round) => lobby.isVacant(round)),
      );
      return { proposals: proposals.map((proposal) => ({ platform, ...proposal })), more: more || undefined };
    },
  }),
];
