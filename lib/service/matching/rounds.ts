import { settleAll } from '../platform/batching.ts';
import { retry } from '../platform/retry.ts';
import { type Board, lastPart } from './board.ts';
import { dueBefore } from './directory.ts';
import { holds, isOverdue } from './holdings.ts';
import type { Lobby } from './lobby.ts';
import { type Registration, type Round, RoundStore, type Seat, type Ticket } from './store.ts';

type Given = Omit<Registration, 'registeredAt' | 'arm'>;

function objectionTo(
  { platform, capacity, closed, minSize }: Given,
  stored: Round | undefined,
): string | undefined {
  if (stored && platform !== stored.platform) return 'platform: a round cannot change its platform';
  if (closed) return undefined;
  if (stored?.closed) return 'id: this round is closed, and the next one needs an id of its own';
  if (capacity < (minSize ?? stored?.minSize ?? 1)) return 'minSize: must be at most the capacity';
  return stored && capacity < stored.lineup.size
    ? `capacity: ${stored.lineup.size} players are already seated`
    : undefined;
}

/** Adds, edits or closes a round. Gives the round, or why not. */
export async function registerRound(lobby: Lobby, given: Given): Promise<Round | string> {
  const round = await retry('registering a round', async () => {
    const stored = await lobby.round(lobby.hash(given.id));
    const edited = { ...stored, ...given, registeredAt: Date.now(), writes: stored?.writes ?? 0 };
    if (stored && given.closed) edited.capacity = stored.capacity;
    if (given.closed) edited.data = undefined;
    return (
      objectionTo(given, stored) ??
      RoundStore.of(lobby.table).write(lobby.game.uid, edited, stored?.seats() ?? [])
    );
  });
  if (typeof round !== 'string' && round.closed)
    await leaveRound(
      lobby,
      round,
      round.seats().map(({ player }) => player),
    );
  return round;
}

/** Frees the seats that these players have in this round, and touches no other. */
export async function leaveRound(lobby: Lobby, { hash }: Round, players: readonly string[]): Promise<void> {
  await lobby.withdraw(
    Array.from(new Set(players), (player) => lobby.hash(player)),
    ({ isSeated, round }) => isSeated && round?.hash === hash,
  );
}

/** Takes the deadlines off the seats of those who have come. Their tickets must say so already. */
export function confirmSeats(lobby: Lobby, hash: string, tickets: readonly Ticket[]): Promise<Round> {
  const hasCome = (seat: Seat): boolean => tickets.some((ticket) => holds(ticket, seat));
  return retry('confirming seats', async () => {
    const round = await lobby.round(hash);
    if (!round) throw new Error('A round has gone while its seats were confirmed');
    const seats = round.seats();
    if (!seats.some((seat) => seat.confirmBy && hasCome(seat))) return round;
    const confirmed = seats.map((seat) => (hasCome(seat) ? { ...seat, confirmBy: undefined } : seat));
    return RoundStore.of(lobby.table).write(lobby.game.uid, round, confirmed);
  });
}

/** Frees the seats that were not confirmed in time. Gives the round as it then is. */
export async function freeNoShows(lobby: Lobby, round: Round): Promise<Round> {
  const late = round.seats().filter(({ confirmBy }) => confirmBy !== undefined && confirmBy <= Date.now());
  if (late.length === 0) return round;
  const players = late.map(({ player }) => lobby.hash(player));
  await lobby.withdraw(players, (state) => state.round?.hash === round.hash && isOverdue(state));
  // A confirmation that died between the ticket and the round still stands.
  const states = await settleAll(players.map((hash) => lobby.state(hash)));
  return confirmSeats(
    lobby,
    round.hash,
    states.flatMap((state) => (state?.ticket.joined ? [state.ticket] : [])),
  );
}

/** Does that for every round of a platform that is due, and gives the hashes of those that it changed. */
export async function freeOverdueSeats(lobby: Lobby, board: Board): Promise<string[]> {
  const due = (await board.read(dueBefore(Date.now()))).map(({ key }) => key);
  const before = await lobby.rounds([...new Set(due.map(lastPart))]);
  const after = await settleAll(before.map((round) => freeNoShows(lobby, round)));
  await lobby.post(board, after, due);
  return after.filter((round, index) => round !== before[index]).map(({ hash }) => hash);
}
