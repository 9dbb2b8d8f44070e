import { assignTickets, type Seeker } from '../../core/matching/assign.ts';
import type { MatchingSettings } from '../../core/matching/settings.ts';
import { matchGroupOf, reachAfter } from '../../core/matching/skill-groups.ts';
import { lineupOf } from '../../core/matching/traits.ts';
import { groupBy, settleAll } from '../platform/batching.ts';
import { type PlatformBoard, type Waiter, type Wanted, waiterKey } from './board.ts';
import type { Lobby, TicketState } from './lobby.ts';
import type { MatchMessage } from './messages.ts';
import type { Round } from './store.ts';

const WAITERS_PER_PAGE = 32;
/** How far down the line a changed round is offered to tickets that turn it down. */
const MAX_IDLE_PAGES = 8;
/** A third of the function's time. What is left then waits for its next poll. */
const PASS_MS = 10_000;
const MAX_CONFLICTS = 8;

interface Pass {
  lobby: Lobby;
  board: PlatformBoard;
  platform: string;
  deadline: number;
}

interface Candidate extends Seeker {
  state: TicketState;
}

/** Places the tickets that are named, together with the oldest that wait. Gives how many it placed. */
export async function runPass(
  lobby: Lobby,
  { platform, players, rounds }: Pick<MatchMessage, 'platform' | 'players' | 'rounds'>,
): Promise<number> {
  const board = lobby.board(platform);
  const pass = { lobby, board, platform, deadline: Date.now() + PASS_MS };
  const changed = await settleAll(rounds.map((hash) => lobby.round(hash)));
  await lobby.post(
    board,
    changed.filter((round) => round !== undefined),
  );

  let placed = 0;
  let idlePages = rounds.length > 0 ? MAX_IDLE_PAGES : 1;
  let last: Waiter | undefined;
  do {
    const waiters = await board.waiting(WAITERS_PER_PAGE, last);
    const page = await settle(pass, waiters, last ? [] : players);
    placed += page.placed;
    if (page.served === 0) idlePages--;
    last = waiters[WAITERS_PER_PAGE - 1];
  } while (last && idlePages > 0 && Date.now() < pass.deadline);
  return placed;
}

/** Places what can be placed, and leaves the rest in the line. `served` counts the waiters that left it. */
async function settle(
  pass: Pass,
  waiters: readonly Waiter[],
  newcomers: readonly string[],
): Promise<{ placed: number; served: number }> {
  const { lobby, board, deadline } = pass;
  let waiting = await stillWaiting(pass, [
    ...new Set([...waiters.map(({ player }) => player), ...newcomers]),
  ]);
  let placed = 0;
  let conflicts = 0;
  while (waiting.length > 0 && Date.now() < deadline) {
    const { seated, next } = await attempt(pass, waiting);
    placed += seated.size;
    waiting = waiting.filter((state) => !seated.has(state));
    if (next === 'stop') break;
    if (next === 'search') continue;
    if (++conflicts > MAX_CONFLICTS) throw new Error('Gave up on placing tickets that kept changing');
    waiting = await stillWaiting(
      pass,
      waiting.map(({ ticket }) => lobby.hash(ticket.player)),
    );
  }

  const had = new Set(waiters.map(({ key }) => key));
  const staying = new Set(waiting.map(({ ticket }) => waiterKey(ticket)));
  const served = [...had].filter((key) => !staying.has(key));
  await settleAll([board.add([...staying].filter((key) => !had.has(key))), board.remove(served)]);
  return { placed, served: served.length };
}

async function stillWaiting(
  { lobby, board, platform }: Pass,
  hashes: readonly string[],
): Promise<TicketState[]> {
  const states = (await settleAll(hashes.map((hash) => lobby.state(hash))))
    .filter((state) => state !== undefined)
    .filter(({ ticket }) => ticket.platform === platform);
  // Whoever seated them may have died before posting the round again.
  await lobby.post(
    board,
    states.flatMap(({ isSeated, round }) => (isSeated && round ? [round] : [])),
  );
  const waiting = states.filter(({ status }) => status === 'waiting');
  // Once each, however many of its party were named.
  return [...new Map(waiting.map((state) => [state.ticket.id, state])).values()];
}

interface Attempt {
  seated: Set<TicketState>;
  /** Whether the rest may do better in another search, must be read again, or have nowhere to go. */
  next: 'search' | 'reread' | 'stop';
}

async function attempt(pass: Pass, waiting: readonly TicketState[]): Promise<Attempt> {
  const { lobby, board } = pass;
  const seated = new Set<TicketState>();
  const claimed = waiting
    .flatMap((state) => [state, ...state.party])
    .filter(({ isPending, isSeated }) => isPending || isSeated);
  if (claimed.length > 0) {
    await lobby.fence(claimed);
    return { seated, next: 'reread' };
  }

  const now = Date.now();
  const candidates = waiting.map(
    (state): Candidate => ({
      state,
      since: state.ticket.since,
      party: state.party.map(({ ticket }) => ticket.traits),
    }),
  );
  const rounds = await findRounds(
    pass,
    candidates.map((candidate) => wantedBy(lobby.settings, candidate, now)),
  );
  if (!rounds) return { seated, next: 'search' };

  const placements = assignTickets(lobby.settings, candidates, rounds, now);
  const byRound = groupBy(placements, ({ round }) => round.hash);
  await settleAll(
    rounds.map(async (round) => {
      const own = byRound.get(round.hash);
      if (!own) return;
      const arrivals = own.flatMap(({ ticket: { state }, fit }) =>
        state.party.map(({ ticket }) => ({ ticket, fit })),
      );
      const filled = await lobby.seat(round, arrivals);
      if (!filled) return;
      for (const { ticket } of own) seated.add(ticket.state);
      if (!lobby.isOpen(filled) || lobby.postingOf(filled) !== lobby.postingOf(round))
        await lobby.post(board, [filled], [lobby.postingOf(round)]);
    }),
  );
  if (seated.size < placements.length) return { seated, next: 'reread' };
  return { seated, next: seated.size > 0 ? 'search' : 'stop' };
}

/** A party's search goes by its mean skill, and by its first member's level and mode. */
export function wantedBy(settings: MatchingSettings, { since, party }: Seeker, now: number): Wanted {
  return {
    group: matchGroupOf(settings, lineupOf(party)),
    reach: reachAfter(settings, now - since),
    level: party[0]?.level,
    mode: party[0]?.mode,
  };
}

/** Gives nothing if the directory was out of date, since a stale entry may hide a good one. It is mended by then. */
async function findRounds({ lobby, board }: Pass, wanted: readonly Wanted[]): Promise<Round[] | undefined> {
  const postings = await board.search(wanted);
  const found = await settleAll(
    postings.map(async ({ key, round }) => ({ key, round: await lobby.round(round) })),
  );
  const stale = found.filter(
    ({ key, round }) => !round || !lobby.isOpen(round) || lobby.postingOf(round) !== key,
  );
  if (stale.length === 0) return found.flatMap(({ round }) => round ?? []);
  await lobby.post(
    board,
    stale.flatMap(({ round }) => round ?? []),
    stale.map(({ key }) => key),
  );
  return undefined;
}
